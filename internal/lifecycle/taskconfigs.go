package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	// renewalLimit covers a follower's queue, which publishes one connector's task configs for each rebalance.
	renewalLimit = 20 * time.Second
	// renewalGlance covers the restart of the connector, when its task configs need not change.
	renewalGlance = 500 * time.Millisecond
)

type taskConfigs map[int]map[string]string

func (t taskConfigs) equal(other taskConfigs) bool {
	return maps.EqualFunc(t, other, maps.Equal)
}

// awaitTaskConfigs gives the connector time to replace its task configs, which it may rightly not do.
func (c *Connector) awaitTaskConfigs(ctx context.Context, write connectorconfig.Write) (taskConfigs, error) {
	var first taskConfigs
	for start := time.Now(); ; {
		connectors, err := c.cluster.poller.next(ctx)
		if err != nil {
			return nil, err
		}
		failed := reconcile.OwnStatus(connectors[c.name]).State == connect.Failed && time.Since(start) > renewalGlance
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

func (c *Connector) warnIfStale(write connectorconfig.Write, tasks taskConfigs) {
	stale := connectorconfig.StaleKeys(write.Config, write.Changed, tasks)
	if len(stale) == 0 {
		return
	}
	cause := "The connector made new task configs without these keys. Most likely its worker still runs an older version of the plugin: " +
		"compare the workers in the kafka-connect_cluster data source, finish the upgrade, then change restart_triggers."
	if connectorconfig.ArrivedKeys(write.Config, write.Changed, tasks) == 0 {
		cause = "None of the update has reached them. Either the connector's worker still runs an older version of the plugin, " +
			"or it failed to generate task configs or to send them to the leader (check rest.advertised.* and its log). " +
			"Do not stop and resume the connector, which could leave it with no tasks."
	}
	c.observer.Warn("Tasks run on an old config", fmt.Sprintf("Connector %q is running, but its tasks lack the new values of: %s.\n\n%s",
		c.name, reconcile.Enumerate(stale, ", "), cause))
}
