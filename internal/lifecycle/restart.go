package lifecycle

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

// Scopes of a restart.
var (
	RestartAll    = connect.RestartScope{IncludeTasks: true}
	RestartFailed = connect.RestartScope{IncludeTasks: true, OnlyFailed: true}
)

// startedTooEarly is the trace of a worker that a rebalance gave a new connector before it had read its config.
var startedTooEarly = regexp.MustCompile(`^java\.lang\.NullPointerException.*\n\s+at org\.apache\.kafka\.connect\.runtime\.Worker\.startConnector\(`)

// restartAndAwait restarts what scope names, if anything, and waits for the statuses that follow.
func (c *Connector) restartAndAwait(ctx context.Context, scope *connect.RestartScope, g goal) error {
	if scope == nil {
		return c.await(ctx, g)
	}
	c.observer.Progress(fmt.Sprintf("Restarting connector %q", c.name))
	before, err := c.cluster.poller.latest(ctx)
	if err != nil {
		return err
	}
	c.cluster.restarting.Store(c.name, nil)
	defer c.cluster.restarting.Delete(c.name)
	if err := c.client.Restart(ctx, c.name, *scope); err != nil {
		return err
	}
	g.restart = newRestartWatch(c.name, before, time.Now())
	after, err := c.cluster.poller.next(ctx)
	if err != nil {
		return err
	}
	if g.restart.observe(after, time.Now()); !g.restart.hasShown() {
		if err := c.awaitHerder(ctx); err != nil {
			return err
		}
	}
	g.restart.queueBehind(c.cluster.queuedRestarts, time.Now())
	c.restarted = true
	return c.await(ctx, g)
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

// RestartTask restarts one task and waits for the connector's health.
func (c *Connector) RestartTask(ctx context.Context, id int, wait Wait) error {
	unlock, err := c.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	live, err := c.Current(ctx)
	if err != nil {
		return err
	}
	if count := len(live.Info.Tasks); id >= count {
		return fmt.Errorf("connector %q has no task %d: it has %d, numbered from 0", c.name, id, count)
	}
	c.observer.Progress(fmt.Sprintf("Restarting task %d of connector %q", id, c.name))
	if err := c.client.RestartTask(ctx, c.name, id); err != nil || !wait.Enabled || c.runState(live) != connect.Running {
		return err
	}
	return c.await(ctx, goal{state: connect.Running, settle: wait.Settle, restart: newRestartWatch(c.name, snapshot{c.name: live}, time.Now())})
}
