package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// readBackLimit covers the lag of a worker that reads the offsets topic.
const readBackLimit = 5 * time.Second

// Moved is an offset write that has been confirmed.
type Moved struct {
	Type string
	// Previous, written back, undoes the move.
	Previous []connect.Offset
	// Unrestored is the state that the connector could not be returned to, if any, and RestoreErr says why.
	Unrestored connect.State
	RestoreErr error
}

// StoredOffsets returns a connector's type and offsets.
func (c *Connector) StoredOffsets(ctx context.Context, feature connect.Feature) (connect.Connector, []connect.Offset, error) {
	if err := c.client.Require(ctx, feature); err != nil {
		return connect.Connector{}, nil, err
	}
	live, err := c.Current(ctx)
	if err != nil {
		return live, nil, err
	}
	stored, err := c.client.Offsets(ctx, c.name)
	return live, stored, err
}

// MoveOffsets stops the connector, writes its offsets and restores its run
// state. After the write is confirmed, nothing is an error: a second try would
// move the offsets twice.
func (c *Connector) MoveOffsets(ctx context.Context, move reconcile.OffsetMove, wait reconcile.Wait) (*Moved, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	moved, stopped, err := c.stopAndMove(ctx, move)
	if stopped == nil {
		return nil, err
	}
	restoreErr := stopped.restore(ctx)
	if moved == nil {
		return nil, errors.Join(err, restoreErr)
	}
	if restoreErr != nil {
		moved.Unrestored, moved.RestoreErr = stopped.earlier, restoreErr
		return moved, nil
	}

	if wait.Enabled && stopped.earlier != connect.Stopped {
		err = c.prove(ctx, reconcile.GoalFor(stopped.earlier, wait, stopped.before), nil)
	}
	if err != nil {
		c.observer.Warn("Offsets moved, but the connector is not seen healthy", err.Error())
	}
	return moved, nil
}

// stopAndMove returns the stop once it has tried to stop the connector, and a Moved once the write is confirmed.
func (c *Connector) stopAndMove(ctx context.Context, move reconcile.OffsetMove) (*Moved, *temporaryStop, error) {
	s, err := c.surveyForRefusal(ctx, move)
	if err == nil {
		_, err = s.Resolve(move)
	}
	if err != nil {
		return nil, nil, err
	}
	stopped, err := c.stopTemporarily(ctx, s.Live)
	if err == nil {
		s.Stored, err = c.client.Offsets(ctx, c.name) // tasks commit as they stop
	}
	if err == nil && move.To != nil {
		c.cluster.surveyBrokers(ctx, &s, move)
		c.cluster.searchTime(ctx, &s, move.To)
	}
	if err == nil {
		move, err = s.Resolve(move)
	}
	if err == nil && move.Reset && s.MayHideOffset() {
		err = c.deleteNullPartition(ctx)
	}
	if err == nil {
		err = c.storeOffsets(ctx, move, s.Stored)
	}
	if err != nil {
		if isRefusal(err) {
			c.learnSecrets(ctx, s.Live.Info.Config)
		}
		return nil, stopped, err
	}
	return &Moved{Type: s.Live.Info.Type, Previous: move.Undo(s.Stored)}, stopped, nil
}

// deleteNullPartition deletes the one offset that a reset skips. A plugin that refuses such a partition has none.
func (c *Connector) deleteNullPartition(ctx context.Context) error {
	err := c.client.AlterOffsets(ctx, c.name, []connect.Offset{{}})
	if isRefusal(err) && !errors.Is(err, connect.ErrOutcomeUnknown) && ctx.Err() == nil {
		return nil
	}
	return err
}

// writeOffsets seeds a stopped connector, or takes its seed back.
func (c *Connector) writeOffsets(ctx context.Context, seed reconcile.OffsetMove, before []connect.Offset) error {
	live, err := c.Cached(ctx)
	if err == nil {
		err = c.cluster.checkSeed(ctx, reconcile.SinkOf(c.name, live.Info.Config), seed)
	}
	if err != nil {
		return err
	}
	return c.storeOffsets(ctx, seed, before)
}

// storeOffsets writes to a stopped connector, and reads back.
func (c *Connector) storeOffsets(ctx context.Context, move reconcile.OffsetMove, before []connect.Offset) error {
	var err error
	if move.Reset {
		err = c.client.ResetOffsets(ctx, c.name)
	} else {
		err = c.client.AlterOffsets(ctx, c.name, move.Offsets())
	}
	if err != nil && !errors.Is(err, connect.ErrOutcomeUnknown) {
		return c.explainRefusedOffsets(ctx, move, before, err)
	}

	stored, readErr := c.readBack(ctx, move)
	switch {
	case readErr == nil && move.IsStored(stored):
		return nil
	case err != nil:
		return fmt.Errorf("%w. Look at the kafka-connect_connector_offsets data source before you apply again", err)
	case readErr != nil:
		c.observer.Warn("Offsets were not read back", fmt.Sprintf("Connect accepted the offsets of %q, but reading them failed: %s", c.name, readErr))
		return nil
	}
	return fmt.Errorf("the offsets were accepted, but are not what is stored now. Something else writes to them, "+
		"such as a consumer in the same group. Stored and wanted:\n%s", move.Differences(stored))
}

func (c *Connector) readBack(ctx context.Context, move reconcile.OffsetMove) ([]connect.Offset, error) {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, cleanupTime/2) // leaves time to resume
	defer cancel()
	for start := time.Now(); ; {
		stored, err := c.client.Offsets(ctx, c.name)
		if err != nil || move.IsStored(stored) || time.Since(start) > readBackLimit {
			return stored, err
		}
		if err := c.client.Sleep(ctx, minPollPause); err != nil {
			return nil, err
		}
	}
}

// explainRefusedOffsets also takes back the partitions that were written before the refusal.
func (c *Connector) explainRefusedOffsets(ctx context.Context, move reconcile.OffsetMove, before []connect.Offset, err error) error {
	if move.Type == connect.TypeSink && !move.Reset && strings.Contains(err.Error(), "Failed to") {
		err = fmt.Errorf("%w. Connect gives no more detail; check that each topic and partition exists", err)
	}
	if len(move.Entries) < 2 || !isRefusal(err) {
		return err
	}
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	stored, undoErr := c.client.Offsets(ctx, c.name)
	if undo := reconcile.MoveTo(move.Type, move.Undo(before)).Unstored(stored); undoErr == nil && !undo.IsEmpty() {
		undoErr = c.client.AlterOffsets(ctx, c.name, undo.Offsets())
	}
	if undoErr != nil {
		return fmt.Errorf("%w\nSome partitions may have been written, and taking that back failed: %w", err, undoErr)
	}
	return err
}
