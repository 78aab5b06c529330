package main

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// parallelism is Terraform's default.
const parallelism = 10

// bareChanges are what holds one of the slots, for each connector.
func (v variant) bareChanges() (create, update bareChange) {
	if v.gate {
		return barePost, barePut
	}
	return inOrder(bareCreate, bareSettle), inOrder(bareUpdate, bareRestart, bareSettle)
}

// rollOutBare takes a variant's steps without Terraform or the provider. Its time is Connect's own, and the settling.
func (b *bench) rollOutBare(ctx context.Context, v variant, count int) (rolloutTimes, error) {
	return b.rollOut(ctx, "bare requests, "+v.String(), v, count, func(step phase, fleet configs) (time.Duration, error) {
		start := time.Now()
		err := forEach(ctx, b.follower, fleet, step.bare)
		if err == nil && v.gate { // Terraform reads a gate for a destroy too
			err = b.bareGate(ctx)
		}
		took := time.Since(start)
		if err != nil {
			return took, err
		}
		return took, b.rest(ctx, "RUNNING")
	})
}

func forEach(ctx context.Context, w worker, fleet configs, change bareChange) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	for _, config := range fleet {
		group.Go(func() error { return change(ctx, w, config) })
	}
	return group.Wait()
}

// bareGate waits until every connector has been running for settleTime.
func (b *bench) bareGate(ctx context.Context) error {
	count, since := 0, time.Now()
	return until(ctx, 2*pollPause, func(ctx context.Context) (bool, error) {
		var listed map[string]struct{ Status status }
		err := b.follower.call(ctx, http.MethodGet, "/connectors?expand=status", nil, &listed)
		steady := len(listed) == count
		for _, connector := range listed {
			steady = steady && connector.Status.is("RUNNING")
		}
		if count = len(listed); !steady {
			since = time.Now()
		}
		return time.Since(since) >= settleTime, err
	})
}
