package reconcile

import (
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestPendingOffsets(t *testing.T) {
	first, both := sinkMove(sinkEntry(0, 1)), sinkMove(sinkEntry(0, 1), sinkEntry(1, 2))
	for name, test := range map[string]struct {
		record OffsetsRecord
		prior  *OffsetsDeclaration
		want   OffsetMove
	}{
		"created":     {OffsetsRecord{}, nil, both},
		"imported":    {OffsetsRecord{Imported: true}, &OffsetsDeclaration{}, OffsetMove{}},
		"unchanged":   {OffsetsRecord{}, &OffsetsDeclaration{Move: both}, OffsetMove{}},
		"entry added": {OffsetsRecord{}, &OffsetsDeclaration{Move: first}, sinkMove(sinkEntry(1, 2))},
		"triggered":   {OffsetsRecord{}, &OffsetsDeclaration{Move: both, Triggers: keys{"a": "1"}}, both},
	} {
		expect(t, name, test.record.Pending(test.prior, &OffsetsDeclaration{Move: both}).Entries, test.want.Entries)
	}
}

func TestAConnectorLeftStopped(t *testing.T) {
	owed := OffsetsRecord{LeftStopped: "a", RestoreTo: running}
	for name, test := range map[string]struct {
		live connect.Connector
		want OffsetsRecord
	}{
		"still stopped":   {showing(stopped), owed},
		"not known":       {unstarted(), owed},
		"resumed by hand": {showing(running), OffsetsRecord{}},
		"deleted":         {connect.Connector{}, OffsetsRecord{}},
	} {
		expect(t, name, owed.Refresh(test.live), test.want)
	}
}

func TestSeedNeverRewinds(t *testing.T) {
	expect(t, "entries", sinkMove(sinkEntry(0, 1), sinkEntry(5, 1), OffsetEntry{Partition: SinkPartition("orders", 6)}).Seed(storedSink), sinkMove(sinkEntry(5, 1)))
}
