package reconcile

import (
	"encoding/json"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

const uncommitted = -1

// standing is a sink's place in one partition.
type standing struct{ start, committed, end int64 }

func sinkSample(partitions ...standing) Sample {
	s := Sample{committed: map[Partition]int64{}, ranges: map[Partition]Range{}}
	for i, p := range partitions {
		partition := Partition{Topic: "orders", Number: int32(i)}
		s.ranges[partition] = Range{Start: p.start, End: p.end}
		if p.committed != uncommitted {
			s.committed[partition] = p.committed
		}
	}
	return s
}

func TestJudgeProgress(t *testing.T) {
	type outcome struct {
		lag               int64
		advanced, stalled bool
	}
	at := func(committed, end int64) Sample { return sinkSample(standing{0, committed, end}) }
	paused, latest, trimmed := at(3, 9), at(uncommitted, 9), sinkSample(standing{5, 3, 9})
	paused.halted, latest.skipsBacklog = true, true

	for _, test := range []struct {
		name          string
		before, after Sample
		onlyMarkers   bool
		want          outcome
	}{
		{name: "caught up", before: at(9, 9), after: at(9, 9)},
		{name: "empty topic", before: at(uncommitted, 0), after: at(uncommitted, 0)},
		{name: "no topic", before: sinkSample(), after: sinkSample()},
		{name: "falling behind", before: at(3, 9), after: at(4, 20), want: outcome{16, true, false}},
		{name: "stuck", before: at(3, 9), after: at(3, 12), want: outcome{9, false, true}},
		{name: "stuck on its first record", before: at(uncommitted, 9), after: at(uncommitted, 9), want: outcome{9, false, true}},
		{name: "first commit", before: at(uncommitted, 9), after: at(9, 9), want: outcome{0, true, false}},
		{name: "first commit, of nothing", before: at(uncommitted, 9), after: at(0, 9), want: outcome{9, false, true}},
		{name: "records came within the window", before: at(9, 9), after: at(9, 12), want: outcome{lag: 3}},
		{name: "a marker at the end", before: at(8, 9), after: at(8, 9), onlyMarkers: true, want: outcome{lag: 1}},
		{name: "paused meanwhile", before: at(3, 9), after: paused, want: outcome{lag: 6}},
		{name: "resumed meanwhile", before: paused, after: at(3, 9), want: outcome{lag: 6}},
		{name: "rewound", before: at(5, 9), after: at(2, 9), want: outcome{lag: 7}},
		{name: "past the end", before: at(20, 9), after: at(20, 9)},
		{name: "overtaken by retention", before: trimmed, after: trimmed, want: outcome{4, false, true}},
		{name: "began at the end", before: latest, after: latest},
		{name: "a new partition", before: at(9, 9), after: sinkSample(standing{0, 9, 9}, standing{0, uncommitted, 2}), want: outcome{lag: 2}},
		{
			name:   "one stuck partition beside a busy one",
			before: sinkSample(standing{0, 3, 9}, standing{0, 3, 9}), after: sinkSample(standing{0, 9, 9}, standing{0, 3, 9}),
			want: outcome{6, true, true},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			waiting := map[Span]bool{}
			for _, span := range Unmoved(test.before, test.after) {
				waiting[span] = !test.onlyMarkers
			}
			long := JudgeProgress(test.before, test.after, Sampling{Window: 2 * time.Minute, CommitInterval: time.Minute}, waiting)
			if got := (outcome{*long.Lag, long.Advanced, *long.Stalled}); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
			short := JudgeProgress(test.before, test.after, Sampling{Window: 119 * time.Second, CommitInterval: time.Minute}, waiting)
			if short.Stalled != nil || short.Advanced != long.Advanced || *short.Lag != *long.Lag {
				t.Errorf("a short window gives %+v, want the same without a verdict on stalls", short)
			}
		})
	}
}

func TestJudgeProgressWithoutBrokers(t *testing.T) {
	source := func(position string) Sample {
		return SampleOf(connect.TypeSource, []connect.Offset{{Partition: connect.Fields{"file": "a"}, Offset: connect.Fields{"position": position}}})
	}
	sink := func(offset json.Number) Sample {
		return SampleOf(connect.TypeSink, []connect.Offset{{
			Partition: connect.Fields{"kafka_topic": "orders", "kafka_partition": json.Number("0")}, Offset: connect.Fields{"kafka_offset": offset},
		}})
	}
	for _, test := range []struct {
		name          string
		before, after Sample
		advanced      bool
	}{
		{"idle source", source("a"), source("a"), false},
		{"busy source", source("b"), source("a"), true},
		{"new source", Sample{}, source("a"), true},
		{"source that was reset", source("a"), Sample{}, false},
		{"source that could not be read", Sample{Unread: true}, source("a"), false},
		{"busy sink", sink("9"), sink("10"), true},
		{"rewound sink", sink("10"), sink("9"), false},
	} {
		got := JudgeProgress(test.before, test.after, Sampling{Window: time.Hour, CommitInterval: time.Minute}, nil)
		if got.Advanced != test.advanced || got.Lag != nil || got.Stalled != nil || got.Partitions != nil {
			t.Errorf("%s: got %+v, want only advanced = %t", test.name, got, test.advanced)
		}
	}
}
