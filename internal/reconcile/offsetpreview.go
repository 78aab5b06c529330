package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

// Preview lists what the move would change, with a line for each partition,
// followed by whatever looks like a mistake.
func (m OffsetMove) Preview(connectorType string, stored []connect.Offset) string {
	if m.Reset {
		if len(stored) == 0 {
			return "  no offsets are stored now"
		}
		m = OffsetMove{Type: connectorType}
		for _, offset := range stored {
			m.Entries = append(m.Entries, OffsetEntry{Partition: offset.Partition})
		}
	}
	known := byPartition(stored)
	var lines, doubts []string
	for _, entry := range m.Entries {
		current := known[entry.Partition.String()]
		lines = append(lines, fmt.Sprintf("  %s: %s -> %s", m.partitionText(entry.Partition), m.offsetText(current), m.offsetText(entry.Offset)))
		if doubt := m.doubt(entry, current); doubt != "" {
			doubts = append(doubts, doubt)
		}
	}
	return strings.TrimRight(Enumerate(lines, "\n")+"\n\n"+Enumerate(doubts, "\n"), "\n")
}

func (m OffsetMove) doubt(entry OffsetEntry, current connect.Fields) string {
	where := m.partitionText(entry.Partition)
	dropped := slices.DeleteFunc(slices.Sorted(maps.Keys(current)), func(key string) bool {
		_, kept := entry.Offset[key]
		return kept
	})
	switch {
	case entry.Offset == nil:
		return ""
	case current == nil:
		return fmt.Sprintf("The connector has no offset for %s. It may never have used it: check for a typo.", where)
	case m.Type == connect.TypeSink && integer(entry.Offset[sinkOffset]) > integer(current[sinkOffset]):
		return fmt.Sprintf("This skips records in %s. An offset past the end of the partition is accepted, and the sink then replays it from the start.", where)
	case len(dropped) > 0:
		return fmt.Sprintf("The new offset for %s drops %s, which the plugin may need.", where, strings.Join(dropped, ", "))
	}
	return ""
}

func (m OffsetMove) partitionText(partition connect.Fields) string {
	if m.Type != connect.TypeSink {
		return "partition " + partition.String()
	}
	return fmt.Sprintf("topic %v, partition %v", partition[sinkTopic], partition[sinkPartition])
}

func (m OffsetMove) offsetText(offset connect.Fields) string {
	switch {
	case offset == nil:
		return "no offset"
	case m.Type == connect.TypeSink:
		return fmt.Sprint(offset[sinkOffset])
	}
	return offset.String()
}

// Targets lists what the move writes, for when the stored offsets are not known.
func (m OffsetMove) Targets() string {
	if m.Reset {
		return "  a reset of all partitions"
	}
	lines := make([]string, len(m.Entries))
	for i, entry := range m.Entries {
		lines[i] = fmt.Sprintf("  %s: %s", m.partitionText(entry.Partition), m.offsetText(entry.Offset))
	}
	return Enumerate(lines, "\n")
}
