package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	// stopGlance covers the stop of a task that has been given a new config, unless it is a slow one.
	stopGlance = time.Second
)

type taskConfigs map[int]map[string]string

func (t taskConfigs) equal(other taskConfigs) bool {
	return maps.EqualFunc(t, other, maps.Equal)
}

// renewal follows a connector from the write of its config until its tasks have it.
type renewal struct {
	*Connector
	write  connectorconfig.Write
	starts *reconcile.StartWatch

	began, renewedAt time.Time
	first, tasks     taskConfigs
	// reading is the read in flight. It waits out rebalances, and the lists that pass meanwhile must not be missed.
	reading chan taskRead
}

type taskRead struct {
	tasks taskConfigs
	err   error
}

// awaitTaskConfigs gives the connector time to replace its task configs, which it may
// rightly not do. It sets fresh if every task is seen to start anew on them.
// The watch sees each list, so that such a task settles from its start, not from when its config could be read.
func (c *Connector) awaitTaskConfigs(ctx context.Context, watch *reconcile.Watch) (taskConfigs, error) {
	goal := watch.Goal
	r := &renewal{Connector: c, write: *goal.Write, starts: reconcile.NewStartWatch(goal.Before), began: time.Now()}
	c.fresh = false
	r.read(ctx)
	var readErr error
	err := c.poll(ctx, "to give its tasks the new config", func(connectors reconcile.Snapshot) (done bool, reason string) {
		watch.Step(connectors, time.Now())
		done, readErr = r.step(ctx, connectors[c.name])
		return done, "they have not started on it"
	})
	return r.tasks, cmp.Or(err, readErr)
}

func (r *renewal) read(ctx context.Context) {
	reading := make(chan taskRead, 1)
	r.reading = reading
	go func() {
		tasks, err := r.client.TaskConfigs(ctx, r.name)
		reading <- taskRead{tasks, err}
	}()
}

func (r *renewal) step(ctx context.Context, live connect.Connector) (done bool, err error) {
	failed := reconcile.OwnStatus(live).State == connect.Failed && time.Since(r.began) > renewalGlance
	select {
	case read := <-r.reading:
		if read.err != nil {
			return true, read.err
		}
		if !r.take(ctx, read.tasks) {
			if failed || r.isOverdue() {
				return true, nil
			}
			r.starts.Forget()
			r.read(ctx)
		}
	default:
	}
	starts := r.starts.Step(live)
	if r.renewedAt.IsZero() {
		return false, nil
	}
	r.fresh = starts == reconcile.Healthy && reconcile.OwnStatus(live).State == connect.Running
	return failed || r.fresh || (starts != reconcile.Pending && time.Since(r.renewedAt) > stopGlance), nil
}

// take reports whether the task configs are new.
func (r *renewal) take(ctx context.Context, tasks taskConfigs) bool {
	if r.first == nil {
		r.first = tasks
	}
	r.tasks, r.outdated = tasks, r.outdatedKeys(ctx, r.write, tasks)
	if r.first.equal(tasks) && connectorconfig.ArrivedKeys(r.write.Config, r.write.Changed, tasks) == 0 {
		return false
	}
	r.renewedAt = time.Now()
	r.cluster.lastRenewal.Store(new(r.renewedAt))
	return true
}

// isOverdue counts from the last move of the queue, if the task configs are known to be old.
func (r *renewal) isOverdue() bool {
	if len(r.tasks) > 0 && len(r.outdated)+len(connectorconfig.StaleKeys(r.write.Config, r.write.Changed, r.tasks)) == 0 {
		return time.Since(r.began) > renewalGlance
	}
	moved := r.cluster.lastRenewal.Load()
	return time.Since(r.began) > renewalLimit && (moved == nil || time.Since(*moved) > renewalLimit)
}

// outdatedKeys allows for old workers, which keep a task config whose references resolve to what it has.
func (c *Connector) outdatedKeys(ctx context.Context, write connectorconfig.Write, tasks taskConfigs) []string {
	return slices.DeleteFunc(write.Outdated(tasks), func(key string) bool {
		isReference := connectorconfig.HasPlaceholder(write.Before[key]) || connectorconfig.HasPlaceholder(write.Config[key])
		return isReference && errors.Is(c.client.Require(ctx, connect.FeatureRawTaskConfigs), connect.ErrUnsupported)
	})
}

// judgeTaskConfigs fails on old values. A new key that is missing gets a warning, since a plugin may rightly omit it.
func (c *Connector) judgeTaskConfigs(write connectorconfig.Write, tasks taskConfigs) error {
	cause := "Most likely its worker still runs an older version of the plugin: " +
		"compare the workers in the kafka-connect_cluster data source, finish the upgrade, then change restart_triggers."
	if connectorconfig.ArrivedKeys(write.Config, write.Changed, tasks) == 0 {
		cause = "None of the update has reached them. Either the connector's worker still runs an older version of the plugin, " +
			"or it failed to generate task configs or to send them to the leader (check rest.advertised.* and its log). " +
			"Do not stop and resume the connector, which could leave it with no tasks."
	}
	if len(c.outdated) > 0 {
		return &UnhealthyError{fmt.Sprintf("The tasks of connector %q still run on the old values of: %s.\n\n%s", c.name, reconcile.Enumerate(c.outdated, ", "), cause)}
	}
	if missing := write.Omitted(tasks); len(missing) > 0 {
		c.observer.Warn("Tasks lack new keys", fmt.Sprintf("Connector %q is running, but has not given its tasks: %s. Some plugins rightly keep a key to themselves.\n\n%s",
			c.name, reconcile.Enumerate(missing, ", "), cause))
	}
	return nil
}
