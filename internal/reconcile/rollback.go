package reconcile

import (
	"errors"
	"fmt"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// MayRollBack reports whether a failure of the update calls for a rollback, or for the reason why there is none.
func (u Update) MayRollBack(s Steps, outcome Outcome) bool {
	return u.RollsBack && u.Wait.Enabled && outcome.Written && s.Want == connect.Running
}

// Rollback returns the update that takes back these steps, or the reason not to. now is the connector as they have left it.
func (u Update) Rollback(s Steps, before, now connect.Connector) (Update, error) {
	wait := u.Wait
	// The old config need not have records to move, unless that is what it has yet to show.
	wait.MinTasks, wait.Progress = u.PriorMinTasks, wait.Progress && u.PriorProof == OldStatus
	if verdict := Assess(before, s.Was, wait); verdict.Condition != Healthy {
		return Update{}, fmt.Errorf("the old config was not healthy either (%s)", verdict.Reason)
	}
	if !(connectorconfig.Declaration{}).Matches(s.Write.Config, now.Info.Config) {
		return Update{}, errors.New("the stored config is not the one just written, so someone else has changed it since")
	}
	change, err := u.Config.Reverse(s.Write)
	if err != nil {
		return Update{}, err
	}
	back := Update{Config: &change, Verify: true, Wait: wait, OutdatedKeys: u.OutdatedKeys}
	if state := RunStateOf(now, "").Likely; rests(state) {
		back.State = state // someone has asked for that since
	} else if s.Was != connect.Running {
		back.State = s.Was
	}
	// A pause alone would keep the failed tasks, and their configs.
	back.ViaStop = back.State == connect.Paused
	return back, nil
}
