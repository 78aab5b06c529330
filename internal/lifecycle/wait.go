package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

const (
	// absenceCheck is how often a connector that is missing from the list is looked up.
	absenceCheck = 5 * time.Second
	// progressEvery is how often a wait that goes on says why.
	progressEvery = 5 * time.Second
)

// Wait says whether to wait for health, and how long it must hold.
type Wait struct {
	Enabled bool
	Settle  time.Duration
}

// UnhealthyError means that a connector has settled in a state other than the one wanted.
type UnhealthyError struct {
	Detail string
	// LostTasks is set when nothing has failed, but the tasks are gone.
	LostTasks bool
}

func (e *UnhealthyError) Error() string { return e.Detail }

// IsUnhealthy reports whether err is a verdict on the connector, not a failure to reach one.
func IsUnhealthy(err error) bool {
	_, ok := errors.AsType[*UnhealthyError](err)
	return ok
}

// goal is what to wait for.
type goal struct {
	state  connect.State
	settle time.Duration
	// restart, if set, follows a restart that must be over first.
	restart *restartWatch
	// secondStart is set once a start that Connect itself spoilt has been repeated.
	secondStart bool
	// needsTasks is set when the connector had tasks before it was resumed.
	needsTasks bool
}

// poll calls done with each new list until it returns true. When it runs out
// of time, its error gives the last reason that done returned.
func (c *Connector) poll(ctx context.Context, purpose string, done func(snapshot) (ok bool, reason string)) error {
	reason := "Connect has not shown its status"
	lastSeen, lastProgress := time.Now(), time.Now()
	for {
		connectors, err := c.cluster.poller.next(ctx)
		if _, listed := connectors[c.name]; listed {
			lastSeen = time.Now()
		} else if err == nil && time.Since(lastSeen) > absenceCheck {
			_, err = c.client.Connector(ctx, c.name)
			lastSeen = time.Now()
		}
		if err != nil {
			return fmt.Errorf("waiting for connector %q %s (%s): %w", c.name, purpose, reason, err)
		}
		var ok bool
		if ok, reason = done(connectors); ok {
			return nil
		}
		if time.Since(lastProgress) > progressEvery {
			c.observer.Progress(fmt.Sprintf("Waiting for connector %q %s: %s", c.name, purpose, reason))
			lastProgress = time.Now()
		}
	}
}

// await waits until the connector has settled, and returns an UnhealthyError
// unless it did so as wanted. FAILED has to settle too, as a start may flap.
func (c *Connector) await(ctx context.Context, g goal) error {
	var live connect.Connector
	w := watch{name: c.name}
	err := c.poll(ctx, "to be "+strings.ToLower(string(g.state)), func(connectors snapshot) (bool, string) {
		live = connectors[c.name]
		reason := Assess(live, g.state).Reason
		if reason == "" {
			reason = fmt.Sprintf("it has not yet been steady for %s", g.settle)
		}
		now := time.Now()
		settled := w.settled(connectors, g.state, g.settle, now)
		if g.restart != nil {
			if g.restart.observe(connectors, now); settled && !g.restart.isOver(now) {
				return false, "its restart may still be waiting for its worker"
			}
		}
		return settled, reason
	})
	switch {
	case err != nil:
		return err
	case g.state == connect.Running && !g.secondStart && startedTooEarly.MatchString(live.Status.Connector.Trace):
		g.secondStart = true
		return c.restartAndAwait(ctx, &RestartFailed, g)
	case HasFailure(live):
		return &UnhealthyError{Detail: c.Describe(ctx, live).Failures()}
	case g.needsTasks && isTaskless(live):
		return &UnhealthyError{LostTasks: true, Detail: fmt.Sprintf("Connector %q had tasks before it was resumed and has none now. Its worker, %s, could not generate "+
			"task configs or send them to the leader; that worker's log says why.", c.name, live.Status.Connector.WorkerID)}
	}
	return nil
}
