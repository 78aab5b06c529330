package reconcile

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// The ends of a partition that a move can go to.
const (
	Earliest = "earliest"
	Latest   = "latest"
)

// Destination is a move by meaning, whose numbers the brokers give.
type Destination struct {
	// Edge is Earliest or Latest. Without it, Time holds.
	Edge string
	Time time.Time
	// Topics is nil for all that the sink reads, but for those in Done.
	Topics, Done []string
}

// ParseDestination reads the argument to.
func ParseDestination(text string) (Destination, error) {
	if text == Earliest || text == Latest {
		return Destination{Edge: text}, nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err == nil {
		return Destination{Time: at}, nil
	}
	if _, err := time.Parse(time.RFC3339, text+"Z"); err == nil {
		return Destination{}, fmt.Errorf("the time has no zone. Add one, as in %q for UTC or %q", text+"Z", text+"+02:00")
	}
	return Destination{}, errors.New(`it must be "earliest", "latest" or a time in RFC 3339, such as "2026-03-01T09:00:00Z"`)
}

func (d Destination) String() string {
	topics := "each topic that the sink reads"
	if d.Topics != nil {
		topics = Enumerate(d.Topics, ", ")
	}
	if d.Edge != "" {
		return fmt.Sprintf("the %s offsets of %s", d.Edge, topics)
	}
	return fmt.Sprintf("the offsets at %s of %s", d.Time.Format(time.RFC3339Nano), topics)
}

// since returns the part that an earlier destination did not cover, or nil. Either may be nil.
func (d *Destination) since(earlier *Destination) *Destination {
	if d == nil || earlier == nil || d.Edge != earlier.Edge || !d.Time.Equal(earlier.Time) {
		return d
	}
	rest := *d
	if d.Topics == nil {
		rest.Done = earlier.Topics
	} else {
		rest.Topics = slices.DeleteFunc(slices.Clone(d.Topics), func(topic string) bool { return slices.Contains(earlier.Topics, topic) })
	}
	if earlier.Topics == nil || (d.Topics != nil && len(rest.Topics) == 0) {
		return nil
	}
	return &rest
}

// resolve gives an entry to each partition that the survey has seen.
func (d Destination) resolve(s Survey) ([]OffsetEntry, error) {
	if s.Unseen != nil {
		return nil, fmt.Errorf(`the brokers cannot give the offsets for "to": %w`, s.Unseen)
	}
	if d.Topics == nil && s.Sink.Opaque != nil {
		return nil, fmt.Errorf("the sink's topics are not known, since %w. Give them in topics", s.Sink.Opaque)
	}
	for _, topic := range d.Topics {
		if s.Sink.Opaque == nil && !s.Sink.Reads(topic) {
			return nil, fmt.Errorf("the sink does not read topic %q. Correct topics, or first apply the config that reads it", topic)
		}
	}

	var entries []OffsetEntry
	for _, partition := range sortedPartitions(s.Ranges) {
		if slices.Contains(d.Done, partition.Topic) {
			continue
		}
		offset := s.Ranges[partition].End
		if found, ok := s.AtTime[partition]; ok && d.Edge == "" {
			offset = found
		} else if d.Edge == Earliest {
			offset = s.Ranges[partition].Start
		}
		entries = append(entries, OffsetEntry{Partition: SinkPartition(partition.Topic, int64(partition.Number)), Offset: SinkOffset(&offset)})
	}
	switch {
	case len(entries) > 0, d.Topics != nil:
		return entries, s.checkExist(d.Topics)
	case len(s.Ranges) > 0:
		return nil, errors.New("the sink reads only the topics that were moved before. Keep topics as it was, or change triggers to move them again")
	}
	return nil, fmt.Errorf("%w: the sink reads none that the provider's Kafka user can see. Create it first, or allow Describe on it", ErrNoTopic)
}
