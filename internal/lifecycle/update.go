package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Update is a change to a connector that exists. Each part is optional.
type Update struct {
	Config *connectorconfig.Change
	// State, if empty, leaves the run state as it is.
	State   connect.State
	Restart *connect.RestartScope
	// Verify waits for health even if nothing has to be written.
	Verify bool
	// NeedsTasks makes a connector without tasks unhealthy.
	NeedsTasks bool
	Wait       Wait
}

// Outcome says which parts of an update now hold. It is valid after an error too.
type Outcome struct {
	Type                   string
	Config, State, Restart bool
	// Written is set when Config took a write.
	Written bool
	// Restarted is set when the proof got as far as its restart, after which statuses can be trusted.
	Restarted bool
	// Unproven is set when Connect accepted something, and the wait for health then failed.
	Unproven bool
}

// Update sends what differs, in an order that never lets a connector that is to rest run on the new config.
func (c *Connector) Update(ctx context.Context, u Update) (Outcome, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()

	r := &rollout{Connector: c, update: u}
	if err := r.prepare(ctx); err != nil {
		return r.outcome, err
	}
	if err := r.send(ctx); err != nil {
		r.outcome.Unproven = r.outcome.Written && r.want == connect.Running
		return r.outcome, err
	}
	err = r.verify(ctx)
	r.outcome.Unproven, r.outcome.Restarted = err != nil && r.want == connect.Running, c.restarted
	return r.outcome, err
}

// rollout is an update in progress.
type rollout struct {
	*Connector
	update  Update
	outcome Outcome

	before      connect.Connector
	tasksBefore taskConfigs
	was, want   connect.State
	write       connectorconfig.Write
}

func (r *rollout) prepare(ctx context.Context) (err error) {
	change := r.update.Config
	if change != nil {
		r.redactor.AddDeclaration(change.Prior)
		r.redactor.AddDeclaration(change.Next)
	}
	if r.before, err = r.Current(ctx); err != nil {
		return err
	}
	r.outcome.Type = r.before.Info.Type
	r.was = r.runState(r.before)
	r.want = cmp.Or(r.update.State, r.was)
	if r.want == connect.Stopped && r.was != connect.Stopped {
		if err := r.client.Require(ctx, connect.FeatureStop); err != nil {
			return err
		}
	}
	if change != nil {
		if r.write, err = change.Against(r.before.Info.Config); err != nil {
			return err
		}
	}
	r.outcome.Config = !r.writes()
	if r.update.Wait.Enabled && r.want == connect.Running && !r.writes() && (r.was == connect.Paused || r.update.Restart != nil) {
		r.tasksBefore, err = r.client.TaskConfigs(ctx, r.name)
	}
	return err
}

func (r *rollout) writes() bool { return len(r.write.Changed) > 0 }

// moves reports whether the state must be asked for. FAILED and UNASSIGNED may hide any target.
func (r *rollout) moves() bool {
	shown := shownState(r.before)
	return r.want != r.was || (r.update.State != "" && (shown == connect.Unassigned || (shown == connect.Failed && r.update.Verify)))
}

func (r *rollout) send(ctx context.Context) error {
	steps := []func(context.Context) error{r.sendState, r.sendConfig}
	if r.want == connect.Running {
		steps = []func(context.Context) error{r.sendConfig, r.sendState}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	// With a wait, the restart of a running connector is part of the proof.
	if restart := r.update.Restart; restart != nil && r.want != connect.Stopped && r.was != connect.Stopped {
		if r.update.Wait.Enabled && r.want == connect.Running {
			return nil
		}
		if err := r.client.Restart(ctx, r.name, *restart); err != nil {
			return err
		}
	}
	r.outcome.Restart = true
	return nil
}

func (r *rollout) sendState(ctx context.Context) error {
	if r.moves() {
		if err := r.ask(ctx, r.want); err != nil {
			return err
		}
	}
	r.outcome.State = true
	return nil
}

func (r *rollout) sendConfig(ctx context.Context) error {
	if !r.writes() {
		return nil
	}
	info, err := r.client.UpdateConnector(ctx, configWrite(r.update.Config.Next, r.write.Config))
	if info != nil {
		r.outcome.Written, r.outcome.Config, r.outcome.Type = true, true, cmp.Or(info.Type, r.outcome.Type)
	}
	return r.explainWrite(ctx, r.write.Config, err)
}

func (r *rollout) verify(ctx context.Context) error {
	if !r.update.Wait.Enabled {
		return nil
	}
	if r.want == connect.Running {
		return r.verifyRunning(ctx)
	}
	if r.outcome.Written {
		r.observer.Warn("Config is unverified", fmt.Sprintf("Connector %q is %s, so its new config is stored but has not run. "+
			"A fault in it will show when the connector is resumed.", r.name, strings.ToLower(string(r.want))))
	}
	if r.moves() || r.update.Verify {
		return r.awaitState(ctx, goal{state: r.want}, r.before)
	}
	return nil
}

func (r *rollout) verifyRunning(ctx context.Context) (err error) {
	g := goal{state: connect.Running, settle: r.update.Wait.Settle, needsTasks: r.update.NeedsTasks}
	if r.was != connect.Running && len(r.before.Info.Tasks) > 0 {
		g.needsTasks = true
	}
	restart := r.update.Restart
	switch {
	case r.was == connect.Stopped: // a stop has cleared every status
		err = r.await(ctx, g)
	case r.outcome.Written:
		err = r.proveConfig(ctx, r.write, g)
	case restart == nil && r.was == connect.Paused && HasFailure(r.before):
		err = r.prove(ctx, r.tasksBefore, &RestartFailed, g)
	case restart != nil || r.was == connect.Paused:
		err = r.prove(ctx, r.tasksBefore, restart, g)
	case r.update.Verify:
		err = r.await(ctx, g)
	}
	r.outcome.Restart = r.outcome.Restart || err == nil || IsUnhealthy(err)
	return err
}
