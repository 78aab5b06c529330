package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Update sends what differs, and proves it.
func (c *Connector) Update(ctx context.Context, u reconcile.Update) (reconcile.Outcome, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return reconcile.Outcome{}, err
	}
	defer unlock()

	r := &rollout{Connector: c, update: u}
	err = r.run(ctx)
	return r.outcome, err
}

// rollout is an update in progress.
type rollout struct {
	*Connector
	reconcile.Steps
	update      reconcile.Update
	outcome     reconcile.Outcome
	before      connect.Connector
	tasksBefore taskConfigs
	// undoes is set for a rollback.
	undoes bool
}

func (r *rollout) run(ctx context.Context) error {
	r.fresh, r.outdated, r.flow = false, r.update.OutdatedKeys, nil
	if err := r.prepare(ctx); err != nil {
		return err
	}
	err := r.send(ctx)
	sent := err == nil
	if sent {
		err = r.verify(ctx)
	}
	if r.outcome.Written {
		r.outcome.Masking = r.readMasking(ctx, r.update.Config.Next, r.Write.Config)
	}
	r.outcome.Event, r.outcome.OutdatedKeys = r.event(sent, err), r.outdated
	if errors.Is(err, connect.ErrForbidden) && r.outcome.Written {
		err = fmt.Errorf("%w.\n\nThe new config is stored, and Connect starts the connector on it, but nothing shows that it works", err)
	}
	return err
}

func (r *rollout) prepare(ctx context.Context) (err error) {
	if r.before, err = r.Current(ctx); err != nil {
		return err
	}
	if change := r.update.Config; change != nil {
		r.learnChange(*change, r.before.Info.Config)
	}
	state := reconcile.RunStateOf(r.before, r.asked)
	if r.Steps, err = r.update.Steps(r.before, state); err != nil {
		return err
	}
	if r.Want == connect.Stopped && r.Was != connect.Stopped {
		if err := r.client.Require(ctx, connect.FeatureStop); err != nil {
			return err
		}
	}
	r.outcome.Type, r.outcome.Config = r.before.Info.Type, !r.Writes()
	if err := r.noteTaskConfigs(ctx); err != nil {
		return err
	}
	if r.ViaStop || r.StartsTwice(r.tasksBefore) {
		r.update.ViaStop, r.tasksBefore = r.client.Require(ctx, connect.FeatureStop) == nil, nil
		r.Steps, err = r.update.Steps(r.before, state)
	}
	return err
}

// noteTaskConfigs reads them if they may be behind the stored config, and so may change during the proof.
func (r *rollout) noteTaskConfigs(ctx context.Context) (err error) {
	if !r.update.Wait.Enabled || r.Want == connect.Stopped {
		r.outdated = nil
	}
	if r.Goal == nil || r.Want != connect.Running {
		return nil
	}
	if stirs := r.Was == connect.Paused || r.Goal.Restart != nil; len(r.outdated) == 0 && (r.Writes() || !stirs) {
		return nil
	}
	r.tasksBefore, err = r.client.TaskConfigs(ctx, r.name)
	r.Goal.Finish(r.outdated, r.tasksBefore)
	if r.Goal.Write == nil {
		r.outdated = nil
	}
	return err
}

func (c *Connector) warnUnverified(state connect.State) {
	c.observer.Warn("Config is unverified", fmt.Sprintf("Connector %q is %s, so its new config is stored but has not run. "+
		"A fault in it will show when the connector is resumed.", c.name, strings.ToLower(string(state))))
}

func (r *rollout) verify(ctx context.Context) error {
	if r.update.Wait.Enabled && r.Want != connect.Running && r.outcome.Written && !r.undoes {
		r.warnUnverified(r.Want)
		// A pause keeps the task configs, so it is for the resume to see them change.
		tasks, err := r.client.TaskConfigs(ctx, r.name)
		if err != nil {
			return err
		}
		r.outdated = r.outdatedKeys(ctx, r.Write.Finishing(r.outdated, tasks), tasks)
	}
	if r.Goal == nil {
		return nil
	}
	err := r.prove(ctx, *r.Goal, r.tasksBefore)
	r.outcome.Restart = r.outcome.Restart || err == nil || IsUnhealthy(err)
	return err
}

// event says what the update has shown about the connector's health.
func (r *rollout) event(sent bool, err error) reconcile.Event {
	switch {
	case err == nil:
		return reconcile.Passed
	case r.outcome.MayBeWritten:
		return reconcile.Undecided
	case !sent && !r.outcome.Written:
		return ""
	case r.Want != connect.Running:
		return reconcile.Undecided
	case len(r.outdated) > 0, r.flow != nil:
		return reconcile.Unverified
	case IsUnhealthy(err), r.fresh:
		return reconcile.Failed
	case r.outcome.Written:
		return reconcile.Unverified
	}
	return reconcile.Undecided
}
