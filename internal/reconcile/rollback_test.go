package reconcile

import (
	"fmt"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

func TestRollback(t *testing.T) {
	old, next := keys{"name": "a", "size": "1", "held": "x"}, keys{"name": "a", "size": "2", "held": "x"}
	up, down := showing(running, running), showing(running, failed)
	for name, test := range map[string]struct {
		before, now connect.Connector
		state       connect.State
		refusal     string
	}{
		"was healthy":                   {with(up, old), with(down, next), "", ""},
		"was paused":                    {with(showing(paused, paused), old), with(down, next), paused, ""},
		"was stopped":                   {with(showing(stopped), old), with(down, next), stopped, ""},
		"paused meanwhile":              {with(up, old), with(showing(paused, paused), next), paused, ""},
		"stopped meanwhile":             {with(up, old), with(showing(stopped), next), stopped, ""},
		"was paused, stopped meanwhile": {with(showing(paused, paused), old), with(showing(stopped), next), stopped, ""},
		"was failing":                   {with(down, old), with(down, next), "", "not healthy either (task 0 is FAILED)"},
		"had no tasks":                  {with(showing(running), old), with(down, next), "", "not healthy either"},
		"written meanwhile":             {with(up, old), with(down, keys{"name": "a", "size": "2", "held": "y"}), "", "someone else"},
		"a key added meanwhile":         {with(up, old), with(down, keys{"name": "a", "size": "2", "held": "x", "more": ""}), "", "someone else"},
	} {
		change := connectorconfig.Change{Prior: config{Name: "a", Plain: keys{"size": "1"}}, Next: config{Name: "a", Plain: keys{"size": "2"}}, Held: []string{"held"}}
		u := Update{Config: &change, State: running, Wait: Wait{Enabled: true, Progress: true}}
		steps, err := u.Steps(test.before, RunStateOf(test.before, ""))
		expectError(t, name, err, "")
		back, err := u.Rollback(steps, test.before, test.now)
		if expectError(t, name, err, test.refusal); err == nil {
			expect(t, name, back.Config.Next.Merged(), old)
			expect(t, name, []any{back.State, back.ViaStop, back.Wait}, []any{test.state, test.state == paused, Wait{Enabled: true}})
		}
	}
}

func TestMayRollBack(t *testing.T) {
	wait, written := Wait{Enabled: true}, Outcome{Written: true}
	for name, test := range map[string]struct {
		update  Update
		want    connect.State
		outcome Outcome
	}{
		"keep":              {Update{Wait: wait}, running, written},
		"nothing is judged": {Update{RollsBack: true}, running, written},
		"a pause was asked": {Update{RollsBack: true, Wait: wait}, paused, written},
		"not seen stored":   {Update{RollsBack: true, Wait: wait}, running, Outcome{MayBeWritten: true}},
		"yes":               {Update{RollsBack: true, Wait: wait}, running, written},
	} {
		expect(t, name, test.update.MayRollBack(Steps{Want: test.want}, test.outcome), name == "yes")
	}
}

func TestCanary(t *testing.T) {
	for canary, want := range map[Canary]string{
		{Limit: 1}:                                    "admits",
		{Limit: 1, Running: 1}:                        "waits",
		{Limit: 1, Running: 1, Healthy: 1}:            "admits",
		{Limit: 1, Running: 2, Healthy: 1}:            "waits",
		{Limit: 2, Running: 1, Failed: 1}:             "waits",
		{Limit: 2, Failed: 1}:                         "admits",
		{Limit: 2, Running: 1, Healthy: 9, Failed: 2}: "halted",
	} {
		got := map[[2]bool]string{{true, false}: "admits", {false, false}: "waits", {false, true}: "halted"}[[2]bool{canary.Admits(), canary.Halted()}]
		expect(t, fmt.Sprintf("%+v", canary), got, want)
	}
}
