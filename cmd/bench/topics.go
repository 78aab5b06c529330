package main

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// fill creates topics with two records in each partition: one before the time, and one at it.
func (b *bench) fill(ctx context.Context, topics []string, partitions int, at time.Time) error {
	var records []*kgo.Record
	for _, topic := range topics {
		if err := b.env.Broker.CreateTopic(ctx, topic, int32(partitions)); err != nil {
			return err
		}
		for partition := range int32(partitions) {
			for _, stamp := range []time.Time{at.Add(-time.Minute), at} {
				records = append(records, &kgo.Record{Topic: topic, Partition: partition, Timestamp: stamp, Value: []byte("x")})
			}
		}
	}
	return b.env.Broker.ProduceRecords(ctx, topics[0], records...)
}

func sinkConfig(name, topic string) map[string]string {
	return map[string]string{"name": name, "connector.class": testcluster.FixtureSink, "topics": topic, "file": "/dev/null"}
}

func (b *bench) kafkaArgument() object {
	return object{"bootstrap_servers": []string{b.env.Broker.Addr}}
}
