package reconcile

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestSettled(t *testing.T) {
	const settle = 5 * time.Second
	type step struct {
		second  int
		list    Snapshot
		settled bool
	}
	only := func(live connect.Connector) Snapshot { return Snapshot{"a": live} }
	up, down, taskless := showing(running, running), showing(running, failed), showing(running)
	exiting := showing(stopped, running)
	exiting.Info.Tasks = nil
	moved := showing(running, running)
	moved.Status.Tasks[0].WorkerID = "w2"

	tests := map[string]struct {
		want  connect.State
		steps []step
	}{
		"steady":                 {running, []step{{0, only(up), false}, {4, only(up), false}, {5, only(up), true}}},
		"failed for good":        {running, []step{{0, only(up), false}, {4, only(down), false}, {8, only(down), false}, {9, only(down), true}}},
		"flapping":               {running, []step{{0, only(up), false}, {1, only(down), false}, {2, only(up), false}, {6, only(up), false}, {7, only(up), true}}},
		"a task moves":           {running, []step{{0, only(up), false}, {5, only(moved), false}, {10, only(moved), true}}},
		"not listed":             {running, []step{{0, nil, false}, {99, nil, false}, {100, only(up), false}}},
		"still restarting":       {running, []step{{0, only(showing(running, restarting)), false}, {99, only(showing(running, restarting)), false}}},
		"stopped, tasks exiting": {stopped, []step{{0, only(exiting), false}, {9, only(exiting), false}, {10, only(exiting), true}}},
		"stopped at once":        {stopped, []step{{0, only(showing(stopped)), true}}},
		"paused at once":         {paused, []step{{0, only(up), false}, {0, only(showing(paused, paused)), true}}},
		"rightly taskless":       {running, []step{{0, only(taskless), false}, {9, only(taskless), false}, {10, only(taskless), true}}},
		"queuing for tasks": {running, []step{
			{0, Snapshot{"a": taskless, "b": taskless}, false},
			{9, Snapshot{"a": taskless, "b": up, "later": taskless}, false},
			{18, Snapshot{"a": taskless, "b": up, "later": up}, false},
			{19, Snapshot{"a": taskless, "b": up, "later": up}, true},
		}},
	}
	start := time.Now()
	for name, test := range tests {
		w := Watch{Name: "a", Goal: Goal{State: test.want, Wait: Wait{Settle: settle, MinTasks: new(0)}}}
		for _, step := range test.steps {
			if got := w.Step(step.list, start.Add(time.Duration(step.second)*time.Second)).Condition != Pending; got != step.settled {
				t.Errorf("%s: at %d s, got %t", name, step.second, got)
			}
		}
	}
}

func TestMissingTasksAreRedOnceNoQueueMoves(t *testing.T) {
	start, taskless := time.Now(), showing(running)
	w := Watch{Name: "a", Goal: Goal{State: running}}
	for _, step := range []struct {
		second int
		other  connect.Connector
		want   Condition
	}{{0, taskless, Pending}, {29, showing(running, running), Pending}, {58, taskless, Pending}, {59, taskless, Broken}} {
		got := w.Step(Snapshot{"a": taskless, "b": step.other}, start.Add(time.Duration(step.second)*time.Second))
		expect(t, fmt.Sprint("at second ", step.second), got.Condition, step.want)
	}
}
