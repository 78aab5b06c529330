package reconcile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
)

// ErrUnexpectedOffset means that an entry's Expect is not what is stored.
var ErrUnexpectedOffset = errors.New("expect does not hold")

// OffsetEntry is the offset wanted for one partition. A nil Offset deletes it.
type OffsetEntry struct {
	Partition, Offset connect.Fields
	// Expect, if set, must be the stored offset.
	Expect connect.Fields
	// WasStored is set if Connect has held this offset before, so that its range is no reason to refuse it.
	WasStored bool
}

// OffsetMove is a write to a connector's offsets: some entries, a destination, or a reset of all.
type OffsetMove struct {
	// Type is the type of connector that the entries are for.
	Type    string
	Entries []OffsetEntry
	To      *Destination
	Reset   bool
	// AllowUnchecked is the user's word that a sink's offsets are in range.
	AllowUnchecked bool
}

func byPartition(offsets []connect.Offset) map[string]connect.Fields {
	index := make(map[string]connect.Fields, len(offsets))
	for _, offset := range offsets {
		index[offset.Partition.String()] = offset.Offset
	}
	return index
}

// IsEmpty reports whether there is nothing to write.
func (m OffsetMove) IsEmpty() bool { return !m.Reset && m.To == nil && len(m.Entries) == 0 }

// Since returns the part of the move that an earlier one did not already ask for.
func (m OffsetMove) Since(earlier OffsetMove) OffsetMove {
	done := byPartition(earlier.Offsets())
	m.Reset, m.To = m.Reset && !earlier.Reset, m.To.since(earlier.To)
	m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(e OffsetEntry) bool {
		offset, ok := done[e.Partition.String()]
		return ok && offset.String() == e.Offset.String()
	})
	return m
}

// Offsets is what the move writes.
func (m OffsetMove) Offsets() []connect.Offset {
	offsets := make([]connect.Offset, len(m.Entries))
	for i, entry := range m.Entries {
		offsets[i] = connect.Offset{Partition: entry.Partition, Offset: entry.Offset}
	}
	return offsets
}

// Check refuses a move that would break the connector or that rests on a wrong belief.
func (m OffsetMove) Check(connectorType string, stored []connect.Offset) error {
	if m.To != nil && connectorType == connect.TypeSource {
		return errors.New(`"to" is for sinks, but the connector is a source, whose offsets only its plugin understands. Give them in source, or set reset`)
	}
	// The type is "unknown" when the plugin is missing.
	if len(m.Entries) > 0 && m.Type != connectorType && (connectorType == connect.TypeSink || connectorType == connect.TypeSource) {
		return fmt.Errorf("these are %s offsets, but the connector is a %s; give its offsets in %s", m.Type, connectorType, connectorType)
	}
	known := byPartition(stored)
	for _, entry := range m.Entries {
		current := known[entry.Partition.String()]
		for _, key := range slices.Sorted(maps.Keys(entry.Offset)) {
			if have, want := kind(current[key]), kind(entry.Offset[key]); have != want && have != kindNull && want != kindNull {
				return fmt.Errorf("in %s, %q is stored as %s, but the new offset has %s, which would fail the task. Give it the stored type",
					m.partitionText(entry.Partition), key, have, want)
			}
		}
		if entry.Expect != nil && (current == nil || !maps.EqualFunc(current, entry.Expect, sameValue)) {
			return fmt.Errorf("%w: %s is at %s, not %s. Check that the move is still right, then update expect", ErrUnexpectedOffset,
				m.partitionText(entry.Partition), m.offsetText(current), m.offsetText(entry.Expect))
		}
	}
	return nil
}

// IsStored reports whether the move has taken effect.
func (m OffsetMove) IsStored(stored []connect.Offset) bool {
	return (!m.Reset || len(stored) == 0) && len(m.Unstored(stored).Entries) == 0
}

// Undo returns the offsets that would take the move back.
func (m OffsetMove) Undo(stored []connect.Offset) []connect.Offset {
	if m.Reset {
		return stored
	}
	known, offsets := byPartition(stored), m.Offsets()
	for i := range offsets {
		offsets[i].Offset = known[offsets[i].Partition.String()]
	}
	return offsets
}

// MoveTo is the move that writes offsets which were read from Connect.
func MoveTo(connectorType string, offsets []connect.Offset) OffsetMove {
	move := OffsetMove{Type: connectorType}
	for _, offset := range offsets {
		move.Entries = append(move.Entries, OffsetEntry{Partition: offset.Partition, Offset: offset.Offset, WasStored: true})
	}
	return move
}

// Undoing marks the entries that go back to previous offsets.
func (m OffsetMove) Undoing(previous []connect.Offset) OffsetMove {
	known := byPartition(previous)
	m.Entries = slices.Clone(m.Entries)
	for i, entry := range m.Entries {
		m.Entries[i].WasStored = maps.EqualFunc(known[entry.Partition.String()], entry.Offset, sameValue)
	}
	return m
}

// unvouched returns the entries of a sink that could be out of range.
func (m OffsetMove) unvouched() []OffsetEntry {
	return slices.DeleteFunc(slices.Clone(m.Entries), func(e OffsetEntry) bool { return m.Type != connect.TypeSink || e.Offset == nil || e.WasStored })
}

// TopicsToCheck returns the topics that the move names and whose ranges matter, sorted.
func (m OffsetMove) TopicsToCheck() []string {
	if m.To != nil {
		return m.To.Topics
	}
	topics := map[string]bool{}
	for _, entry := range m.unvouched() {
		topics[partitionOf(entry.Partition).Topic] = true
	}
	return slices.Sorted(maps.Keys(topics))
}

// Seed keeps the entries whose partitions have no offset, so that a replacement never rewinds.
func (m OffsetMove) Seed(stored []connect.Offset) OffsetMove {
	known := byPartition(stored)
	m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(e OffsetEntry) bool { return e.Offset == nil || known[e.Partition.String()] != nil })
	return m
}

// Unstored keeps the entries that differ from what is stored.
func (m OffsetMove) Unstored(stored []connect.Offset) OffsetMove {
	known := byPartition(stored)
	m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(e OffsetEntry) bool { return maps.EqualFunc(known[e.Partition.String()], e.Offset, sameValue) })
	return m
}
