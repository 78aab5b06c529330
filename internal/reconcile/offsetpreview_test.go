package reconcile

import (
	"strings"
	"testing"
)

func TestPreview(t *testing.T) {
	const orders = "  topic orders, partition "
	typo := OffsetEntry{Partition: SinkPartition("odrers", 0), Offset: SinkOffset(new(int64(0)))}
	latest := func(s *Survey) { s.Sink.SkipsBacklog = true }
	tests := map[string]struct {
		survey      Survey
		move        OffsetMove
		lines, note string
	}{
		"replay":         {seenSink(), sinkMove(sinkEntry(0, 7)), orders + "0: 10 -> 7 (replays about 3 records)", ""},
		"unchecked skip": {unseenSink(), sinkMove(sinkEntry(0, 11)), orders + "0: 10 -> 11 (skips about 1 record)", "not checked"},
		"deletion":       {seenSink(), sinkMove(deleteFirst), orders + "0: 10 -> no offset (replays about 5 records)", ""},
		"first offset":   {seenSink(), sinkMove(sinkEntry(2, 3)), orders + "2: no offset -> 3 (skips about 1 record)", ""},
		"begins at end":  {edited(seenSink(), latest), sinkMove(sinkEntry(2, 2)), orders + "2: no offset -> 2 (replays about 2 records)", ""},
		"unused topic":   {unseenSink(), sinkMove(typo), "  topic odrers, partition 0: no offset -> 0", "check for a typo"},
		"time": {seenSink(), moveTo(nine), orders + "0: 10 -> 7 (replays about 3 records)\n" + orders + "1: 20 -> 20\n" +
			orders + "2: no offset -> 3 (skips about 1 record)\nIn all, it skips about 1 record and replays about 3 records.", "once the connector has stopped"},
		"shared group":     {edited(seenSink(), func(s *Survey) { s.Groupmates = Snapshot{"b": showing(stopped)} }), sinkMove(sinkEntry(1, 20)), orders + "1: 20 -> 20", `with "b"`},
		"reset":            {unseenSink(), reset, orders + "0: 10 -> no offset\n" + orders + "1: 20 -> no offset", ""},
		"reset to the end": {edited(unseenSink(), latest), reset, orders + "0: 10 -> no offset\n" + orders + "1: 20 -> no offset", "skip to the end"},
		"reset of nothing": {surveyOfSource(nil), reset, "  no offsets are listed now", "null partition"},
		"dropped key":      {surveyOfSource(storedSource), sourceMove(`{"lsn":45}`), `  partition {"server":"dev"}: {"lsn":44,"txId":7} -> {"lsn":45}`, "drops txId"},
	}
	for name, test := range tests {
		move, _ := test.survey.Resolve(test.move)
		lines, note, _ := strings.Cut(test.survey.Preview(move), "\n\n")
		expectText(t, name, lines, test.lines)
		if !strings.Contains(note, test.note) || (note == "") != (test.note == "") {
			t.Errorf("%s: got note %q, want %q", name, note, test.note)
		}
	}
}

func TestDifferences(t *testing.T) {
	expectText(t, "entries", sinkMove(sinkEntry(0, 10), sinkEntry(1, 5)).Differences(storedSink), "  topic orders, partition 1: 20 -> 5")
	expectText(t, "reset", OffsetMove{Type: "sink", Reset: true}.Differences(storedSink[:1]), "  topic orders, partition 0: 10 -> no offset")
}
