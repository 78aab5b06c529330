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
	// ViaStop stops the connector first, and asks for Want last.
	ViaStop bool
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
		if err := u.check(s.Write, live); err != nil {
			return s, err
		}
	}
	if s.Want != connect.Stopped && s.Was != connect.Stopped {
		s.Restart = u.Restart
	}

	goal := GoalFor(s.Want, u.Wait, live)
	switch {
	case !u.Wait.Enabled, s.Want == s.Was && !u.Verify && (s.Want != connect.Running || (!s.Writes() && s.Restart == nil)):
		return s, nil
	case u.ViaStop && s.Was != connect.Stopped && s.Want != connect.Stopped:
		s.ViaStop, s.Ask, s.Restart = true, true, nil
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

func (u Update) check(write connectorconfig.Write, live connect.Connector) error {
	if u.Wait.Enabled && (len(write.Changed) > 0 || u.Verify) && (Declaration{State: u.State}).mayBeLeftStopped(live) {
		return fmt.Errorf(`connector %q is stopped, perhaps by an update that did not finish, since one stops a connector that emits everything anew at each start. `+
			`Set state to "running", or to "stopped" if that is meant`, live.Info.Name)
	}
	if u.PlannedSecrets == nil {
		return nil
	}
	return u.Config.CheckSecrets(write, u.PlannedSecrets)
}

// StartsTwice reports whether the proof might start tasks a second time that would then emit all their data again.
// tasks are the stored task configs, which a pause may have kept from changing.
func (s Steps) StartsTwice(tasks map[int]map[string]string) bool {
	if s.Goal == nil || s.Want != connect.Running || s.Was == connect.Stopped || !connectorconfig.EmitsAnew(s.Write.Config) {
		return false
	}
	return s.Writes() || s.Was == connect.Paused && len(connectorconfig.AllStaleKeys(s.Write.Config, tasks)) > 0
}
