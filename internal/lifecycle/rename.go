package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// renaming hands a connector's work over to a successor, and deletes it only once that is proven.
type renaming struct {
	*Connector
	old     *Connector
	update  reconcile.Update
	outcome reconcile.Outcome
	// state is the successor's.
	state connect.State

	// What there is to undo.
	unlockOld      func()
	stopped        *temporaryStop
	exists, proven bool
}

func (r *renaming) release() {
	if r.unlockOld != nil {
		r.unlockOld()
	}
}

func (r *renaming) run(ctx context.Context) (err error) {
	if r.unlockOld, err = r.old.lock(ctx); err != nil {
		return err
	}
	live, err := r.old.Current(ctx)
	if err != nil {
		return err
	}
	r.learnChange(*r.update.Config, live.Info.Config)
	r.learnSecrets(ctx, live.Info.Config)
	successor, err := r.successor(live)
	if err != nil {
		return err
	}
	left, err := r.claim(ctx, live, successor)
	if err != nil {
		return err
	}
	if r.update.State == "" && r.state == connect.Stopped {
		if left.Info == nil {
			return fmt.Errorf(`connector %q is stopped, perhaps by a rename that did not finish. Set state to "running", or to "stopped" if that is meant`, r.old.name)
		}
		r.state = connect.Running // the stop is that of the run which has left the successor
	}
	if r.stopped, err = r.old.stopTemporarily(ctx, live); err != nil {
		return err
	}
	if r.exists = left.Info != nil; r.exists {
		r.stopped.earlier = r.state // the run that was killed has stopped it
	}
	if err := r.start(ctx, successor, left); err != nil {
		return err
	}
	r.proven, r.outcome.Masking = true, r.readMasking(ctx, successor, successor.Merged())

	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	if err := r.client.DeleteConnector(ctx, r.old.name); err != nil {
		return fmt.Errorf("connector %q has taken over, but deleting %q failed: %w. It is stopped; apply again to finish", r.name, r.old.name, err)
	}
	r.old.asked, r.old.deletedAt = "", time.Now()
	r.outcome.Config, r.outcome.Written, r.outcome.State, r.outcome.Restart, r.outcome.Event = true, true, true, true, reconcile.Passed
	return nil
}

// successor declares the new connector, with the held and ignored values of the old one.
func (r *renaming) successor(live connect.Connector) (connectorconfig.Declaration, error) {
	change := r.update.Config
	write, err := change.Against(live.Info.Config)
	if err == nil && r.update.PlannedSecrets != nil {
		err = change.CheckSecrets(write, r.update.PlannedSecrets)
	}
	r.state = cmp.Or(r.update.State, reconcile.RunStateOf(live, r.old.asked).Likely)
	return connectorconfig.Declaration{Name: r.name, Plain: write.Config, Sensitive: change.Next.Sensitive}, err
}

// claim makes sure that the new name is free, or else returns the successor that a killed run has left.
func (r *renaming) claim(ctx context.Context, old connect.Connector, successor connectorconfig.Declaration) (left connect.Connector, err error) {
	if err := r.client.Require(ctx, connect.FeatureInitialState); err != nil {
		return left, err
	}
	if exists, err := r.client.Exists(ctx, r.name); err != nil || !exists {
		return left, err
	}
	if left, err = r.Current(ctx); err == nil && (reconcile.OwnStatus(old).State != connect.Stopped || !successor.Matches(successor.Merged(), left.Info.Config)) {
		err = fmt.Errorf("another connector has the name %q, and both were left as they are. Choose another name, or delete that one if a killed apply has left it", r.name)
	}
	return left, err
}

