package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	lagSinks          = 300
	partitionsPerSink = 10
	lagWindow         = 2 * time.Second
)

// lag measures sinks that have all failed, which is the most work: each partition has a backlog that must be looked into.
func (b *bench) lag(ctx context.Context) (*table, error) {
	sinks := b.scaled(lagSinks)
	if err := b.stockFailedSinks(ctx, sinks); err != nil {
		return nil, err
	}
	p, err := b.newProject(b.ours, object{"url": b.follower, "kafka": b.kafkaArgument()})
	if err != nil {
		return nil, err
	}
	// The condition makes the plan fail if the answer is wrong.
	plan := func(window time.Duration, holds string) measurement {
		return func() (time.Duration, error) {
			condition := fmt.Sprintf("${length([for c in self.connectors : c if %s]) == %d}", holds, sinks)
			return p.timeOn(ctx, dataSource("progress", object{
				"window": window.String(), "commit_interval": (lagWindow / 2).String(),
				"lifecycle": object{"postcondition": object{"condition": condition, "error_message": "Wrong answer."}},
			}), emptyPlan)
		}
	}
	times, err := medians(b.runs, plan(0, fmt.Sprintf("c.lag == %d", partitionsPerSink)), plan(lagWindow, "c.stalled"),
		func() (time.Duration, error) { return p.timeOn(ctx, dataSource("cluster", object{}), emptyPlan) })
	if err != nil {
		return nil, err
	}
	result := newTable(fmt.Sprintf("A plan that reads the progress of %d stalled sinks with %d partitions. Target: under 2 s beyond the window.", sinks, sinks*partitionsPerSink),
		"Reads", "window", "Plan", "Beyond the window")
	result.add("lag", time.Duration(0), times[0], times[0])
	result.add("lag and stalls", lagWindow, times[1], times[1]-lagWindow)
	result.add("only the cluster's version, to compare", "-", times[2], "-")
	return result, nil
}

// stockFailedSinks leaves each with one record to go in each partition of its own topic.
func (b *bench) stockFailedSinks(ctx context.Context, count int) error {
	if _, err := b.stock(ctx, 0); err != nil {
		return err
	}
	names := make([]string, count)
	for i := range names {
		names[i] = b.newName()
	}
	if err := b.fill(ctx, names, partitionsPerSink, time.Now()); err != nil {
		return err
	}
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(setupWrites)
	for _, name := range names {
		group.Go(func() error {
			if err := b.env.Broker.Commit(writing, "connect-"+name, name, partitionsPerSink, 1); err != nil {
				return err
			}
			config := sinkConfig(name, name)
			config["fail.task.start"] = "true"
			return b.leader.create(writing, config, "RUNNING")
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return until(ctx, heartbeat, func(ctx context.Context) (bool, error) {
		var listed map[string]struct{ Status status }
		err := b.follower.call(ctx, http.MethodGet, "/connectors?expand=status", nil, &listed)
		for _, name := range names {
			if tasks := listed[name].Status.Tasks; len(tasks) != 1 || tasks[0].State != "FAILED" {
				return false, err
			}
		}
		return true, err
	})
}
