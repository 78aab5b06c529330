package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

// lingerLimit is how long a stop waits for statuses of tasks that the connector no longer had.
const lingerLimit = 10 * time.Second

func (c *Connector) runState(live connect.Connector) connect.State {
	if c.asked != "" {
		return c.asked
	}
	return RunState(live)
}

func (c *Connector) ask(ctx context.Context, state connect.State) error {
	c.observer.Progress(fmt.Sprintf("Setting connector %q to %s", c.name, strings.ToLower(string(state))))
	if err := c.client.SetState(ctx, c.name, state); err != nil {
		return err
	}
	c.asked = state
	return nil
}

// awaitState waits for a state just asked for. Only Running has to settle.
func (c *Connector) awaitState(ctx context.Context, g goal, before connect.Connector) error {
	if g.state == connect.Stopped {
		return c.awaitStopped(ctx, before)
	}
	err := c.await(ctx, g)
	if g.state == connect.Paused && IsUnhealthy(err) {
		c.observer.Warn("Pause is unverified", fmt.Sprintf("%s\n\nConnect has stored the pause, but what has failed stays FAILED "+
			`and cannot show it. Use state = "stopped" to clear the failure too.`, err))
		return nil
	}
	return err
}

// awaitStopped waits until the tasks have exited. Connect says STOPPED before
// that, while a source task can still commit over any offset that is written.
func (c *Connector) awaitStopped(ctx context.Context, before connect.Connector) error {
	start := time.Now()
	return c.poll(ctx, "to stop", func(connectors snapshot) (bool, string) {
		live := connectors[c.name]
		if verdict := Assess(live, connect.Stopped); verdict.Condition != Healthy {
			return false, verdict.Reason
		}
		for _, task := range live.Status.Tasks {
			exited := task.State == connect.Failed || task.State == connect.Unassigned
			if !exited && (task.ID < len(before.Info.Tasks) || time.Since(start) < lingerLimit) {
				return false, fmt.Sprintf("task %d is still %s on worker %s", task.ID, task.State, task.WorkerID)
			}
		}
		return true, ""
	})
}

// halt is a connector stopped for the sake of its offsets.
type halt struct {
	*Connector
	before connect.Connector
	// earlier is the state to go back to.
	earlier connect.State
}

// halt stops the connector and waits for its tasks to exit. The caller must restore it, after an error too.
func (c *Connector) halt(ctx context.Context, live connect.Connector) (*halt, error) {
	h := &halt{Connector: c, before: live, earlier: connect.Stopped} // nothing to restore yet
	if c.asked == "" && shownState(live) == connect.Unassigned {
		// Until a worker has it, nothing shows which state to go back to.
		err := c.poll(ctx, "to be assigned to a worker", func(connectors snapshot) (bool, string) {
			h.before = connectors[c.name]
			return shownState(h.before) != connect.Unassigned, "it is UNASSIGNED"
		})
		if err != nil {
			return h, err
		}
	}
	if ctx.Err() != nil {
		return h, c.client.Ended(ctx)
	}
	h.earlier = c.runState(h.before)
	// A stop that is abandoned in flight could land after the resume that undoes it.
	longer, cancel := outlast(ctx)
	defer cancel()
	if err := c.ask(longer, connect.Stopped); err != nil {
		return h, err
	}
	return h, c.awaitStopped(ctx, h.before)
}

// restore asks for the earlier state again, even if ctx has ended.
func (h *halt) restore(ctx context.Context) error {
	if h.earlier == connect.Stopped {
		return nil
	}
	ctx, cancel := outlast(ctx)
	defer cancel()
	if err := h.ask(ctx, h.earlier); err != nil && !errors.Is(err, connect.ErrNotFound) {
		return fmt.Errorf("connector %q may be left stopped, because setting it back to %s failed: %w. "+
			"Set its state before you apply again, or it will stay stopped", h.name, strings.ToLower(string(h.earlier)), err)
	}
	return nil
}
