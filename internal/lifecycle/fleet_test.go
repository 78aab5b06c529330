package lifecycle

import (
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func TestFilter(t *testing.T) {
	source := showing(paused)
	source.Info = &connect.Info{Type: connect.TypeSource}
	all := Fleet{Connectors: reconcile.Snapshot{"broken": showing(running, failed), "fine": showing(running, running), "new": unstarted(), "source": source}}

	tests := map[string]struct {
		filter Filter
		want   string
	}{
		"all":             {Filter{}, "broken fine new source"},
		"names":           {Filter{Names: map[string]bool{"new": true, "absent": true}}, "new"},
		"no names":        {Filter{Names: map[string]bool{}}, ""},
		"regex":           {Filter{NameRegex: regexp.MustCompile("ne")}, "fine new"},
		"type":            {Filter{Type: connect.TypeSource}, "source"},
		"class by alias":  {Filter{Class: "FileSink"}, "broken fine new"},
		"state":           {Filter{State: running}, "broken fine"},
		"no status":       {Filter{State: unassigned}, "new"},
		"failed":          {Filter{FailedOnly: true}, "broken"},
		"every part must": {Filter{State: running, NameRegex: regexp.MustCompile("ne")}, "fine"},
	}
	for name, test := range tests {
		var got []string
		for _, connector := range all.Names() {
			if test.filter.matches(connector, all.Connectors[connector]) {
				got = append(got, connector)
			}
		}
		expectText(t, name, strings.Join(got, " "), test.want)
	}
}
