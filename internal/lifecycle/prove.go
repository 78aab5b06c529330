package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// How long to wait for new task configs when they must change, and when they need not.
const (
	renewalLimit  = 20 * time.Second
	renewalGlance = 500 * time.Millisecond
)

// Scopes of a restart.
var (
	RestartAll    = connect.RestartScope{IncludeTasks: true}
	RestartFailed = connect.RestartScope{IncludeTasks: true, OnlyFailed: true}
)

type taskConfigs map[int]map[string]string

func (t taskConfigs) equal(other taskConfigs) bool {
	return maps.EqualFunc(t, other, maps.Equal)
}

// proveConfig waits for health on a config just written. Connect keeps a
// task's old status for the whole of the new task's start, so a status can
// only be trusted after a restart, which marks the tasks RESTARTING.
func (c *Connector) proveConfig(ctx context.Context, write connectorconfig.Write, g goal) error {
	tasks, err := c.awaitTaskConfigs(ctx, write)
	if err != nil {
		return err
	}
	if arrived := connectorconfig.ArrivedKeys(write.Config, write.Changed, tasks); arrived > 0 && arrived == len(write.Changed) {
		return c.restartAndAwait(ctx, &RestartAll, g)
	}
	if err := c.prove(ctx, tasks, &RestartAll, g); err != nil || len(connectorconfig.StaleKeys(write.Config, write.Changed, tasks)) == 0 {
		return err
	}
	return c.warnIfStale(ctx, write)
}

// awaitTaskConfigs gives the connector time to replace its task configs, which it may rightly not do.
func (c *Connector) awaitTaskConfigs(ctx context.Context, write connectorconfig.Write) (taskConfigs, error) {
	var first taskConfigs
	for start := time.Now(); ; {
		connectors, err := c.cluster.poller.next(ctx)
		if err != nil {
			return nil, err
		}
		failed := shownState(connectors[c.name]) == connect.Failed && time.Since(start) > renewalGlance
		tasks, err := c.client.TaskConfigs(ctx, c.name)
		if first == nil {
			first = tasks
		}
		limit := renewalGlance
		if len(tasks) == 0 || len(connectorconfig.StaleKeys(write.Config, write.Changed, tasks)) > 0 {
			limit = renewalLimit
		}
		renewed := !first.equal(tasks) || connectorconfig.ArrivedKeys(write.Config, write.Changed, tasks) > 0
		if err != nil || renewed || failed || time.Since(start) > limit {
			return tasks, err
		}
	}
}

// prove restarts what scope names, if anything, and waits for health. If the
// task configs were replaced meanwhile, that proved nothing, and it starts over.
func (c *Connector) prove(ctx context.Context, before taskConfigs, scope *connect.RestartScope, g goal) error {
	verdict := c.restartAndAwait(ctx, scope, g)
	if len(before) == 0 || (verdict != nil && !IsUnhealthy(verdict)) {
		return verdict
	}
	tasks, err := c.client.TaskConfigs(ctx, c.name)
	switch {
	case err != nil:
		return err
	case before.equal(tasks), scope != nil && !scope.IncludeTasks:
		return verdict
	}
	return c.restartAndAwait(ctx, &RestartAll, g)
}

func (c *Connector) restartAndAwait(ctx context.Context, scope *connect.RestartScope, g goal) error {
	if scope != nil {
		c.observer.Progress(fmt.Sprintf("Restarting connector %q", c.name))
		if err := c.client.Restart(ctx, c.name, *scope); err != nil {
			return err
		}
		// A worker carries out restarts one by one, on the thread that also
		// answers this read, so its answer means that ours is no longer queued.
		if _, err := c.cluster.poller.next(ctx); err != nil {
			return err
		}
		if _, err := c.client.Connector(ctx, c.name); err != nil {
			return err
		}
		g.restartedAt, c.restarted = time.Now(), true
	}
	return c.await(ctx, g)
}

func (c *Connector) warnIfStale(ctx context.Context, write connectorconfig.Write) error {
	tasks, err := c.client.TaskConfigs(ctx, c.name)
	stale := connectorconfig.StaleKeys(write.Config, write.Changed, tasks)
	if err != nil || len(stale) == 0 {
		return err
	}
	cause := "The connector made new task configs without these keys. Most likely its worker still runs an older version of the plugin: " +
		"compare the workers in the kafka-connect_cluster data source, finish the upgrade, then change restart_triggers."
	if connectorconfig.ArrivedKeys(write.Config, write.Changed, tasks) == 0 {
		cause = "None of the update has reached them. Either the connector's worker still runs an older version of the plugin, " +
			"or it failed to generate task configs or to send them to the leader (check rest.advertised.* and its log). " +
			"Do not stop and resume the connector, which could leave it with no tasks."
	}
	c.observer.Warn("Tasks run on an old config", fmt.Sprintf("Connector %q is running, but its tasks lack the new values of: %s.\n\n%s",
		c.name, Enumerate(stale, ", "), cause))
	return nil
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
	return c.await(ctx, goal{state: connect.Running, settle: wait.Settle, restartedAt: time.Now()})
}
