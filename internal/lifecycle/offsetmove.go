package lifecycle

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

// ErrUnexpectedOffset means that an entry's Expect is not what is stored.
var ErrUnexpectedOffset = errors.New("expect does not hold")

// The fields of a sink's offsets.
const (
	sinkTopic     = "kafka_topic"
	sinkPartition = "kafka_partition"
	sinkOffset    = "kafka_offset"
)

// OffsetEntry is the offset wanted for one partition. A nil Offset deletes it.
type OffsetEntry struct {
	Partition, Offset connect.Fields
	// Expect, if set, must be the stored offset.
	Expect connect.Fields
}

// OffsetMove is a write to a connector's offsets: some entries, or a reset of all.
type OffsetMove struct {
	// Type is the type of connector that the entries are for.
	Type    string
	Entries []OffsetEntry
	Reset   bool
}

// SinkPartition is a Kafka partition in the form that Connect takes.
func SinkPartition(topic string, partition int64) connect.Fields {
	return connect.Fields{sinkTopic: topic, sinkPartition: json.Number(strconv.FormatInt(partition, 10))}
}

// SinkOffset is a Kafka offset in the form that Connect takes. Nil stays nil.
func SinkOffset(offset *int64) connect.Fields {
	if offset == nil {
		return nil
	}
	return connect.Fields{sinkOffset: json.Number(strconv.FormatInt(*offset, 10))}
}

// SinkPosition is the reverse of SinkPartition and SinkOffset.
func SinkPosition(o connect.Offset) (topic string, partition int64, offset *int64) {
	topic, _ = o.Partition[sinkTopic].(string)
	if o.Offset != nil {
		offset = new(integer(o.Offset[sinkOffset]))
	}
	return topic, integer(o.Partition[sinkPartition]), offset
}

func integer(value any) int64 {
	number, _ := value.(json.Number)
	n, _ := number.Int64()
	return n
}

// ParseFields reads a source partition or offset.
func ParseFields(text string) (connect.Fields, error) {
	var fields connect.Fields
	if json.Unmarshal([]byte(text), &fields) != nil || fields == nil {
		return nil, errors.New("it must be a JSON object, as from jsonencode({ position = 42 })")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		switch kind(fields[key]) {
		case kindNested:
			return nil, fmt.Errorf("the value of %q is nested, but Connect takes only strings, numbers, booleans and null", key)
		case kindHuge:
			return nil, fmt.Errorf("the value of %q does not fit in a 64-bit integer", key)
		}
	}
	return fields, nil
}

const (
	kindNull   = "null"
	kindNested = "nested"
	kindHuge   = "huge"
)

// kind names the Java type that a plugin would get for a JSON value.
func kind(value any) string {
	switch value := value.(type) {
	case nil:
		return kindNull
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case json.Number:
		if strings.ContainsAny(value.String(), ".eE") {
			return "a decimal number"
		}
		if _, err := value.Int64(); err != nil {
			return kindHuge
		}
		return "an integer"
	}
	return kindNested
}

func byPartition(offsets []connect.Offset) map[string]connect.Fields {
	index := make(map[string]connect.Fields, len(offsets))
	for _, offset := range offsets {
		index[offset.Partition.String()] = offset.Offset
	}
	return index
}

// IsEmpty reports whether there is nothing to write.
func (m OffsetMove) IsEmpty() bool { return !m.Reset && len(m.Entries) == 0 }

// Since returns the part of the move that an earlier one did not already ask for.
func (m OffsetMove) Since(earlier OffsetMove) OffsetMove {
	done := byPartition(earlier.offsets())
	m.Reset = m.Reset && !earlier.Reset
	m.Entries = slices.DeleteFunc(slices.Clone(m.Entries), func(e OffsetEntry) bool {
		offset, ok := done[e.Partition.String()]
		return ok && offset.String() == e.Offset.String()
	})
	return m
}

func (m OffsetMove) offsets() []connect.Offset {
	offsets := make([]connect.Offset, len(m.Entries))
	for i, entry := range m.Entries {
		offsets[i] = connect.Offset{Partition: entry.Partition, Offset: entry.Offset}
	}
	return offsets
}

// Check refuses a move that would break the connector or that rests on a wrong belief.
func (m OffsetMove) Check(connectorType string, stored []connect.Offset) error {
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

// isStored reports whether the move has taken effect.
func (m OffsetMove) isStored(stored []connect.Offset) bool {
	known := byPartition(stored)
	return (!m.Reset || len(stored) == 0) && !slices.ContainsFunc(m.Entries, func(e OffsetEntry) bool {
		return !maps.EqualFunc(known[e.Partition.String()], e.Offset, sameValue)
	})
}

// sameValue allows for Java writing a decimal number in another way.
func sameValue(a, b any) bool {
	x, xIsNumber := a.(json.Number)
	y, yIsNumber := b.(json.Number)
	if !xIsNumber || !yIsNumber || !strings.ContainsAny(x.String(), ".eE") {
		return a == b
	}
	first, _ := x.Float64()
	second, _ := y.Float64()
	return first == second
}

// undo returns the offsets that would take the move back.
func (m OffsetMove) undo(stored []connect.Offset) []connect.Offset {
	if m.Reset {
		return stored
	}
	known, offsets := byPartition(stored), m.offsets()
	for i := range offsets {
		offsets[i].Offset = known[offsets[i].Partition.String()]
	}
	return offsets
}
