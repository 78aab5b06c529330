package reconcile

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func fields(text string) connect.Fields {
	parsed, err := ParseFields(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func sinkEntry(partition, offset int64) OffsetEntry {
	return OffsetEntry{Partition: SinkPartition("orders", partition), Offset: SinkOffset(&offset)}
}

func sinkMove(entries ...OffsetEntry) OffsetMove {
	return OffsetMove{Type: connect.TypeSink, Entries: entries}
}

func sourceMove(offset string) OffsetMove {
	return OffsetMove{Type: connect.TypeSource, Entries: []OffsetEntry{{Partition: fields(`{"server":"dev"}`), Offset: fields(offset)}}}
}

var (
	storedSink   = sinkMove(sinkEntry(0, 10), sinkEntry(1, 20)).Offsets()
	storedSource = sourceMove(`{"lsn":44,"txId":7}`).Offsets()
	deleteFirst  = OffsetEntry{Partition: SinkPartition("orders", 0)}
	reset        = OffsetMove{Reset: true}
)

func TestParseFields(t *testing.T) {
	const exact = `{"a":9223372036854775807,"b":-9223372036854775808,"c":1.0,"d":"1","e":null,"f":true}`
	expectText(t, "round trip", fields(exact).String(), exact)
	for text, want := range map[string]string{
		"":                          "must be a JSON object",
		"null":                      "must be a JSON object",
		"42":                        "must be a JSON object",
		`[{"a":1}]`:                 "must be a JSON object",
		`{"a":1}{}`:                 "must be a JSON object",
		`{"a":{}}`:                  `"a" is nested`,
		`{"a":[1]}`:                 `"a" is nested`,
		`{"a":9223372036854775808}`: `"a" does not fit`,
	} {
		_, err := ParseFields(text)
		expectError(t, text, err, want)
	}
}

func TestSinkPosition(t *testing.T) {
	offsets := sinkMove(sinkEntry(3, math.MaxInt64), deleteFirst).Offsets()
	if topic, partition, offset := SinkPosition(offsets[0]); topic != "orders" || partition != 3 || *offset != math.MaxInt64 {
		t.Errorf("got %s, %d, %d", topic, partition, *offset)
	}
	if _, _, offset := SinkPosition(offsets[1]); offset != nil {
		t.Errorf("a deletion has offset %d", *offset)
	}
}

func TestCheck(t *testing.T) {
	expecting := func(partition, offset int64) OffsetMove {
		entry := sinkEntry(partition, 14)
		entry.Expect = SinkOffset(&offset)
		return sinkMove(entry)
	}
	tests := map[string]struct {
		move   OffsetMove
		kind   string
		stored []connect.Offset
		want   string
	}{
		"expected":         {expecting(0, 10), "sink", storedSink, ""},
		"moved on":         {expecting(0, 9), "sink", storedSink, "topic orders, partition 0 is at 10, not 9"},
		"nothing stored":   {expecting(2, 0), "sink", storedSink, "is at no offset, not 0"},
		"sink on a source": {expecting(0, 10), "source", nil, "the connector is a source"},
		"source on a sink": {sourceMove(`{}`), "sink", nil, "the connector is a sink"},
		"plugin missing":   {sourceMove(`{}`), "unknown", nil, ""},
		"reset":            {reset, "source", storedSource, ""},
		"Java's decimal": {
			OffsetMove{Type: "source", Entries: []OffsetEntry{{Partition: fields(`{}`), Expect: fields(`{"ts":15000000.5}`)}}},
			"source", []connect.Offset{{Partition: fields(`{}`), Offset: fields(`{"ts":1.50000005E7}`)}}, "",
		},
		"new and null fields": {sourceMove(`{"lsn":45,"txId":null,"new":"x"}`), "source", storedSource, ""},
		"number as a string":  {sourceMove(`{"lsn":"45"}`), "source", storedSource, `"lsn" is stored as an integer, but the new offset has a string`},
		"decimal for integer": {sourceMove(`{"lsn":45.0}`), "source", storedSource, "has a decimal number"},
	}
	for name, test := range tests {
		expectError(t, name, test.move.Check(test.kind, test.stored), test.want)
	}
	if err := expecting(0, 9).Check("sink", storedSink); !errors.Is(err, ErrUnexpectedOffset) {
		t.Errorf("got %v, want ErrUnexpectedOffset", err)
	}
}

func TestSince(t *testing.T) {
	both := sinkMove(sinkEntry(0, 1), sinkEntry(1, 2))
	tests := map[string]struct{ earlier, move, want OffsetMove }{
		"reordered":      {both, sinkMove(sinkEntry(1, 2), sinkEntry(0, 1)), OffsetMove{}},
		"entry removed":  {both, sinkMove(sinkEntry(1, 2)), OffsetMove{}},
		"entry edited":   {sinkMove(sinkEntry(0, 1), sinkEntry(1, 9)), both, sinkMove(sinkEntry(1, 2))},
		"new deletion":   {OffsetMove{}, sinkMove(deleteFirst), sinkMove(deleteFirst)},
		"same deletion":  {sinkMove(deleteFirst), sinkMove(deleteFirst), OffsetMove{}},
		"keys reordered": {sourceMove(`{"a":1,"b":2}`), sourceMove(`{"b":2, "a":1}`), OffsetMove{}},
		"same reset":     {reset, reset, OffsetMove{}},
		"new reset":      {both, reset, reset},
	}
	for name, test := range tests {
		got := test.move.Since(test.earlier)
		expectText(t, name, got.Targets(), test.want.Targets())
		if got.IsEmpty() != test.want.IsEmpty() {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestIsStored(t *testing.T) {
	tests := map[string]struct {
		move   OffsetMove
		stored []connect.Offset
		want   bool
	}{
		"stored":          {sinkMove(sinkEntry(1, 20)), storedSink, true},
		"not stored":      {sinkMove(sinkEntry(1, 21)), storedSink, false},
		"deleted":         {sinkMove(deleteFirst), storedSink[1:], true},
		"not deleted":     {sinkMove(deleteFirst), storedSink, false},
		"reset":           {reset, nil, true},
		"not reset":       {reset, storedSink, false},
		"Java's decimals": {sourceMove(`{"a":15000000.0}`), sourceMove(`{"a":1.5E7}`).Offsets(), true},
		"beyond float64":  {sourceMove(`{"a":9007199254740993}`), sourceMove(`{"a":9007199254740992}`).Offsets(), false},
	}
	for name, test := range tests {
		if got := test.move.IsStored(test.stored); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestUndo(t *testing.T) {
	want := []connect.Offset{storedSink[1], {Partition: SinkPartition("orders", 2)}}
	expectText(t, "entries", fmt.Sprint(sinkMove(sinkEntry(1, 5), sinkEntry(2, 5)).Undo(storedSink)), fmt.Sprint(want))
	expectText(t, "reset", fmt.Sprint(reset.Undo(storedSink)), fmt.Sprint(storedSink))
}
