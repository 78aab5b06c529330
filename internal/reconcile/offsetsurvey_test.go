package reconcile

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

// unseenSink is at 10 and 20 in the first two partitions of orders, and has no brokers in view.
func unseenSink() Survey {
	return Survey{Live: showing(running), Stored: storedSink, Sink: SinkOf("a", keys{"topics": "orders,refunds"}), Unseen: ErrNoBrokers}
}

// seenSink is the same with brokers, which have a third partition.
func seenSink() Survey {
	s := unseenSink()
	s.Unseen = nil
	s.Ranges = map[Partition]Range{{"orders", 0}: {5, 15}, {"orders", 1}: {0, 20}, {"orders", 2}: {2, 4}}
	s.AtTime = map[Partition]int64{{"orders", 0}: 7, {"orders", 2}: 3}
	return s
}

func surveyOfSource(stored []connect.Offset) Survey {
	return Survey{Live: connect.Connector{Info: &connect.Info{Type: connect.TypeSource}}, Stored: stored}
}

func edited(s Survey, edit func(*Survey)) Survey {
	edit(&s)
	return s
}

func moveTo(text string, topics ...string) OffsetMove {
	to, err := ParseDestination(text)
	if err != nil {
		panic(err)
	}
	to.Topics = topics
	return OffsetMove{Type: connect.TypeSink, To: &to}
}

const nine = "2026-03-01T09:00:00Z"

func TestResolveRefuses(t *testing.T) {
	at := func(partition, offset int64) OffsetMove { return sinkMove(sinkEntry(partition, offset)) }
	allowed := func(m OffsetMove) OffsetMove {
		m.AllowUnchecked = true
		return m
	}
	absent := OffsetEntry{Partition: SinkPartition("refunds", 0), Offset: SinkOffset(new(int64(1)))}
	unexpected := sinkEntry(0, 99)
	unexpected.Expect = SinkOffset(new(int64(11)))
	sharedWith := func(mate connect.Connector) Survey {
		return edited(seenSink(), func(s *Survey) { s.Groupmates = Snapshot{"b": mate} })
	}
	split := edited(unseenSink(), func(s *Survey) { s.Sink = SinkOf("a", keys{consumerServersKey: "other:9092"}) })
	opaque := edited(seenSink(), func(s *Survey) { s.Sink = SinkOf("a", keys{patternKey: "(?!old).*"}) })

	for name, test := range map[string]struct {
		survey  Survey
		move    OffsetMove
		want    string
		mayPass bool
	}{
		"unseen: back":            {survey: unseenSink(), move: at(0, 3)},
		"unseen: in place":        {survey: unseenSink(), move: at(0, 10)},
		"unseen: deletion":        {survey: unseenSink(), move: sinkMove(deleteFirst)},
		"unseen: ahead":           {survey: unseenSink(), move: at(0, 11), want: "allow_unchecked"},
		"unseen: no offset":       {survey: unseenSink(), move: at(2, 0), want: "no offset -> 0"},
		"unseen: allowed":         {survey: unseenSink(), move: allowed(at(0, 11))},
		"unseen: previous":        {survey: unseenSink(), move: at(0, 11).Undoing(at(0, 11).Offsets())},
		"unseen: past previous":   {survey: unseenSink(), move: at(0, 12).Undoing(at(0, 11).Offsets()), want: "allow_unchecked"},
		"unseen: to":              {survey: unseenSink(), move: moveTo(Latest), want: "Set bootstrap_servers"},
		"the start":               {survey: seenSink(), move: at(0, 5)},
		"the end":                 {survey: seenSink(), move: at(0, 15)},
		"no offset":               {survey: seenSink(), move: at(2, 3)},
		"past the end":            {survey: seenSink(), move: at(0, 16), want: "16 is past the end; give 5 to 15"},
		"past the end, allowed":   {survey: seenSink(), move: allowed(at(0, 16)), want: "past the end"},
		"deleted":                 {survey: seenSink(), move: at(0, 4), want: "4 has been deleted"},
		"deleted, allowed":        {survey: seenSink(), move: allowed(at(0, 4))},
		"deleted, but previous":   {survey: seenSink(), move: at(0, 4).Undoing(at(0, 4).Offsets())},
		"inherited":               {survey: seenSink(), move: MoveTo(connect.TypeSink, at(0, 99).Offsets())},
		"no partition":            {survey: seenSink(), move: at(3, 0), want: "partition 3 does not exist"},
		"no topic":                {survey: seenSink(), move: sinkMove(absent), want: `no such topic: "refunds"`, mayPass: true},
		"no topic, and too far":   {survey: seenSink(), move: sinkMove(absent, sinkEntry(0, 16)), want: "past the end"},
		"unexpected, and too far": {survey: seenSink(), move: sinkMove(unexpected), want: "past the end"},
		"to: a topic not read":    {survey: seenSink(), move: moveTo(Latest, "other"), want: `does not read topic "other"`},
		"to: an absent topic":     {survey: seenSink(), move: moveTo(Latest, "orders", "refunds"), want: `no such topic: "refunds"`, mayPass: true},
		"to: no topic at all":     {survey: edited(seenSink(), func(s *Survey) { s.Ranges = nil }), move: moveTo(Latest), want: "reads none", mayPass: true},
		"to: all done before":     {survey: seenSink(), move: moveTo(Latest).Since(moveTo(Latest, "orders")), want: "change triggers"},
		"to: Java's pattern":      {survey: opaque, move: moveTo(Latest), want: "Give them in topics"},
		"to: its way out":         {survey: opaque, move: moveTo(Latest, "orders")},
		"to: a source":            {survey: surveyOfSource(nil), move: moveTo(Latest), want: "is for sinks"},
		"a source goes anywhere":  {survey: surveyOfSource(storedSource), move: sourceMove(`{"lsn":99}`)},
		"shared group: reset":     {survey: sharedWith(showing(running, running)), move: reset, want: `group "connect-a" is also that of "b"`},
		"shared group: entries":   {survey: sharedWith(showing(stopped)), move: sinkMove(deleteFirst)},
		"shared group: failed":    {survey: sharedWith(showing(running, failed)), move: at(0, 5)},
		"shared group: paused":    {survey: sharedWith(showing(paused, paused)), move: at(0, 5), want: `in use by "b"`, mayPass: true},
		"shared group: running":   {survey: sharedWith(showing(running, running)), move: moveTo(Latest), want: `in use by "b"`, mayPass: true},
		"two clusters: reset":     {survey: split, move: reset, want: adminServersKey},
		"two clusters: entries":   {survey: split, move: allowed(at(0, 3)), want: adminServersKey},
	} {
		_, err := test.survey.Resolve(test.move)
		expectError(t, name, err, test.want)
		expect(t, name+" may pass", MayPass(err), test.mayPass)
	}
}

