package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

// parallelism is Terraform's default.
const parallelism = 10

// barePhase is what holds a slot for each connector, and what a gate then waits for.
type barePhase struct{ each, gate bareChange }

func (v variant) barePhases() (create, update, destroy barePhase) {
	if v.gate {
		// Terraform reads a gate before a destroy too, when there is nothing but settling to wait for.
		return barePhase{barePost, bareAwaitRunning}, barePhase{barePut, inOrder(bareAwaitTaskConfig, bareAwaitRunning)}, barePhase{bareDelete, inOrder()}
	}
	return barePhase{each: inOrder(bareCreate, bareSettle)}, barePhase{each: inOrder(bareUpdate, bareRestart, bareSettle)}, barePhase{each: bareDelete}
}

// rollOutBare takes a variant's steps without Terraform or the provider. Its time is Connect's own, and the settling.
func (b *bench) rollOutBare(ctx context.Context, v variant, count int) (times rolloutTimes, err error) {
	times.label = "bare requests, " + v.String()
	progress("  %s", times.label)
	if _, err := b.stock(ctx, 0); err != nil {
		return times, err
	}
	prefix := b.newName()
	create, update, destroy := v.barePhases()
	for _, phase := range []struct {
		barePhase
		took  *time.Duration
		topic string
	}{{create, &times.create, "before"}, {update, &times.update, "after"}, {destroy, &times.destroy, "after"}} {
		start, fleet := time.Now(), b.configs(prefix, count, phase.topic)
		err := b.forEach(ctx, fleet, phase.each)
		if err == nil && phase.gate != nil {
			err = b.forEach(ctx, fleet, phase.gate)
			time.Sleep(settleTime)
		}
		if err != nil {
			return times, fmt.Errorf("%s: %w", times.label, err)
		}
		*phase.took = time.Since(start)
		if err := b.rest(ctx, "RUNNING"); err != nil {
			return times, err
		}
	}
	return times, nil
}

func (b *bench) forEach(ctx context.Context, fleet configs, change bareChange) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	for _, config := range fleet {
		group.Go(func() error { return change(ctx, b.follower, config) })
	}
	return group.Wait()
}
