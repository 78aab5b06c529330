package lifecycle

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-kafka-connect/internal/connect"
)

// send makes the writes of an update, in an order that never lets a connector that is to rest run on the new config.
func (r *rollout) send(ctx context.Context) (err error) {
	switch {
	case r.ViaStop:
		err = r.sendWhileStopped(ctx)
	case r.Want == connect.Running:
		if err = r.sendConfig(ctx); err == nil {
			err = r.sendState(ctx)
		}
	default:
		if err = r.sendState(ctx); err == nil {
			err = r.sendConfig(ctx)
		}
	}
	if err == nil && r.Restart != nil {
		err = r.sendRestart(ctx, *r.Restart)
	}
	r.outcome.Restart = err == nil && (r.update.Restart == nil || r.Goal == nil || r.Goal.Restart == nil)
	return err
}

func (r *rollout) sendWhileStopped(ctx context.Context) error {
	stopped, err := r.stopTemporarily(ctx, r.before)
	if err == nil {
		err = r.markFlow(ctx, *r.Goal, r.before.Info)
	}
	if err == nil {
		err = r.sendConfig(ctx)
	}
	if err != nil {
		return errors.Join(err, stopped.restore(ctx))
	}
	stopped.earlier, r.outdated = r.Want, nil
	err = stopped.restore(ctx)
	r.outcome.State = err == nil
	return err
}

func (r *rollout) sendState(ctx context.Context) (err error) {
	if r.Ask && r.Was == connect.Stopped && r.Goal != nil {
		err = r.markFlow(ctx, *r.Goal, r.before.Info)
	}
	if r.Ask && err == nil {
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
