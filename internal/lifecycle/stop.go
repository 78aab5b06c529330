package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// temporaryStop is a connector stopped for the sake of its offsets.
type temporaryStop struct {
	*Connector
	before connect.Connector
	// earlier is the state to go back to.
	earlier connect.State
	// sent is set once the stop may have been stored.
	sent bool
}

// stopTemporarily waits for the tasks to exit. The caller must restore the connector, after an error too.
func (c *Connector) stopTemporarily(ctx context.Context, live connect.Connector) (*temporaryStop, error) {
	s := &temporaryStop{Connector: c, before: live, earlier: connect.Stopped} // nothing to restore yet
	assigned := func() bool { return c.asked != "" || reconcile.OwnStatus(s.before).State != connect.Unassigned }
	if !assigned() { // until a worker has it, nothing shows which state to go back to
		err := c.poll(ctx, "to be assigned to a worker", func(connectors reconcile.Snapshot) (bool, string) {
			s.before = connectors[c.name]
			return assigned(), "it is UNASSIGNED"
		})
		if err != nil {
			return s, err
		}
	}
	if ctx.Err() != nil {
		return s, c.client.Ended(ctx)
	}
	s.earlier, s.sent = reconcile.RunStateOf(s.before, c.asked).Likely, true
	// A stop that is abandoned in flight could land after the resume that undoes it.
	longer, cancel := cleanupContext(ctx)
	defer cancel()
	if err := c.ask(longer, connect.Stopped); err != nil {
		return s, err
	}
	return s, c.prove(ctx, reconcile.GoalFor(connect.Stopped, reconcile.Wait{}, s.before), nil)
}

// restore asks for the earlier state again, even if ctx has ended.
func (s *temporaryStop) restore(ctx context.Context) error {
	if s.earlier == connect.Stopped {
		return nil
	}
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	if err := s.ask(ctx, s.earlier); err != nil && !errors.Is(err, connect.ErrNotFound) {
		return fmt.Errorf("connector %q may be left stopped, because setting it back to %s failed: %w. "+
			"Set its state before you apply again, or it will stay stopped", s.name, strings.ToLower(string(s.earlier)), err)
	}
	return nil
}
