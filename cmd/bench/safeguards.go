package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// safeguard is a command that exercises one of the provider's checks on a whole fleet.
type safeguard struct {
	name      string
	fleet     func(configs) configs
	arguments object
	command   []string
	exitCode  int
}

// safeguards times each on a usual fleet and on one ten times its size. Each works on what the last has left.
func (b *bench) safeguards(ctx context.Context) (*table, error) {
	same, plan, wide := func(fleet configs) configs { return fleet }, []string{"plan"}, append(slices.Clone(apply), wideOption)
	set := func(key, value string) func(configs) configs {
		return func(fleet configs) configs { return fleet.with(key, value) }
	}
	steps := []safeguard{
		{"Plan of a creation", same, nil, plan, 0},
		{"The same, refused for a typo", set("task.max", "1"), nil, plan, 1},
		{"Create", same, nil, wide, 0},
		{"Plan of a replacement", same, object{"name": "new-${each.key}"}, plan, 0},
		{"Restart", same, object{"restart_triggers": object{"n": "1"}}, wide, 0},
		{"Update of a secret", same, object{"config_wo": object{"password": "x"}}, wide, 0},
		{"Update with wait_for_progress", same, object{"wait_for_progress": true}, wide, 0},
		{"Bad update and rollback", set("fail.task.start", "true"), nil, wide, 1},
		{"Update by stop and resume", set("mode", "bulk"), nil, wide, 0},
		{"Rename", same, object{"name": "new-${each.key}", "offsets_from": "${each.key}"}, wide, 0},
	}
	sizes := []int{b.scaled(6), b.scaled(60)}
	result := newTable("Sources with records flowing, at "+wideOption+", run once.", "Connectors", strconv.Itoa(sizes[0]), strconv.Itoa(sizes[1]))
	small, err := b.exercise(ctx, steps, sizes[0])
	if err != nil {
		return nil, err
	}
	large, err := b.exercise(ctx, steps, sizes[1])
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		result.add(step.name, small[i], large[i])
	}
	return result, nil
}

func (b *bench) exercise(ctx context.Context, steps []safeguard, count int) (times []time.Duration, err error) {
	if _, err := b.stock(ctx, 0); err != nil {
		return nil, err
	}
	p, err := b.newProject(b.ours, object{"url": b.follower})
	if err != nil {
		return nil, err
	}
	prefix := b.newName()
	for _, step := range steps {
		fleet := configs{}
		for i := range count {
			fleet[fmt.Sprint(prefix, "-", i)] = map[string]string{"connector.class": testcluster.FixtureSource, "topic": prefix, "records": "1000000", "record.interval.ms": "500"}
		}
		run, err := p.runOn(ctx, connectors(step.fleet(fleet), step.arguments), step.command)
		if err == nil && run.ExitCode != step.exitCode {
			err = unexpectedExit(run)
		}
		if err == nil {
			err = b.rest(ctx, "RUNNING")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.name, err)
		}
		times = append(times, run.Duration)
	}
	return times, nil
}
