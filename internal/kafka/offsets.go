package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// These are aliases, so that the rules in package reconcile take them without either package importing the other.
type (
	// Partition is one partition of a topic.
	Partition = struct {
		Topic  string
		Number int32
	}
	// Offsets is a position in each of some partitions.
	Offsets = map[Partition]int64
	// Range is the offsets from Start up to, but not including, End.
	Range = struct{ Start, End int64 }
	// Span is a range of one partition.
	Span = struct {
		Partition
		Range
	}
)

// Ranges returns what each partition of the topics holds. A topic that does not exist has no partitions.
func (c *Client) Ranges(ctx context.Context, topics ...string) (map[Partition]Range, error) {
	return c.call(ctx, func(ctx context.Context, conn *connection) (map[Partition]Range, error) {
		existing, err := conn.existing(ctx, topics)
		if err != nil {
			return nil, err
		}
		// Both only grow, so in this order no start is past its end.
		starts, err := list(ctx, conn.admin.ListStartOffsets, existing)
		if err != nil {
			return nil, err
		}
		ends, err := list(ctx, conn.admin.ListEndOffsets, existing)
		ranges := make(map[Partition]Range, len(ends))
		for partition, end := range ends {
			ranges[partition] = Range{Start: starts[partition].Offset, End: end.Offset}
		}
		return ranges, err
	})
}

// OffsetsAt returns the offset of each partition's first record at or after a time, if it has one.
func (c *Client) OffsetsAt(ctx context.Context, at time.Time, topics ...string) (Offsets, error) {
	return c.call(ctx, func(ctx context.Context, conn *connection) (Offsets, error) {
		existing, err := conn.existing(ctx, topics)
		if err != nil {
			return nil, err
		}
		found, err := list(ctx, func(ctx context.Context, topics ...string) (kadm.ListedOffsets, error) {
			return conn.admin.ListOffsetsAfterMilli(ctx, max(at.UnixMilli(), 0), topics...) // negative times are codes to Kafka
		}, existing)
		offsets := make(Offsets, len(found))
		for partition, record := range found {
			// Without a record, kadm gives an end that it reads after the search, which would skip one that arrives in between.
			if record.Timestamp >= 0 {
				offsets[partition] = record.Offset
			}
		}
		return offsets, err
	})
}

func (conn *connection) existing(ctx context.Context, topics []string) ([]string, error) {
	described, err := conn.describe(ctx, topics)
	return slices.Collect(maps.Keys(described)), err
}

type lister func(context.Context, ...string) (kadm.ListedOffsets, error)

func list(ctx context.Context, l lister, topics []string) (map[Partition]kadm.ListedOffset, error) {
	if len(topics) == 0 { // which kadm would take for all
		return nil, nil
	}
	listed, err := l(ctx, topics...)
	if err != nil {
		return nil, err
	}
	flat := map[Partition]kadm.ListedOffset{}
	for topic, offsets := range listed {
		for number, offset := range offsets {
			partition := Partition{topic, number}
			if offset.Err != nil {
				return nil, partitionError(partition, offset.Err)
			}
			flat[partition] = offset
		}
	}
	return flat, nil
}

// Committed returns each group's offsets, by one request to each coordinator. A group that does not exist has none.
func (c *Client) Committed(ctx context.Context, groups ...string) (map[string]Offsets, error) {
	groups = slices.Compact(slices.Sorted(slices.Values(groups)))
	return c.call(ctx, func(ctx context.Context, conn *connection) (map[string]Offsets, error) {
		fetched := conn.admin.FetchManyOffsets(ctx, groups...)
		committed := make(map[string]Offsets, len(groups))
		for _, group := range groups {
			reply := fetched[group]
			switch err := cmp.Or(reply.Err, reply.Fetched.Error()); {
			case errors.Is(err, kerr.GroupAuthorizationFailed):
				return nil, denied("Describe", "group", group)
			case err != nil && !errors.Is(err, kerr.GroupIDNotFound):
				return nil, fmt.Errorf("group %q: %w", group, err)
			}
			committed[group] = Offsets{}
			reply.Fetched.Each(func(offset kadm.OffsetResponse) {
				if offset.At >= 0 {
					committed[group][Partition{offset.Topic, offset.Partition}] = offset.At
				}
			})
		}
		return committed, nil
	})
}
