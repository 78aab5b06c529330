package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	// connectorMarkTime is how long a worker that is not busy takes to mark a connector RESTARTING.
	connectorMarkTime = time.Second
	// taskMarkTime adds the 5 s that a worker allows tasks to stop, while their old statuses stand.
	taskMarkTime = 5500 * time.Millisecond
	// configLag is how long a worker may take to read a restart from the config topic.
	configLag = 500 * time.Millisecond
)

// restart sends a restart, and returns once no status can predate it.
func (c *Connector) restart(ctx context.Context, restart reconcile.Restart) error {
	if restart.IsForwarded() {
		c.announce(restart)
		_, err := c.reach(ctx, restart)
		return err
	}
	for {
		// A worker that was away has missed the restart, and so has the one that took its place.
		if missed, err := c.restartOnce(ctx, restart); err != nil || !missed {
			return err
		}
	}
}

// restartOnce wants evidence from each worker: a RESTARTING in the status, or else its answer to a forwarded restart.
func (c *Connector) restartOnce(ctx context.Context, restart reconcile.Restart) (missed bool, err error) {
	connectors, err := c.cluster.poller.latest(ctx)
	if err != nil {
		return false, err
	}
	before, parts := connectors[c.name], map[string]*restartPart{}
	for worker, witness := range restart.Witnesses(before) {
		parts[worker] = &restartPart{Connector: c, worker: worker, witness: witness, shown: make(chan struct{})}
	}
	observe := func(status *connect.Status) {
		for _, worker := range restart.Shown(before, status) {
			if part := parts[worker]; part != nil {
				part.show.Do(func() { close(part.shown) })
			}
		}
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var patience time.Duration
	for _, part := range parts {
		patience = max(patience, part.patience())
	}
	// Far from the cluster, a mark can pass before the reply arrives. A reply that takes longer is a busy worker's, which must be left in peace.
	go c.glanceFor(watching, min(patience, connectorMarkTime), observe)
	if err := c.sendRestart(ctx, restart); err != nil {
		return false, err
	}
	if len(parts) > 0 {
		go c.glanceFor(watching, patience, observe)
		go c.followLists(watching, observe)
	}

	group, ctx := errgroup.WithContext(ctx)
	for _, part := range parts {
		part.sent = time.Now()
		group.Go(func() error { return part.await(ctx) })
	}
	err = group.Wait()
	return slices.ContainsFunc(slices.Collect(maps.Values(parts)), func(part *restartPart) bool { return part.missed }), err
}

func (c *Connector) announce(restart reconcile.Restart) {
	if restart.Task == nil {
		c.observer.Progress(fmt.Sprintf("Restarting connector %q", c.name))
	} else {
		c.observer.Progress(fmt.Sprintf("Restarting task %d of connector %q", *restart.Task, c.name))
	}
}

// sendRestart waits for nothing but Connect's answer.
func (c *Connector) sendRestart(ctx context.Context, restart reconcile.Restart) error {
	c.announce(restart)
	_, err := c.deliver(ctx, restart)
	return err
}

// reach is deliver for when a start that fails is left to the statuses to show.
func (c *Connector) reach(ctx context.Context, restart reconcile.Restart) (wasAway bool, err error) {
	wasAway, err = c.deliver(ctx, restart)
	if isRefusal(err) && !errors.Is(err, connect.ErrForbidden) && !errors.Is(err, connect.ErrNotFound) {
		err = nil
	}
	return wasAway, err
}

// deliver repeats a forwarded restart until there is a worker to take it.
func (c *Connector) deliver(ctx context.Context, restart reconcile.Restart) (wasAway bool, err error) {
	for ; ; wasAway = true {
		if restart.Task == nil {
			err = c.client.Restart(ctx, c.name, restart.Scope)
		} else {
			err = c.client.RestartTask(ctx, c.name, *restart.Task)
		}
		switch {
		case errors.Is(err, connect.ErrForbidden):
			return wasAway, fmt.Errorf("these credentials may not restart connector %q: %w", c.name, err)
		case !errors.Is(err, connect.ErrNotForwarded):
			return wasAway, err
		case c.client.Sleep(ctx, maxPollPause) != nil:
			connectors, _ := c.cluster.poller.latest(ctx)
			return wasAway, c.silentWorker(ctx, restart.Owner(connectors[c.name]))
		}
	}
}

const deadWorkerHint = "The statuses of a worker that has died stand until Connect reassigns its work, " +
	"after scheduled.rebalance.max.delay.ms (5 minutes by default)"

// silentWorker is the error for a wait that has ended with ctx.
func (c *Connector) silentWorker(ctx context.Context, worker string) error {
	return fmt.Errorf("waiting for worker %s to restart connector %q: %w. %s", worker, c.name, c.client.Ended(ctx), deadWorkerHint)
}
