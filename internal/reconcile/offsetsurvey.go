package reconcile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"terraform-provider-kafka-connect/internal/connect"
)

var (
	// ErrNoBrokers means that the provider's kafka argument is not set.
	ErrNoBrokers = errors.New("the provider has no view of Kafka. Set bootstrap_servers in its kafka argument")
	// ErrNoTopic means that a move names a topic that does not exist, as yet.
	ErrNoTopic = errors.New("no such topic")
	// ErrOutOfRange means that the brokers have no such offset.
	ErrOutOfRange = errors.New("these offsets are out of range")
	// ErrSharedGroup means that a reset would delete the offsets of other connectors too.
	ErrSharedGroup = errors.New("a reset would delete the offsets of other connectors")

	errGroupInUse = errors.New("the sink's consumer group is in use")
)

// Survey is what is known of a connector before its offsets move.
type Survey struct {
	Live   connect.Connector
	Stored []connect.Offset

	// The rest is known only of a sink.
	Sink       Sink
	Groupmates Snapshot
	// Brokers are the addresses of the workers' brokers, if they were asked.
	Brokers []string
	// Ranges has the partitions of the move's topics. AtTime, read after it, has their first record
	// since the move's time, where there is one. Unseen says why these could not be read.
	Ranges map[Partition]Range
	AtTime map[Partition]int64
	Unseen error
}

// IsSink takes the move's word for a connector whose plugin is missing.
func (s Survey) IsSink(m OffsetMove) bool {
	return s.Live.Info.Type == connect.TypeSink || (s.Live.Info.Type != connect.TypeSource && m.Type == connect.TypeSink)
}

// MayPass reports whether a refusal at plan can be gone by the apply.
func MayPass(err error) bool {
	return errors.Is(err, ErrUnexpectedOffset) || errors.Is(err, ErrNoTopic) || errors.Is(err, errGroupInUse)
}

// Resolve returns the move in numbers, and any reason to refuse it: one that MayPass only if there is no other.
func (s Survey) Resolve(m OffsetMove) (OffsetMove, error) {
	if m.Reset {
		m.Type = s.Live.Info.Type
	}
	refusals := []error{m.Check(s.Live.Info.Type, s.Stored)}
	if s.IsSink(m) {
		var err error
		switch {
		case m.Reset:
			err = s.checkReset()
		case m.To != nil:
			m.Entries, err = m.To.resolve(s)
		case s.Unseen != nil:
			err = s.checkUnseen(m)
		default:
			err = s.CheckRanges(m)
		}
		refusals = append(refusals, s.Sink.CheckOneCluster(s.Brokers), err, s.checkGroupIsIdle())
	}
	if i := slices.IndexFunc(refusals, func(err error) bool { return err != nil && !MayPass(err) }); i >= 0 {
		return m, refusals[i]
	}
	return m, cmp.Or(refusals...)
}

func (s Survey) checkReset() error {
	if len(s.Groupmates) == 0 {
		return nil
	}
	return fmt.Errorf("%w, since consumer group %q is also that of %s", ErrSharedGroup, s.Sink.Group, quoted(slices.Sorted(maps.Keys(s.Groupmates))))
}

// checkGroupIsIdle saves a wait for a write that Kafka refuses for as long as the group has members.
func (s Survey) checkGroupIsIdle() error {
	members := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Groupmates)), func(name string) bool {
		return !hasTask(s.Groupmates[name], connect.Running) && !hasTask(s.Groupmates[name], connect.Paused)
	})
	if len(members) == 0 {
		return nil
	}
	return fmt.Errorf("%w by %s. Stop them first; a pause is not enough", errGroupInUse, quoted(members))
}

// checkUnseen lets an offset pass if the sink has been at least that far, which shows that the partition is.
func (s Survey) checkUnseen(m OffsetMove) error {
	stored := byPartition(s.Stored)
	var ahead []string
	for _, entry := range m.unvouched() {
		if current := stored[entry.Partition.String()]; current == nil || *offsetOf(entry.Offset) > *offsetOf(current) {
			ahead = append(ahead, m.line(entry, current))
		}
	}
	if len(ahead) == 0 || m.AllowUnchecked {
		return nil
	}
	return fmt.Errorf("these offsets may be past the end of their partition. Connect would accept that, and the sink would replay it from the start:\n%s\n\n"+
		"They cannot be checked: %w\n\nIf you have checked them yourself, set allow_unchecked = true", Enumerate(ahead, "\n"), s.Unseen)
}

// CheckRanges refuses a sink's offset that is outside its partition.
func (s Survey) CheckRanges(m OffsetMove) error {
	topics := topicsOf(s.Ranges)
	var outside []string
	for _, entry := range m.unvouched() {
		partition, offset := partitionOf(entry.Partition), *offsetOf(entry.Offset)
		held, exists := s.Ranges[partition]
		where := m.partitionText(entry.Partition)
		switch {
		case !topics[partition.Topic]:
		case !exists:
			outside = append(outside, fmt.Sprintf("  %s does not exist", where))
		case offset > held.End:
			outside = append(outside, fmt.Sprintf("  %s: %d is past the end; give %d to %d", where, offset, held.Start, held.End))
		case offset < held.Start && !m.AllowUnchecked:
			outside = append(outside, fmt.Sprintf("  %s: %d has been deleted; give %d to %d", where, offset, held.Start, held.End))
		}
	}
	if len(outside) > 0 {
		return fmt.Errorf("%w, so the sink would not start where they say:\n%s", ErrOutOfRange, Enumerate(outside, "\n"))
	}
	return s.checkExist(m.TopicsToCheck())
}

func (s Survey) checkExist(topics []string) error {
	existing := topicsOf(s.Ranges)
	if absent := slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return existing[topic] }); len(absent) > 0 {
		return fmt.Errorf("%w: %s. Correct the name, or create it first", ErrNoTopic, quoted(absent))
	}
	return nil
}

// Topics returns those whose partitions were seen.
func (s Survey) Topics() []string { return slices.Collect(maps.Keys(topicsOf(s.Ranges))) }

func topicsOf(ranges map[Partition]Range) map[string]bool {
	topics := map[string]bool{}
	for partition := range ranges {
		topics[partition.Topic] = true
	}
	return topics
}

func quoted(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = strconv.Quote(name)
	}
	return Enumerate(items, ", ")
}
