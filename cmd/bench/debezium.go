package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// debezium updates a fleet that captures a table while rows are written to it.
func (b *bench) debezium(ctx context.Context) (_ *table, err error) {
	count := b.scaled(20)
	postgres, err := startDatabase(ctx, count)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, postgres.Close()) }()
	cluster, err := b.env.StartCluster(ctx, testcluster.Options{
		Workers: 2, Plugins: []testcluster.Plugin{testcluster.Debezium},
		Properties: map[string]string{"offset.flush.interval.ms": "60000"}, // Connect's default
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, cluster.Close()) }()
	follower, err := cluster.Follower(ctx)
	if err != nil {
		return nil, err
	}
	p, err := b.newProject(b.ours, object{"url": follower.URL})
	if err != nil {
		return nil, err
	}
	stop := repeat(ctx, func(n int) error {
		time.Sleep(3 * recordPause)
		return postgres.Exec(ctx, fmt.Sprintf("INSERT INTO orders VALUES (%d)", n))
	})
	defer func() { err = errors.Join(err, stop()) }()

	prefix := b.newName()
	first, err := p.timeOn(ctx, connectors(captures(prefix, 1, postgres), object{"wait_for_progress": true}), apply)
	if err != nil {
		return nil, err
	}
	updated, err := p.timeOn(ctx, connectors(captures(prefix, 1, postgres).with("max.batch.size", "99"), object{"wait_for_progress": true}), apply)
	if err != nil {
		return nil, err
	}
	fleet := captures(prefix, count, postgres).with("max.batch.size", "99")
	created, err := p.timeOn(ctx, connectors(fleet, nil), apply)
	if err != nil {
		return nil, err
	}
	result := newTable(fmt.Sprintf("%d Debezium connectors on two workers, with rows being written. "+
		"The first, alone and with wait_for_progress, took %.1f s to create and %.1f s to update (target: 8 s). Creating the rest took %.0f s.",
		count, first.Seconds(), updated.Seconds(), created.Seconds()),
		"Update", "Time", "Longest gap in records", "Median of each connector's longest")
	for i, label := range []string{"ours", "plain PUT", "ours", "plain PUT"} {
		start := time.Now()
		if fleet.with("max.batch.size", strconv.Itoa(100+i)); label == "ours" {
			_, err = p.timeOn(ctx, connectors(fleet, nil), apply)
		} else {
			err = forEach(ctx, worker(follower.URL), fleet, barePut)
		}
		took := time.Since(start)
		if err != nil {
			return nil, err
		}
		gaps, err := b.longestGaps(ctx, fleet, start)
		if err != nil {
			return nil, err
		}
		result.add(label, took, gaps[len(gaps)-1], gaps[len(gaps)/2])
	}
	return result, nil
}

func startDatabase(ctx context.Context, slots int) (*testcluster.Postgres, error) {
	postgres, err := testcluster.StartPostgres(ctx)
	if err != nil {
		return nil, err
	}
	for _, statement := range []string{
		"CREATE TABLE orders (id int PRIMARY KEY); CREATE PUBLICATION cdc FOR TABLE orders",
		fmt.Sprint("ALTER SYSTEM SET max_replication_slots = ", slots), fmt.Sprint("ALTER SYSTEM SET max_wal_senders = ", 3*slots),
		fmt.Sprint("ALTER SYSTEM SET max_connections = ", 100+5*slots),
	} {
		err = errors.Join(err, postgres.Exec(ctx, statement))
	}
	if err = errors.Join(err, postgres.Stop(), postgres.Start(ctx)); err != nil {
		return nil, errors.Join(err, postgres.Close())
	}
	return postgres, nil
}

func captures(prefix string, count int, postgres *testcluster.Postgres) configs {
	fleet := configs{}
	for i := range count {
		name := fmt.Sprintf("%s_%d", prefix, i)
		fleet[name] = map[string]string{
			"name": name, "topic.prefix": name, "slot.name": name, "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
			"database.hostname": postgres.Host, "database.port": fmt.Sprint(postgres.Port), "database.dbname": postgres.Database,
			"database.user": postgres.User, "database.password": postgres.Password,
			"plugin.name": "pgoutput", "publication.name": "cdc", "publication.autocreate.mode": "disabled", "table.include.list": "public.orders",
		}
	}
	return fleet
}

// longestGaps returns each connector's longest time between two records since start, sorted. It reads on until none has had a gap for a while.
func (b *bench) longestGaps(ctx context.Context, fleet configs, start time.Time) ([]time.Duration, error) {
	const calm, usualGap = 15 * time.Second, 1500 * time.Millisecond
	last, longest := map[string]time.Time{}, map[string]time.Duration{}
	for name := range fleet {
		last[name+".public.orders"] = start
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(b.env.Broker.Addr), kgo.ConsumeTopics(slices.Collect(maps.Keys(last))...),
		kgo.ConsumeResetOffset(kgo.NewOffset().AfterMilli(start.UnixMilli())))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	disturbed := time.Now()
	err = until(ctx, 0, func(ctx context.Context) (bool, error) {
		fetches := client.PollFetches(ctx)
		for record := range fetches.RecordsAll() {
			gap := record.Timestamp.Sub(last[record.Topic])
			if last[record.Topic], longest[record.Topic] = record.Timestamp, max(longest[record.Topic], gap); gap > usualGap && record.Timestamp.After(disturbed) {
				disturbed = record.Timestamp
			}
		}
		return slices.MinFunc(slices.Collect(maps.Values(last)), time.Time.Compare).Sub(disturbed) > calm, fetches.Err()
	})
	return slices.Sorted(maps.Values(longest)), err
}