func TestResolveDestination(t *testing.T) {
	for to, want := range map[string][3]int64{Earliest: {5, 0, 2}, Latest: {15, 20, 4}, nine: {7, 20, 3}} {
		got, err := seenSink().Resolve(moveTo(to))
		expectError(t, to, err, "")
		expect(t, to, got.Offsets(), sinkMove(sinkEntry(0, want[0]), sinkEntry(1, want[1]), sinkEntry(2, want[2])).Offsets())
	}
}

func TestParseDestination(t *testing.T) {
	for text, want := range map[string]string{
		"earliest": "", "latest": "", nine: "", "2026-03-01T09:00:00.5+02:00": "",
		"2026-03-01T09:00:00": "has no zone", "2026-03-01": "RFC 3339", "09:00": "RFC 3339", "Latest": `"latest"`, "": "it must be",
	} {
		_, err := ParseDestination(text)
		expectError(t, text, err, want)
	}
}

func TestDestinationIsReachedOnce(t *testing.T) {
	for name, test := range map[string]struct {
		earlier, move OffsetMove
		want          string
	}{
		"unchanged":           {moveTo(Latest), moveTo(Latest), ""},
		"another zone":        {moveTo(nine), moveTo("2026-03-01T11:00:00+02:00"), ""},
		"topic removed":       {moveTo(nine, "a", "b"), moveTo(nine, "a"), ""},
		"narrowed":            {moveTo(nine), moveTo(nine, "a"), ""},
		"topic added":         {moveTo(Latest, "a"), moveTo(Latest, "a", "b"), "the latest offsets of b but []"},
		"widened":             {moveTo(Latest, "a"), moveTo(Latest), "each topic that the sink reads but [a]"},
		"another destination": {moveTo(Latest, "a"), moveTo(nine, "a"), "the offsets at " + nine + " of a but []"},
		"after entries":       {sinkMove(sinkEntry(0, 1)), moveTo(Earliest, "a"), "the earliest offsets of a"},
	} {
		got := test.move.Since(test.earlier)
		expect(t, name+" is empty", got.IsEmpty(), test.want == "")
		if got.To != nil && !strings.Contains(fmt.Sprint(got.To, " but ", got.To.Done), test.want) {
			t.Errorf("%s: got %+v", name, *got.To)
		}
	}
}
