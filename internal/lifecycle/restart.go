package lifecycle

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// restart sends a restart, and returns what tells when it is over.
func (c *Connector) restart(ctx context.Context, restart reconcile.Restart) (*reconcile.RestartWatch, error) {
	before, err := c.cluster.poller.latest(ctx)
	if err == nil {
		err = c.sendRestart(ctx, restart)
	}
	if err != nil {
		return nil, err
	}
	watch := reconcile.NewRestartWatch(c.name, before, time.Now())
	after, err := c.cluster.poller.next(ctx)
	if watch.Observe(after, time.Now()); err == nil && !watch.HasShown() {
		err = c.awaitHerder(ctx)
	}
	watch.QueueBehind(c.cluster.queuedRestarts, time.Now())
	c.restarted = err == nil
	return watch, err
}

func (c *Connector) sendRestart(ctx context.Context, restart reconcile.Restart) error {
	if restart.Task == nil {
		c.observer.Progress(fmt.Sprintf("Restarting connector %q", c.name))
		return c.client.Restart(ctx, c.name, restart.Scope)
	}
	c.observer.Progress(fmt.Sprintf("Restarting task %d of connector %q", *restart.Task, c.name))
	return c.client.RestartTask(ctx, c.name, *restart.Task)
}

// awaitHerder returns once the worker in use has carried out the restarts that it knows of.
// One thread takes turns at those and at this read, so it does them between two reads.
func (c *Connector) awaitHerder(ctx context.Context) error {
	for range 2 {
		if _, err := c.client.Connector(ctx, c.name); err != nil {
			return err
		}
	}
	return nil
}

// queuedRestarts lists the restarts that another may have to wait for. A lone worker is asked instead.
func (c *Cluster) queuedRestarts() (names []string) {
	if !c.client.HasSeveralWorkers() {
		return nil
	}
	for key := range c.restarting.Range {
		name, _ := key.(string)
		names = append(names, name)
	}
	return names
}

// AutoRestart restarts what has failed, if anything still has, and returns the cause.
// It only ever warns, so that it blocks nothing else.
func (c *Connector) AutoRestart(ctx context.Context, d reconcile.Declaration, attempt int64) (cause string, restarted bool) {
	const summary = "Automatic restart did not help"
	live, err := c.Current(ctx)
	if err != nil {
		c.observer.Warn(summary, err.Error())
	}
	if err != nil || !reconcile.HasFailure(live) || reconcile.RunStateOf(live, "").Likely != connect.Running {
		return "", false
	}
	failure := c.Describe(ctx, live)
	if _, err = c.Update(ctx, reconcile.Update{Restart: &reconcile.RestartFailed, Wait: d.Wait}); err != nil {
		c.observer.Warn(summary, fmt.Sprintf("After attempt %d of %d:\n%s", attempt, d.AutoRestart.MaxAttempts, err))
	} else {
		c.observer.Warn("Connector was restarted", fmt.Sprintf("auto_restart made attempt %d of %d, because:\n%s", attempt, d.AutoRestart.MaxAttempts, failure.Failures()))
	}
	return failure.Cause(), true
}
