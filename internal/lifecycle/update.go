package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Update sends what differs, in an order that never lets a connector that is to rest run on the new config.
func (c *Connector) Update(ctx context.Context, u reconcile.Update) (reconcile.Outcome, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return reconcile.Outcome{}, err
	}
	defer unlock()

	r := &rollout{Connector: c, update: u}
	if err := r.prepare(ctx); err != nil {
		return r.outcome, err
	}
	err = r.send(ctx)
	sent := err == nil
	if sent {
		err = r.verify(ctx)
	}
	r.outcome.Event = r.event(sent, err)
	return r.outcome, err
}

// rollout is an update in progress.
type rollout struct {
	*Connector
	reconcile.Steps
	update      reconcile.Update
	outcome     reconcile.Outcome
	tasksBefore taskConfigs
}

func (r *rollout) prepare(ctx context.Context) error {
	if change := r.update.Config; change != nil {
		r.redactor.AddDeclaration(change.Prior)
		r.redactor.AddDeclaration(change.Next)
	}
	live, err := r.Current(ctx)
	if err != nil {
		return err
	}
	if r.Steps, err = r.update.Steps(live, reconcile.RunStateOf(live, r.asked)); err != nil {
		return err
	}
	if r.Want == connect.Stopped && r.Was != connect.Stopped {
		if err := r.client.Require(ctx, connect.FeatureStop); err != nil {
			return err
		}
	}
	r.outcome.Type, r.outcome.Config = live.Info.Type, !r.Writes()
	if r.Goal != nil && r.Want == connect.Running && !r.Writes() && (r.Was == connect.Paused || r.Goal.Restart != nil) {
		r.tasksBefore, err = r.client.TaskConfigs(ctx, r.name)
	}
	return err
}

func (r *rollout) send(ctx context.Context) (err error) {
	first, second := r.sendState, r.sendConfig
	if r.Want == connect.Running {
		first, second = second, first
	}
	if err = first(ctx); err == nil {
		err = second(ctx)
	}
	if err == nil && r.Restart != nil {
		err = r.sendRestart(ctx, *r.Restart)
	}
	r.outcome.Restart = err == nil && (r.update.Restart == nil || r.Goal == nil || r.Goal.Restart == nil)
	return err
}

func (r *rollout) sendState(ctx context.Context) (err error) {
	if r.Ask {
		err = r.ask(ctx, r.Want)
	}
	r.outcome.State = err == nil
	return err
}

func (r *rollout) sendConfig(ctx context.Context) error {
	if !r.Writes() {
		return nil
	}
	info, err := r.client.UpdateConnector(ctx, configWrite(r.update.Config.Next, r.Write.Config))
	if info != nil {
		r.outcome.Written, r.outcome.Config, r.outcome.Type = true, true, cmp.Or(info.Type, r.outcome.Type)
	}
	r.outcome.MayBeWritten = info == nil && errors.Is(err, connect.ErrOutcomeUnknown)
	return r.explainWrite(ctx, r.Write.Config, err)
}

func (r *rollout) verify(ctx context.Context) error {
	if r.update.Wait.Enabled && r.Want != connect.Running && r.outcome.Written {
		r.observer.Warn("Config is unverified", fmt.Sprintf("Connector %q is %s, so its new config is stored but has not run. "+
			"A fault in it will show when the connector is resumed.", r.name, strings.ToLower(string(r.Want))))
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
	unhealthy, judged := errors.AsType[*UnhealthyError](err)
	switch {
	case err == nil:
		return reconcile.Passed
	case r.outcome.MayBeWritten:
		return reconcile.Undecided
	case r.Want != connect.Running, !sent && !r.outcome.Written:
		return ""
	case judged:
		return unhealthy.event
	case r.restarted:
		return reconcile.Failed
	case r.outcome.Written:
		return reconcile.Unverified
	}
	return reconcile.Undecided
}