// start takes the successor from wherever it is to its goal.
func (r *renaming) start(ctx context.Context, successor connectorconfig.Declaration, left connect.Connector) (err error) {
	goal := reconcile.Goal{State: r.state, Wait: r.update.Wait, Before: left}
	if own := reconcile.OwnStatus(left).State; own == connect.Stopped || own == connect.Unassigned {
		if goal.Before.Info, err = r.inherit(ctx, successor, left.Info); err == nil {
			err = r.markFlow(ctx, goal, goal.Before.Info)
		}
	} else if r.state == connect.Running {
		goal.Restart = &reconcile.RestartFailed
	}
	if err == nil {
		r.outcome.Type, err = goal.Before.Info.Type, r.ask(ctx, r.state)
	}
	if err != nil || !goal.Wait.Enabled {
		return err
	}
	if r.state != connect.Running {
		r.warnUnverified(r.state)
	}
	return r.prove(ctx, goal, nil)
}

// inherit stores the successor, stopped, with the offsets of the old connector and no others:
// those under its name are from an attempt that failed, or from an earlier life.
func (r *renaming) inherit(ctx context.Context, successor connectorconfig.Declaration, info *connect.Info) (*connect.Info, error) {
	offsets, err := r.client.Offsets(ctx, r.old.name)
	if err == nil && len(offsets) == 0 {
		err = fmt.Errorf("no offsets are stored under the name %q. Remove offsets_from to start without them", r.old.name)
	}
	if err == nil && info == nil {
		info, err = r.store(ctx, successor, connect.Stopped)
		r.exists = info != nil || errors.Is(err, connect.ErrOutcomeUnknown)
	}
	if err == nil {
		err = r.prove(ctx, reconcile.Goal{State: connect.Stopped}, nil)
	}
	if err != nil {
		return nil, err
	}
	stored, err := r.client.Offsets(ctx, r.name)
	if err != nil {
		return nil, err
	}
	oldType := r.stopped.before.Info.Type
	surplus := reconcile.MoveTo(oldType, stored).Seed(offsets).Undo(nil)
	move := reconcile.MoveTo(oldType, append(surplus, offsets...)).Unstored(stored)
	if err := move.Check(info.Type, stored); err != nil || move.IsEmpty() {
		return info, err
	}
	return info, r.writeOffsets(ctx, move, stored)
}

// undo removes the successor and lets the old connector carry on, even after an interrupt.
func (r *renaming) undo(ctx context.Context, limit time.Duration, failure error) error {
	if r.stopped == nil || !r.stopped.sent || r.proven {
		return failure
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var err error
	if r.exists {
		err = r.withdraw(ctx)
	}
	if err != nil { // two at once would emit everything twice
		return withSequel(failure, "Connector %q is left stopped, because %s. Apply again, or delete that one and resume this.", r.old.name, err)
	}
	goal := reconcile.GoalFor(r.stopped.earlier, r.update.Wait, r.stopped.before)
	goal.Wait.MinTasks, goal.Wait.Progress = r.update.PriorMinTasks, false
	if err = r.stopped.restore(ctx); err == nil && goal.Wait.Enabled && ctx.Err() == nil {
		err = r.old.prove(ctx, goal, nil)
	}
	r.outcome.RolledBack, r.outcome.Event = true, reconcile.Passed
	switch {
	case ctx.Err() != nil && err == nil:
		r.outcome.Event = reconcile.Undecided
		return withSequel(failure, "The rename was taken back, and connector %q is set to %s again.", r.old.name, strings.ToLower(string(goal.State)))
	case err != nil:
		r.outcome.Event = reconcile.Failed
		return withSequel(failure, "The rename was taken back, but connector %q is not healthy either:\n%s", r.old.name, err)
	case goal.State != connect.Running:
		return withSequel(failure, "The rename was taken back, and connector %q is %s as before.", r.old.name, strings.ToLower(string(goal.State)))
	}
	return withSequel(failure, "The rename was taken back, and connector %q runs again from its own offsets. It repeats any record that its successor has handled.", r.old.name)
}

// withdraw deletes the successor once its tasks have exited, or have had their time to.
func (r *renaming) withdraw(ctx context.Context) error {
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime/2)
	defer cancel()
	if live, err := r.Current(stopping); err == nil {
		_, _ = r.stopTemporarily(stopping, live) // deleting it stops it too, only unseen
	}
	return r.removeAnyway(ctx)
}
