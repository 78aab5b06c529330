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
