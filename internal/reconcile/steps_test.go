package reconcile

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

func (r *Restart) describe() string {
	if r.Scope.OnlyFailed {
		return "restart failed"
	}
	return "restart"
}

func (s Steps) describe() string {
	var steps []string
	if s.ViaStop {
		steps = append(steps, "stop")
	}
	if s.Writes() {
		steps = append(steps, "write")
	}
	if s.Ask {
		steps = append(steps, "ask")
	}
	if s.Restart != nil {
		steps = append(steps, s.Restart.describe())
	}
	if s.Goal != nil {
		proof := "prove " + string(s.Goal.State)
		if s.Goal.Restart != nil {
			proof += " by " + s.Goal.Restart.describe()
		}
		steps = append(steps, proof)
	}
	return strings.Join(steps, ", ")
}

func TestSteps(t *testing.T) {
	edit := &connectorconfig.Change{Next: config{Plain: keys{"size": "2"}}}
	up, resting, down := showing(running, running), showing(paused, paused), showing(failed)
	for name, test := range map[string]struct {
		live           connect.Connector
		update         Update
		want, unwaited string
	}{
		"nothing":              {up, Update{State: running}, "", ""},
		"only a check":         {up, Update{Verify: true}, "prove RUNNING", ""},
		"a config":             {up, Update{Config: edit}, "write, prove RUNNING by restart", "write"},
		"while stopped":        {up, Update{Config: edit, ViaStop: true}, "stop, write, ask, prove RUNNING", "write"},
		"a restart":            {up, Update{Restart: &RestartAll}, "prove RUNNING by restart", "restart"},
		"both":                 {up, Update{Config: edit, Restart: &RestartAll}, "write, prove RUNNING by restart", "write, restart"},
		"a pause":              {up, Update{State: paused}, "ask, prove PAUSED", "ask"},
		"a stop, no restart":   {up, Update{State: stopped, Restart: &RestartAll}, "ask, prove STOPPED", "ask"},
		"config while paused":  {resting, Update{Config: edit}, "write", "write"},
		"restart while paused": {resting, Update{Restart: &RestartAll}, "restart", "restart"},
		"a resume":             {resting, Update{State: running}, "ask, prove RUNNING", "ask"},
		"of a failed task":     {showing(paused, failed), Update{State: running}, "ask, prove RUNNING by restart failed", "ask"},
		"a stop clears all":    {showing(stopped), Update{Config: edit, State: running, Restart: &RestartAll}, "write, ask, prove RUNNING", "write, ask"},
		"failed":               {down, Update{State: running}, "", ""},
		"may hide a pause":     {down, Update{State: running, Verify: true}, "ask, prove RUNNING", "ask"},
		"unassigned":           {showing(unassigned), Update{State: running}, "ask", "ask"},
	} {
		for waits, want := range map[bool]string{true: test.want, false: test.unwaited} {
			test.update.Wait.Enabled = waits
			steps, err := test.update.Steps(test.live, RunStateOf(test.live, ""))
			expectError(t, name, err, "")
			expect(t, fmt.Sprint(name, ", waiting: ", waits), steps.describe(), want)
		}
	}
	_, err := Update{Restart: &Restart{Task: new(1)}}.Steps(up, RunStateOf(up, ""))
	expectError(t, "a task that is not there", err, "has no task 1")
}

func TestStepsOfAConnectorThatEmitsAnew(t *testing.T) {
	bulk := keys{"connector.class": "Jdbc", "mode": "bulk", "size": "2"}
	old := keys{"connector.class": "Jdbc", "mode": "bulk", "size": "1"}
	for name, test := range map[string]struct {
		live    connect.Connector
		state   connect.State
		tasks   keys
		twice   bool
		refusal string
	}{
		"a write":                    {live: with(showing(running, running), old), twice: true},
		"a plain resume":             {live: with(showing(paused, paused), bulk), state: running, tasks: bulk},
		"a resume after a write":     {live: with(showing(paused, paused), bulk), state: running, tasks: old, twice: true},
		"a write while paused":       {live: with(showing(paused, paused), old)},
		"found stopped":              {live: with(showing(stopped), old), refusal: "perhaps by an update that did not finish"},
		"found stopped, to run":      {live: with(showing(stopped), old), state: running},
		"found stopped, as declared": {live: with(showing(stopped), old), state: stopped},
	} {
		u := Update{Config: &connectorconfig.Change{Next: config{Plain: bulk}}, State: test.state, Wait: Wait{Enabled: true}}
		steps, err := u.Steps(test.live, RunStateOf(test.live, ""))
		expectError(t, name, err, test.refusal)
		steps.Write.Config = bulk
		expect(t, name, steps.StartsTwice(map[int]keys{0: test.tasks}), test.twice)
	}
}
