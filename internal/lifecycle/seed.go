package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// exitTime covers a rebalance and the 5 s that a deleted connector's tasks
// get to commit their last offsets. Nothing shows when they are done.
const exitTime = 9 * time.Second

// createSeeded creates the connector stopped, gives it offsets and only then lets it run.
func (c *Connector) createSeeded(ctx context.Context, n Creation) (info *connect.Info, err error) {
	var donor *temporaryStop
	if n.OffsetsFrom != "" {
		source := c.Other(n.OffsetsFrom)
		unlock, lockErr := source.lock(ctx)
		if lockErr != nil {
			return nil, lockErr
		}
		defer unlock()
		defer func() {
			if err != nil && donor != nil {
				err = errors.Join(err, donor.restore(ctx))
			}
		}()
		if n.Seed, donor, err = source.handOver(ctx, n.Declaration); err != nil {
			return nil, fmt.Errorf("taking offsets from %q: %w", n.OffsetsFrom, withoutWriteOutcome(err))
		}
	}

	if info, err = c.store(ctx, n.Declaration, connect.Stopped); err != nil {
		return info, err
	}
	stored := connect.Connector{Info: info}
	seeded, err := c.seed(ctx, stored, n)
	if err != nil {
		// It has never run, so removing it loses nothing.
		if removeErr := c.removeAnyway(ctx); removeErr != nil {
			return info, errors.Join(err, removeErr)
		}
		return nil, withoutWriteOutcome(err)
	}

	goal := reconcile.Goal{State: n.State, Wait: n.Wait, Before: stored}
	if err = c.markFlow(ctx, goal, info); err == nil && n.State != connect.Stopped {
		err = c.ask(ctx, n.State)
	}
	if err == nil && n.Wait.Enabled {
		err = c.prove(ctx, goal, nil)
	}
	if err != nil && donor != nil && donor.earlier != connect.Stopped {
		err = errors.Join(err, c.unseed(ctx, stored, seeded))
	}
	return info, err
}

// withoutWriteOutcome keeps the outcome of another write from being taken for that of the new connector.
func withoutWriteOutcome(err error) error {
	if errors.Is(err, connect.ErrOutcomeUnknown) || errors.Is(err, connect.ErrAlreadyExists) {
		return errors.New(err.Error())
	}
	return err
}

// seed returns what it has written.
func (c *Connector) seed(ctx context.Context, live connect.Connector, n Creation) (reconcile.OffsetMove, error) {
	move := n.Seed
	if err := c.prove(ctx, reconcile.Goal{State: connect.Stopped}, nil); err != nil {
		return move, err
	}
	stored, err := c.client.Offsets(ctx, c.name)
	if err != nil {
		return move, err
	}
	// A donor's offsets may expire long after its successor has its own.
	if n.OffsetsFrom != "" && len(move.Entries)+len(stored) == 0 {
		return move, fmt.Errorf("no offsets are stored under the name %q. Check offsets_from, or remove it to start without them", n.OffsetsFrom)
	}
	move = move.Seed(stored)
	if err := move.Check(live.Info.Type, stored); err != nil || len(move.Entries) == 0 {
		return move, err
	}
	return move, c.writeOffsets(ctx, move, stored)
}

// unseed takes a failed successor out of the way of its donor, which is about
// to run again. The next attempt then starts from the donor's newer offsets.
func (c *Connector) unseed(ctx context.Context, live connect.Connector, seeded reconcile.OffsetMove) error {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	_, err := c.stopTemporarily(ctx, live)
	if err == nil && len(seeded.Entries) > 0 {
		err = c.writeOffsets(ctx, reconcile.MoveTo(seeded.Type, seeded.Undo(nil)), nil)
	}
	if err != nil {
		return fmt.Errorf("stopping connector %q and taking back its offsets: %w", c.name, err)
	}
	return nil
}

// handOver returns the connector's final offsets. If it still exists, it is left stopped.
func (c *Connector) handOver(ctx context.Context, successor connectorconfig.Declaration) (move reconcile.OffsetMove, stopped *temporaryStop, err error) {
	live, err := c.Current(ctx)
	if errors.Is(err, connect.ErrNotFound) {
		move, err = c.offsetsOfDeleted(ctx, successor)
	} else if err == nil {
		c.learnSecrets(ctx, live.Info.Config)
		if stopped, err = c.stopTemporarily(ctx, live); err == nil {
			move, err = c.offsetsToInherit(ctx, live.Info.Type)
		}
	}
	return move, stopped, err
}

// offsetsOfDeleted reads offsets that outlived their connector, through a stopped one of the same name.
func (c *Connector) offsetsOfDeleted(ctx context.Context, standIn connectorconfig.Declaration) (move reconcile.OffsetMove, err error) {
	if err := c.client.Sleep(ctx, time.Until(c.deletedAt.Add(exitTime))); err != nil {
		return move, err
	}
	standIn.Name = c.name
	info, err := c.store(ctx, standIn, connect.Stopped)
	if info == nil && !errors.Is(err, connect.ErrOutcomeUnknown) {
		return move, err
	}
	if err == nil {
		move, err = c.offsetsToInherit(ctx, info.Type)
	}
	return move, errors.Join(err, c.removeAnyway(ctx))
}

func (c *Connector) offsetsToInherit(ctx context.Context, connectorType string) (reconcile.OffsetMove, error) {
	offsets, err := c.client.Offsets(ctx, c.name)
	return reconcile.MoveTo(connectorType, offsets), err
}

// removeAnyway deletes a connector that this run has created, even if ctx has ended.
func (c *Connector) removeAnyway(ctx context.Context) error {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	if err := c.client.DeleteConnector(ctx, c.name); err != nil {
		return fmt.Errorf("removing connector %q again: %w", c.name, err)
	}
	c.asked = ""
	return nil
}
