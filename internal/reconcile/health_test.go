package reconcile

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestAssess(t *testing.T) {
	lingering := showing(running, running, failed)
	lingering.Info.Tasks = lingering.Info.Tasks[:1]
	unreported := showing(running, running, running)
	unreported.Status.Tasks = unreported.Status.Tasks[:1]

	tests := map[string]struct {
		live    connect.Connector
		want    connect.State
		verdict Verdict
	}{
		"not listed":                  {connect.Connector{}, running, Verdict{Pending, "no worker has started it yet"}},
		"running":                     {showing(running, running, running), running, Verdict{Healthy, ""}},
		"no tasks":                    {showing(running), running, Verdict{Broken, "it has 0 tasks"}},
		"no tasks, but paused":        {showing(paused), paused, Verdict{Healthy, ""}},
		"known to idle":               {with(showing(running), keys{"connector.class": "MirrorCheckpoint"}), running, Verdict{Healthy, ""}},
		"a removed task failed":       {lingering, running, Verdict{Healthy, ""}},
		"a new task has no status":    {unreported, running, Verdict{Pending, "task 1 is UNASSIGNED"}},
		"not yet resumed":             {showing(paused, failed), running, Verdict{Pending, "the connector is PAUSED"}},
		"a failure ends the wait":     {showing(running, restarting, failed), running, Verdict{Broken, "task 1 is FAILED"}},
		"failed, old tasks running":   {showing(failed, running), running, Verdict{Broken, "the connector is FAILED"}},
		"paused":                      {showing(paused, paused), paused, Verdict{Healthy, ""}},
		"a pause must reach the rest": {showing(paused, failed, running), paused, Verdict{Pending, "task 1 is RUNNING"}},
		"paused but for a failure":    {showing(paused, failed, paused), paused, Verdict{Broken, "task 0 is FAILED"}},
		"stopped":                     {showing(stopped), stopped, Verdict{Healthy, ""}},
		"a stop clears a failure":     {showing(failed), stopped, Verdict{Pending, "the connector is FAILED"}},
		"stopped with a task left":    {showing(stopped, failed), stopped, Verdict{Pending, "task 0 is FAILED"}},
	}
	for name, test := range tests {
		if got := Assess(test.live, test.want, Wait{}); got != test.verdict {
			t.Errorf("%s: got %+v, want %+v", name, got, test.verdict)
		}
	}
}

func TestTasksFollowTheStoredList(t *testing.T) {
	live := showing(running, running, failed)
	live.Info.Tasks = []connect.TaskID{{Task: 2}, {Task: 0}}
	want := []connect.TaskStatus{live.Status.Tasks[0], {ID: 2, State: unassigned}}
	if got := Tasks(live); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if HasFailure(live) {
		t.Error("the status of a removed task counts as a failure")
	}
}

func TestMinTasks(t *testing.T) {
	for minTasks, want := range []Condition{Healthy, Healthy, Broken} {
		expect(t, fmt.Sprint("one task of ", minTasks), Assess(showing(running, running), running, Wait{MinTasks: &minTasks}).Condition, want)
	}
	expect(t, "allowed to idle", Assess(showing(running), running, Wait{MinTasks: new(0)}).Condition, Healthy)
}
