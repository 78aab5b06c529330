package testcluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// CreateTopic creates a topic, and fails if it exists.
func (b *Broker) CreateTopic(ctx context.Context, topic string, partitions int32) error {
	client, err := b.client()
	if err != nil {
		return err
	}
	defer client.Close()
	const defaultReplication = -1
	if _, err := kadm.NewClient(client).CreateTopic(ctx, partitions, defaultReplication, nil, topic); err != nil {
		return fmt.Errorf("creating topic %s: %w", topic, err)
	}
	return nil
}

// Produce appends values to partition 0 of a topic, creating it if needed.
func (b *Broker) Produce(ctx context.Context, topic string, values ...string) error {
	return b.ProduceRecords(ctx, topic, stringRecords(values)...)
}

// ProduceRecords is Produce for records that have a partition or a timestamp.
func (b *Broker) ProduceRecords(ctx context.Context, topic string, records ...*kgo.Record) error {
	client, err := b.producer(topic)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.ProduceSync(ctx, records...).FirstErr(); err != nil {
		return fmt.Errorf("producing to %s: %w", topic, err)
	}
	return nil
}

// Transact is Produce in a transaction, whose marker takes one more offset a moment later.
func (b *Broker) Transact(ctx context.Context, topic string, end kgo.TransactionEndTry, values ...string) error {
	client, err := b.producer(topic, kgo.TransactionalID(topic))
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.BeginTransaction(); err != nil {
		return err
	}
	if err := client.ProduceSync(ctx, stringRecords(values)...).FirstErr(); err != nil {
		return fmt.Errorf("producing to %s: %w", topic, err)
	}
	return client.EndTransaction(ctx, end)
}

func (b *Broker) producer(topic string, options ...kgo.Opt) (*kgo.Client, error) {
	return b.client(append(options, kgo.DefaultProduceTopic(topic), kgo.AllowAutoTopicCreation(),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.UnknownTopicRetries(100),
		kgo.ProducerBatchCompression(kgo.NoCompression()))...)
}

func stringRecords(values []string) []*kgo.Record {
	records := make([]*kgo.Record, len(values))
	for i, value := range values {
		records[i] = kgo.StringRecord(value)
	}
	return records
}

// Records returns the values now in a topic, by partition and then by offset.
// A topic that does not exist has none.
func (b *Broker) Records(ctx context.Context, topic string) ([]string, error) {
	// Transaction markers are kept because one may hold the last offset.
	client, err := b.client(kgo.ConsumeTopics(topic), kgo.KeepControlRecords())
	if err != nil {
		return nil, err
	}
	defer client.Close()
	ends, err := endOffsets(ctx, kadm.NewClient(client), topic)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", topic, err)
	}

	byPartition := map[int32][]string{}
	for len(ends) > 0 {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return nil, fmt.Errorf("reading %s: %w", topic, err)
		}
		for record := range fetches.RecordsAll() {
			end, reading := ends[record.Partition]
			if reading && !record.Attrs.IsControl() {
				byPartition[record.Partition] = append(byPartition[record.Partition], string(record.Value))
			}
			if record.Offset+1 >= end {
				delete(ends, record.Partition)
			}
		}
	}
	var values []string
	for _, partition := range slices.Sorted(maps.Keys(byPartition)) {
		values = append(values, byPartition[partition]...)
	}
	return values, nil
}

// endOffsets returns the end of each partition that has been written to.
func endOffsets(ctx context.Context, admin *kadm.Client, topic string) (map[int32]int64, error) {
	ends := map[int32]int64{}
	// A topic that is just being created has no leader yet.
	err := poll(ctx, func(ctx context.Context) error {
		listed, err := admin.ListEndOffsets(ctx, topic)
		if err == nil {
			err = listed.Error()
		}
		if errors.Is(err, kerr.UnknownTopicOrPartition) {
			return nil
		}
		listed.Each(func(end kadm.ListedOffset) {
			if end.Offset > 0 {
				ends[end.Partition] = end.Offset
			}
		})
		return err
	})
	return ends, err
}

func (b *Broker) client(options ...kgo.Opt) (*kgo.Client, error) {
	return kgo.NewClient(append(options, kgo.SeedBrokers(b.Addr), kgo.DisableClientMetrics(),
		kgo.MetadataMinAge(pollInterval), kgo.FetchMaxWait(200*time.Millisecond))...)
}

// DeleteRecords deletes those before an offset in partition 0, as retention would.
func (b *Broker) DeleteRecords(ctx context.Context, topic string, before int64) error {
	client, err := b.client()
	if err != nil {
		return err
	}
	defer client.Close()
	deleted, err := kadm.NewClient(client).DeleteRecords(ctx, kadm.Offsets{topic: {0: {Topic: topic, At: before}}})
	return errors.Join(err, deleted.Error())
}

// Commit gives a group without members the same offset in the first partitions of a topic.
func (b *Broker) Commit(ctx context.Context, group, topic string, partitions int32, offset int64) error {
	client, err := b.client()
	if err != nil {
		return err
	}
	defer client.Close()
	var offsets kadm.Offsets
	for partition := range partitions {
		offsets.AddOffset(topic, partition, offset, -1)
	}
	return kadm.NewClient(client).CommitAllOffsets(ctx, group, offsets)
}
