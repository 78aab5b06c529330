package lifecycle

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"terraform-provider-kafka-connect/internal/connect"
)

const (
	// glancePause is below the time that a worker takes to build a task, for which it shows RESTARTING.
	glancePause = 5 * time.Millisecond
	// maxGlances bounds those in flight, so that a slow worker gets fewer.
	maxGlances    = 24
	glanceTimeout = 5 * time.Second
)

// glances is the budget of status reads that all of a run's restarts share. Workers serve them from memory.
type glances struct {
	ticks    <-chan time.Time
	inFlight *semaphore.Weighted
}

func newGlances() *glances {
	return &glances{ticks: time.Tick(glancePause), inFlight: semaphore.NewWeighted(maxGlances)}
}

// glanceFor calls observe concurrently and in any order, for that long or until ctx ends.
func (c *Connector) glanceFor(ctx context.Context, period time.Duration, observe func(*connect.Status)) {
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	budget := c.cluster.glances
	for budget.inFlight.Acquire(ctx, 1) == nil {
		select {
		case <-ctx.Done():
			budget.inFlight.Release(1)
			return
		case <-budget.ticks:
		}
		go func() {
			defer budget.inFlight.Release(1)
			// Hanging up would put a stack trace in the worker's log.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), glanceTimeout)
			defer cancel()
			observe(c.client.Glance(ctx, c.name))
		}()
	}
}

// followLists calls observe with the status in each list, until ctx ends.
func (c *Connector) followLists(ctx context.Context, observe func(*connect.Status)) {
	for {
		connectors, err := c.cluster.poller.next(ctx)
		if err != nil {
			return
		}
		observe(connectors[c.name].Status)
	}
}
