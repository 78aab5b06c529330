package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Delete removes the connector, and its offsets if asked to. What is already gone is a success.
func (c *Connector) Delete(ctx context.Context, resetOffsets bool) error {
	unlock, err := c.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if resetOffsets {
		if err := c.resetBeforeDelete(ctx); err != nil {
			return err
		}
	}
	if err := c.client.DeleteConnector(ctx, c.name); err != nil {
		return err
	}
	c.asked, c.deletedAt = "", time.Now()
	return nil
}

// resetBeforeDelete leaves the connector stopped, so that it reads nothing again.
func (c *Connector) resetBeforeDelete(ctx context.Context) error {
	moved, stopped, err := c.stopAndMove(ctx, reconcile.OffsetMove{Reset: true})
	switch {
	case errors.Is(err, connect.ErrNotFound):
		c.observer.Warn("Offsets were not reset", fmt.Sprintf("Connector %q was already gone, and Connect cannot reach the offsets of a deleted connector. "+
			"A new connector of that name will resume from them.", c.name))
		return nil
	case errors.Is(err, reconcile.ErrSharedGroup):
		c.observer.Warn("Offsets were not reset", fmt.Sprintf("Connector %q is deleted and its consumer group is kept: %s.", c.name, err))
		return nil
	case moved == nil && stopped != nil:
		return errors.Join(err, stopped.restore(ctx))
	}
	return err
}

// CheckReset returns what would keep Delete from resetting the offsets. It does not read them.
func (c *Connector) CheckReset(ctx context.Context) error {
	reset := reconcile.OffsetMove{Reset: true}
	live, err := c.Cached(ctx)
	if err != nil {
		return err
	}
	s := reconcile.Survey{Live: live}
	if err = c.surveySink(ctx, &s, reset); err == nil {
		_, err = s.Resolve(reset)
	}
	return err
}
