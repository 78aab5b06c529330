package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

// Preview lists what a resolved move would change, with a line for every
// partition, followed by whatever looks like a mistake.
func (s Survey) Preview(m OffsetMove) string {
	notes := s.notes(m)
	m = m.asEntries(s.Stored)
	known := byPartition(s.Stored)
	var lines, doubts []string
	var total shift
	for _, entry := range m.Entries {
		current := known[entry.Partition.String()]
		line := m.line(entry, current)
		if shift := s.shift(m, entry, current); shift.String() != "" {
			line += fmt.Sprintf(" (%s)", shift)
			total.skipped, total.replayed = total.skipped+shift.skipped, total.replayed+shift.replayed
		}
		lines = append(lines, line)
		if doubt := s.doubt(m, entry, current); doubt != "" {
			doubts = append(doubts, doubt)
		}
	}
	if len(lines) == 0 {
		lines = []string{"  no offsets are listed now"}
	}
	if len(lines) > 1 && total.String() != "" {
		lines = append(lines, fmt.Sprintf("In all, it %s.", total))
	}
	if len(doubts) > 0 {
		notes = append(notes, Enumerate(doubts, "\n"))
	}
	return strings.Join(append([]string{strings.Join(lines, "\n")}, notes...), "\n\n")
}

func (s Survey) notes(m OffsetMove) (notes []string) {
	if m.To != nil && m.To.Edge != Earliest {
		notes = append(notes, "The new offsets are fixed once the connector has stopped, so records that arrive until then count too.")
	}
	if m.Reset && s.Sink.SkipsBacklog {
		notes = append(notes, fmt.Sprintf(`The sink sets %s to latest, so it will skip to the end. To replay, use to = "earliest".`, resetKey))
	}
	if m.Reset && s.MayHideOffset() {
		notes = append(notes, "Connect does not list an offset that a plugin keeps under a null partition. That is deleted too, and cannot be restored.")
	}
	if len(s.Groupmates) > 0 {
		notes = append(notes, fmt.Sprintf("The sink shares its consumer group, and so these offsets, with %s.", quoted(slices.Sorted(maps.Keys(s.Groupmates)))))
	}
	if s.Unseen != nil && len(m.unvouched()) > 0 {
		notes = append(notes, "The offsets are not checked against their partitions: "+s.Unseen.Error())
	}
	return notes
}

// MayHideOffset reports whether this may be a source with a null partition, which Connect neither lists nor resets.
func (s Survey) MayHideOffset() bool {
	return s.Live.Info.Type == connect.TypeSource && len(s.Stored) == 0
}

// shift counts offsets, which are more than the records of a compacted or transactional topic.
type shift struct{ skipped, replayed int64 }

func (s shift) String() string {
	var parts []string
	if s.skipped > 0 {
		parts = append(parts, "skips about "+records(s.skipped))
	}
	if s.replayed > 0 {
		parts = append(parts, "replays about "+records(s.replayed))
	}
	return strings.Join(parts, " and ")
}

func records(count int64) string {
	if count == 1 {
		return "1 record"
	}
	return fmt.Sprintf("%d records", count)
}

func (s Survey) shift(m OffsetMove, entry OffsetEntry, current connect.Fields) shift {
	from, to := offsetOf(current), offsetOf(entry.Offset)
	if held, seen := s.Ranges[partitionOf(entry.Partition)]; seen {
		from, to = new(backlog(held, from, s.Sink.SkipsBacklog).Start), new(backlog(held, to, s.Sink.SkipsBacklog).Start)
	}
	if m.Type != connect.TypeSink || from == nil || to == nil {
		return shift{}
	}
	return shift{skipped: max(*to-*from, 0), replayed: max(*from-*to, 0)}
}

func (s Survey) doubt(m OffsetMove, entry OffsetEntry, current connect.Fields) string {
	where := m.partitionText(entry.Partition)
	dropped := slices.DeleteFunc(slices.Sorted(maps.Keys(current)), func(key string) bool {
		_, kept := entry.Offset[key]
		return kept
	})
	switch {
	case entry.Offset == nil, m.To != nil:
		return ""
	case current == nil && !s.Sink.Reads(partitionOf(entry.Partition).Topic):
		return fmt.Sprintf("The connector has no offset for %s. It may never have used it: check for a typo.", where)
	case len(dropped) > 0:
		return fmt.Sprintf("The new offset for %s drops %s, which the plugin may need.", where, strings.Join(dropped, ", "))
	}
	return ""
}

// Differences lists the partitions whose stored offset is not the move's.
func (m OffsetMove) Differences(stored []connect.Offset) string {
	known := byPartition(stored)
	var lines []string
	for _, entry := range m.asEntries(stored).Unstored(stored).Entries {
		lines = append(lines, m.line(entry, known[entry.Partition.String()]))
	}
	return Enumerate(lines, "\n")
}

// asEntries spells a reset out.
func (m OffsetMove) asEntries(stored []connect.Offset) OffsetMove {
	if m.Reset {
		return MoveTo(m.Type, MoveTo(m.Type, stored).Undo(nil))
	}
	return m
}

func (m OffsetMove) line(entry OffsetEntry, current connect.Fields) string {
	return fmt.Sprintf("  %s: %s -> %s", m.partitionText(entry.Partition), m.offsetText(current), m.offsetText(entry.Offset))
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
	switch {
	case m.Reset:
		return "  a reset of all partitions"
	case m.To != nil:
		return "  " + m.To.String()
	}
	lines := make([]string, len(m.Entries))
	for i, entry := range m.Entries {
		lines[i] = fmt.Sprintf("  %s: %s", m.partitionText(entry.Partition), m.offsetText(entry.Offset))
	}
	return strings.Join(lines, "\n")
}
