package reconcile

import (
	"cmp"
	"fmt"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Steps is what an update has to do, given the live connector.
type Steps struct {
	Was, Want connect.State
	// Ask is set if Want has to be asked for.
	Ask   bool
	Write connectorconfig.Write
	// Restart is sent without a proof. One that has a proof is in Goal.
	Restart *Restart
	// Goal is nil if there is nothing to wait for.
	Goal *Goal
}

// Writes reports whether the config has to be sent.
func (s Steps) Writes() bool { return len(s.Write.Changed) > 0 }

// Steps works out what to send, and what will prove it.
func (u Update) Steps(live connect.Connector, state RunState) (s Steps, err error) {
	s.Was, s.Want = state.Likely, cmp.Or(u.State, state.Likely)
	// A state that may be hidden is asked for again, but a failure alone does not justify that.
	s.Ask = s.Want != s.Was || (u.State != "" && !state.Known && (u.Verify || !state.Excludes(connect.Stopped)))
	if count := len(live.Info.Tasks); u.Restart != nil && u.Restart.Task != nil && *u.Restart.Task >= count {
		return s, fmt.Errorf("connector %q has no task %d: it has %d, numbered from 0", live.Info.Name, *u.Restart.Task, count)
	}
	if u.Config != nil {
		if s.Write, err = u.Config.Against(live.Info.Config); err != nil {
			return s, err
		}
	}
	if s.Want != connect.Stopped && s.Was != connect.Stopped {
		s.Restart = u.Restart
	}

	goal := GoalFor(s.Want, u.Wait, live)
	goal.NeedsTasks = u.NeedsTasks || (goal.NeedsTasks && s.Was != connect.Running)
	switch {
	case !u.Wait.Enabled, s.Want == s.Was && !u.Verify && (s.Want != connect.Running || (!s.Writes() && s.Restart == nil)):
		return s, nil
	case s.Want != connect.Running, s.Was == connect.Stopped: // a stop has cleared every status
	case s.Writes():
		goal.Write, goal.Restart, s.Restart = &s.Write, &RestartAll, nil
	case s.Restart == nil && s.Was == connect.Paused && HasFailure(live):
		goal.Restart = &RestartFailed
	default:
		goal.Restart, s.Restart = s.Restart, nil
	}
	s.Goal = &goal
	return s, nil
}
