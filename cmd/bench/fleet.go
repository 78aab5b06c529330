package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// setupWrites are sent at once, and so share a rebalance.
	setupWrites = 50
	// heartbeat is how long an idle worker may take to notice a rebalance.
	heartbeat = 3 * time.Second
)

// configs are connector configs by name.
type configs map[string]map[string]string

func (b *bench) configs(prefix string, count int, topic string) configs {
	all := configs{}
	for i := range count {
		name := fmt.Sprintf("%s-%d", prefix, i)
		all[name] = b.config(name, topic)
	}
	return all
}

// with sets a key in each config.
func (c configs) with(key, value string) configs {
	for _, config := range c {
		config[key] = value
	}
	return c
}

// stock leaves the cluster with exactly count connectors, all stopped, and at rest.
func (b *bench) stock(ctx context.Context, count int) (configs, error) {
	var existing []string
	if err := b.leader.call(ctx, http.MethodGet, "/connectors", nil, &existing); err != nil {
		return nil, err
	}
	fleet, missing := b.configs("fleet", count, "fleet"), b.configs("fleet", count, "fleet")
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(setupWrites)
	for _, name := range existing {
		delete(missing, name)
		if fleet[name] == nil {
			group.Go(func() error {
				return unlessNotFound(b.leader.call(writing, http.MethodDelete, "/connectors/"+name, nil, nil))
			})
		}
	}
	for _, config := range missing {
		group.Go(func() error { return b.leader.create(writing, config, "STOPPED") })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return fleet, b.rest(ctx, "STOPPED")
}

// rest waits until all connectors are in a state and no rebalance is under
// way, so that no measurement pays for the one before it.
func (b *bench) rest(ctx context.Context, state string) error {
	calmSince := time.Now()
	return until(ctx, heartbeat/6, func(ctx context.Context) (bool, error) {
		calm, err := b.isCalm(ctx, state)
		if !calm {
			calmSince = time.Now()
		}
		return time.Since(calmSince) > heartbeat, err
	})
}

func (b *bench) isCalm(ctx context.Context, state string) (bool, error) {
	// A worker answers this read on the thread that a rebalance blocks.
	start := time.Now()
	for _, w := range b.env.Connect.Workers() {
		if err := worker(w.URL).call(ctx, http.MethodGet, "/connectors/absent", nil, nil); unlessNotFound(err) != nil {
			return false, err
		}
	}
	calm := time.Since(start) < heartbeat/6

	var names []string
	if err := b.follower.call(ctx, http.MethodGet, "/connectors", nil, &names); err != nil {
		return false, err
	}
	var listed map[string]struct{ Status status }
	err := b.follower.call(ctx, http.MethodGet, "/connectors?expand=status", nil, &listed)
	for _, name := range names {
		calm = calm && listed[name].Status.is(state)
	}
	return calm, err
}
