package lifecycle

import (
	"regexp"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Filter selects connectors. Its zero value selects all.
type Filter struct {
	// Names, unless nil, lists the only names that match.
	Names      map[string]bool
	NameRegex  *regexp.Regexp
	Type       string
	Class      string
	State      connect.State
	FailedOnly bool
}

// identifies checks what does not change while a connector starts.
func (f Filter) identifies(name string, live connect.Connector) bool {
	class := live.Info.Config[connectorconfig.ClassKey]
	return (f.Names == nil || f.Names[name]) &&
		(f.NameRegex == nil || f.NameRegex.MatchString(name)) &&
		(f.Type == "" || f.Type == live.Info.Type) &&
		(f.Class == "" || sameClass(f.Class, class))
}

func (f Filter) matches(name string, live connect.Connector) bool {
	return f.identifies(name, live) && (f.State == "" || f.State == reconcile.OwnStatus(live).State) && (!f.FailedOnly || reconcile.HasFailure(live))
}
