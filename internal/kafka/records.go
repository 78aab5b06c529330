package kafka

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// The first batch of a span usually settles it. A broker withholds one that is
// over the limit, so the limit starts small and grows for the spans that remain.
const (
	firstPartitionBytes = 2 << 10
	maxPartitionBytes   = 1 << 20
	growth              = 8
	maxFetchBytes       = 16 << 20

	readCommitted = 1
)

// HoldRecords reports which spans hold a record that any consumer would be
// given. Transaction markers, aborted records and those of open transactions
// take up offsets too, but a consumer that is caught up commits none of them.
func (c *Client) HoldRecords(ctx context.Context, spans ...Span) (map[Span]bool, error) {
	s := search{next: map[Span]int64{}, holds: map[Span]bool{}}
	for _, span := range spans {
		if span.Start < span.End {
			s.next[span] = span.Start
		}
	}
	return c.call(ctx, func(ctx context.Context, conn *connection) (map[Span]bool, error) {
		for limit := int32(firstPartitionBytes); len(s.next) > 0; limit = min(limit*growth, maxPartitionBytes) {
			if err := s.round(ctx, conn, limit); err != nil {
				return nil, err
			}
		}
		return s.holds, nil
	})
}

// search looks for a first record in each of many spans.
type search struct {
	// next is where to go on in each span that is not settled.
	next  map[Span]int64
	holds map[Span]bool
}

func (s search) settle(span Span, holds bool) {
	s.holds[span] = holds
	delete(s.next, span)
}

// round sends one fetch to each leader. A fetch can name a partition only once, so its other spans wait.
func (s search) round(ctx context.Context, conn *connection, limit int32) error {
	spans := map[Partition]Span{}
	var names []string
	for span := range s.next {
		spans[span.Partition], names = span, append(names, span.Topic)
	}
	topics, err := conn.describe(ctx, names)
	if err != nil {
		return err
	}

	fetches := map[int32]*kmsg.FetchRequest{}
	for name, topic := range topics {
		byLeader := map[int32][]kmsg.FetchRequestTopicPartition{}
		for _, partition := range topic.Partitions {
			span, wanted := spans[Partition{name, partition.Partition}]
			if !wanted {
				continue
			}
			if partition.Leader < 0 {
				return partitionError(span.Partition, kerr.LeaderNotAvailable)
			}
			entry := kmsg.NewFetchRequestTopicPartition()
			entry.Partition, entry.FetchOffset, entry.PartitionMaxBytes = span.Number, s.next[span], limit
			byLeader[partition.Leader] = append(byLeader[partition.Leader], entry)
		}
		for leader, entries := range byLeader {
			if fetches[leader] == nil {
				fetches[leader] = kmsg.NewPtrFetchRequest()
				fetches[leader].MaxBytes, fetches[leader].IsolationLevel = maxFetchBytes, readCommitted
			}
			fetches[leader].Topics = append(fetches[leader].Topics, kmsg.FetchRequestTopic{Topic: name, TopicID: topic.TopicID, Partitions: entries})
		}
	}
	if len(fetches) == 0 { // the partitions that remain have been deleted
		for _, span := range spans {
			s.settle(span, false)
		}
	}
	for leader, fetch := range fetches {
		if err := s.fetch(ctx, conn.client.Broker(int(leader)), fetch, spans); err != nil {
			return err
		}
	}
	return nil
}

func (s search) fetch(ctx context.Context, leader *kgo.Broker, req *kmsg.FetchRequest, spans map[Partition]Span) error {
	reply, err := leader.RetriableRequest(ctx, req)
	resp, ok := reply.(*kmsg.FetchResponse)
	if err != nil || !ok {
		return err
	}
	// Newer brokers name a topic by its ID alone.
	names := map[[16]byte]string{}
	for _, topic := range req.Topics {
		names[topic.TopicID] = topic.Topic
	}
	// A broker sends its first batch whatever the limit, so a reply without any means that compaction has left none.
	exhausted := !slices.ContainsFunc(resp.Topics, func(topic kmsg.FetchResponseTopic) bool {
		return slices.ContainsFunc(topic.Partitions, func(p kmsg.FetchResponseTopicPartition) bool { return len(p.RecordBatches) > 0 })
	})
	for _, topic := range resp.Topics {
		for _, data := range topic.Partitions {
			span := spans[Partition{cmp.Or(topic.Topic, names[topic.TopicID]), data.Partition}]
			if err := s.read(span, &data, exhausted); err != nil {
				return err
			}
		}
	}
	return kerr.ErrorForCode(resp.ErrorCode)
}

func (s search) read(span Span, data *kmsg.FetchResponseTopicPartition, exhausted bool) error {
	options := kgo.ProcessFetchPartitionOpts{Offset: s.next[span], IsolationLevel: kgo.ReadCommitted()}
	fetched, next := kgo.ProcessFetchPartition(options, data, kgo.DefaultDecompressor(), nil)
	switch {
	case errors.Is(fetched.Err, kerr.TopicAuthorizationFailed):
		return denied("Read", "topic", span.Topic)
	case errors.Is(fetched.Err, kerr.OffsetOutOfRange): // retention has deleted what was waiting there
		s.settle(span, true)
	case fetched.Err != nil:
		return partitionError(span.Partition, fetched.Err)
	case len(fetched.Records) > 0:
		s.settle(span, fetched.Records[0].Offset < span.End)
	case exhausted, next >= min(span.End, fetched.LastStableOffset):
		s.settle(span, false)
	default:
		s.next[span] = next
	}
	return nil
}
