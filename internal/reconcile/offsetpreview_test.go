package reconcile

import (
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestPreview(t *testing.T) {
	tests := map[string]struct {
		move         OffsetMove
		stored       []connect.Offset
		lines, doubt string
	}{
		"replay":           {sinkMove(sinkEntry(0, 3)), storedSink, "  topic orders, partition 0: 10 -> 3", ""},
		"skip":             {sinkMove(sinkEntry(0, 11)), storedSink, "  topic orders, partition 0: 10 -> 11", "skips records"},
		"unused partition": {sinkMove(sinkEntry(7, 0)), storedSink, "  topic orders, partition 7: no offset -> 0", "check for a typo"},
		"reset":            {reset, storedSink, "  topic orders, partition 0: 10 -> no offset\n  topic orders, partition 1: 20 -> no offset", ""},
		"reset of nothing": {reset, nil, "  no offsets are stored now", ""},
		"dropped key":      {sourceMove(`{"lsn":45}`), storedSource, `  partition {"server":"dev"}: {"lsn":44,"txId":7} -> {"lsn":45}`, "drops txId"},
	}
	for name, test := range tests {
		lines, doubt, _ := strings.Cut(test.move.Preview(connect.TypeSink, test.stored), "\n\n")
		expectText(t, name, lines, test.lines)
		if !strings.Contains(doubt, test.doubt) || (doubt == "") != (test.doubt == "") {
			t.Errorf("%s: got doubt %q, want %q", name, doubt, test.doubt)
		}
	}
}
