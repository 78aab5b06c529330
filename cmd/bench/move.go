package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const movedPartitions = 1000

// moveByTime rewinds a running sink by one record in each partition, in each of the ways there are.
func (b *bench) moveByTime(ctx context.Context) (*table, error) {
	if _, err := b.stock(ctx, 0); err != nil {
		return nil, err
	}
	name, partitions, at := b.newName(), b.scaled(movedPartitions), time.Now().UTC().Truncate(time.Second)
	config := sinkConfig(name, name)
	tool, err := b.env.Broker.ConsumerGroupsTool(ctx, b.env.Dir)
	if err == nil {
		err = b.fill(ctx, []string{name}, partitions, at)
	}
	if err == nil {
		err = b.leader.create(ctx, config, "RUNNING")
	}
	if err != nil {
		return nil, err
	}

	byProvider := func(kafka any, move object) measurement {
		return func() (time.Duration, error) {
			p, err := b.newProject(b.ours, object{"url": b.follower, "settle_time": "0s", "kafka": kafka})
			if err == nil {
				err = b.awaitCaughtUp(ctx, name, partitions)
			}
			if err != nil {
				return 0, err
			}
			move["connector"] = name
			return p.timeOn(ctx, object{"resource": object{offsetsType: object{"move": move}}}, apply)
		}
	}
	byTool := func() (time.Duration, error) {
		if err := b.awaitCaughtUp(ctx, name, partitions); err != nil {
			return 0, err
		}
		start := time.Now()
		err := inOrder(bareState("stop", "STOPPED"), func(context.Context, worker, map[string]string) error {
			return tool("--group", "connect-"+name, "--topic", name, "--reset-offsets", "--to-datetime", at.Format("2006-01-02T15:04:05.000Z"), "--execute")
		}, bareState("resume", "RUNNING"))(ctx, b.follower, config)
		return time.Since(start), err
	}
	entries := make([]object, partitions)
	for i := range entries {
		entries[i] = object{"topic": name, "partition": i, "offset": 1}
	}
	times, err := medians(b.runs, byProvider(b.kafkaArgument(), object{"to": at.Format(time.RFC3339)}),
		byProvider(nil, object{"sink": entries}), byProvider(b.kafkaArgument(), object{"sink": entries}), byTool)
	if err != nil {
		return nil, err
	}
	result := newTable(fmt.Sprintf("A move of %d partitions, until the sink runs again, with no settle_time. "+
		"Target: by time within 1 s of by numbers, and faster than Kafka's tool.", partitions), "Move", "Time")
	for i, way := range []string{"apply, by time", "apply, by numbers", "apply, by numbers that kafka checks", "stop, kafka-consumer-groups by time, resume"} {
		result.add(way, times[i])
	}
	return result, nil
}

// awaitCaughtUp waits until the sink has committed both records of each partition, and the cluster is at rest.
func (b *bench) awaitCaughtUp(ctx context.Context, name string, partitions int) error {
	type entry struct{ Offset map[string]int }
	err := until(ctx, heartbeat/6, func(ctx context.Context) (bool, error) {
		var reply struct{ Offsets []entry }
		err := b.leader.call(ctx, http.MethodGet, "/connectors/"+name+"/offsets", nil, &reply)
		return len(reply.Offsets) == partitions && !slices.ContainsFunc(reply.Offsets, func(e entry) bool { return e.Offset["kafka_offset"] != 2 }), err
	})
	if err != nil {
		return err
	}
	return b.rest(ctx, "RUNNING")
}
