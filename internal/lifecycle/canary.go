package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"terraform-provider-kafka-connect/internal/reconcile"
)

// ErrNotBegun means that an update has written nothing, because too many others have failed.
var ErrNotBegun = errors.New("max_failed_updates is reached")

// canary holds config updates back until earlier ones have proved healthy.
type canary struct {
	changed *sync.Cond
	reconcile.Canary
	firstFailure string
}

// LimitFailedUpdates sets max_failed_updates. It must precede all procedures.
func (c *Cluster) LimitFailedUpdates(limit int) {
	c.canary = &canary{changed: sync.NewCond(&sync.Mutex{}), Limit: limit}
}

// enter waits for a turn.
func (c *canary) enter(ctx context.Context) error {
	c.changed.L.Lock()
	defer c.changed.L.Unlock()
	defer context.AfterFunc(ctx, func() { c.change(func() {}) })()
	for !c.Admits() {
		switch {
		case c.Halted():
			return fmt.Errorf("%w: see connector %q", ErrNotBegun, c.firstFailure)
		case ctx.Err() != nil:
			return fmt.Errorf("interrupted while waiting for a turn: %w", ctx.Err())
		}
		c.changed.Wait()
	}
	c.Running++
	return nil
}

// leave ends a turn. An update that has not run, such as that of a paused connector, proves nothing.
func (c *canary) leave(name string, ran bool, err error) {
	c.change(func() {
		c.Running--
		if err != nil {
			c.Failed, c.firstFailure = c.Failed+1, cmp.Or(c.firstFailure, name)
		} else if ran {
			c.Healthy++
		}
	})
}

func (c *canary) change(do func()) {
	c.changed.L.Lock()
	defer c.changed.L.Unlock()
	do()
	c.changed.Broadcast()
}

// awaitTurn holds back an update that has a config to write or to prove. The caller must report how it went.
func (c *Connector) awaitTurn(ctx context.Context, u reconcile.Update, limit time.Duration) (report func(ran bool, err error), err error) {
	canary, unjudged := c.cluster.canary, func(bool, error) {}
	if canary == nil {
		return unjudged, nil
	}
	if !u.Config.Renames() && u.PriorProof == reconcile.Proven {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		live, err := c.Cached(limited)
		if err != nil {
			return nil, err
		}
		if write, _ := u.Config.Against(live.Info.Config); len(write.Changed) == 0 { // the update reports a write that cannot be made
			return unjudged, nil
		}
	}
	return func(ran bool, err error) { canary.leave(c.name, ran && u.Wait.Enabled, err) }, canary.enter(ctx)
}
