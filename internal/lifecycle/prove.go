package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// startedTooEarly is the trace of a worker that a rebalance gave a new connector before it had read its config.
var startedTooEarly = regexp.MustCompile(`^java\.lang\.NullPointerException.*\n\s+at org\.apache\.kafka\.connect\.runtime\.Worker\.startConnector\(`)

// UnhealthyError means that a connector has settled in a state other than the one wanted.
type UnhealthyError struct {
	Detail string
}

func (e *UnhealthyError) Error() string { return e.Detail }

// IsUnhealthy reports whether err is a verdict on the connector, not a failure to reach one.
func IsUnhealthy(err error) bool {
	_, ok := errors.AsType[*UnhealthyError](err)
	return ok
}

// prove is the one way to wait for a connector. It returns an UnhealthyError if that settles short
// of the goal. tasks, if given, are its task configs from before a resume or a restart.
func (c *Connector) prove(ctx context.Context, goal reconcile.Goal, tasks taskConfigs) (err error) {
	watch := &reconcile.Watch{Name: c.name, Goal: goal}
	if w := goal.Write; w != nil {
		if tasks, err = c.awaitTaskConfigs(ctx, watch); err != nil {
			return err
		}
		if c.fresh {
			goal.Restart = nil
		}
		if arrived := connectorconfig.ArrivedKeys(w.Config, w.Changed, tasks); arrived > 0 && arrived == len(w.Changed) {
			tasks = nil // they will not change again
		}
	}
	verdict := c.settle(ctx, goal, watch)
	if len(tasks) == 0 || (verdict != nil && !IsUnhealthy(verdict)) {
		return verdict
	}
	latest, err := c.client.TaskConfigs(ctx, c.name)
	if err != nil {
		return err
	}
	// Task configs that were replaced meanwhile have started the tasks again, unseen.
	if !tasks.equal(latest) && (goal.Restart == nil || goal.Restart.Scope.IncludeTasks) {
		goal.Restart = &reconcile.RestartAll
		verdict = c.settle(ctx, goal, watch)
	}
	if goal.Write == nil {
		return verdict
	}
	if c.outdated = c.outdatedKeys(ctx, *goal.Write, latest); verdict != nil {
		return verdict
	}
	return c.judgeTaskConfigs(*goal.Write, latest)
}

// settle sends the goal's restart, if it has one, and waits for a verdict.
func (c *Connector) settle(ctx context.Context, goal reconcile.Goal, watch *reconcile.Watch) error {
	live, verdict, err := c.follow(ctx, goal, watch)
	if err == nil && goal.State == connect.Running && startedTooEarly.MatchString(live.Status.Connector.Trace) {
		goal.Restart = &reconcile.RestartFailed
		live, verdict, err = c.follow(ctx, goal, watch)
	}
	switch {
	case err != nil, verdict.Condition == reconcile.Healthy:
		return err
	case goal.State == connect.Paused:
		c.observer.Warn("Pause is unverified", fmt.Sprintf("%s\n\nConnect has stored the pause, but what has failed stays FAILED "+
			`and cannot show it. Use state = "stopped" to clear the failure too.`, c.Describe(ctx, live).Failures()))
		return nil
	case reconcile.HasFailure(live):
		return &UnhealthyError{c.Describe(ctx, live).Failures()}
	}
	return &UnhealthyError{reconcile.MissingTasks(live, goal.Wait)}
}

func (c *Connector) follow(ctx context.Context, goal reconcile.Goal, watch *reconcile.Watch) (live connect.Connector, verdict reconcile.Verdict, err error) {
	if goal.Restart != nil {
		err = c.restart(ctx, *goal.Restart)
		c.fresh, c.flow, *watch = err == nil, nil, reconcile.Watch{Name: c.name, Goal: goal} // what came before counts no more
	}
	if err == nil && goal.Restart != nil && goal.AwaitsRecords() {
		// The connector is marked before its tasks stop, and they commit as they do.
		err = c.poll(ctx, "to stop its old tasks", func(connectors reconcile.Snapshot) (bool, string) {
			return reconcile.OwnStatus(connectors[c.name]).State != connect.Restarting, "it is RESTARTING"
		})
	}
	if err == nil && c.flow == nil {
		err = c.markFlow(ctx, goal, goal.Before.Info)
	}
	if err != nil {
		return live, verdict, err
	}
	err = c.poll(ctx, "to be "+strings.ToLower(string(goal.State)), func(connectors reconcile.Snapshot) (bool, string) {
		live, verdict = connectors[c.name], watch.Step(connectors, time.Now())
		if verdict.Condition == reconcile.Healthy && c.flow != nil {
			verdict = c.flow.step(ctx, live)
		}
		return verdict.Condition != reconcile.Pending, verdict.Reason
	})
	return live, verdict, c.explainTimeout(ctx, err, watch)
}

// explainTimeout adds what the watch has seen to the error of a wait that ran out of time.
func (c *Connector) explainTimeout(ctx context.Context, err error, watch *reconcile.Watch) error {
	switch {
	case !errors.Is(err, context.DeadlineExceeded):
		return err
	case watch.Goal.State == connect.Paused:
		return fmt.Errorf(`%w. A task that hangs cannot pause: change restart_triggers to replace it, or use state = "stopped". %s`, err, deadWorkerHint)
	case watch.Goal.State == connect.Running && watch.LastFailure.Info != nil:
		ctx, cancel := cleanupContext(ctx)
		defer cancel()
		return fmt.Errorf("%s\n\nThat was the last failure seen while %w", c.Describe(ctx, watch.LastFailure).Failures(), err)
	}
	return err
}
