package reconcile

import (
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

// split has the connector and task 0 on w1, and the other tasks on w2.
func split(state connect.State, tasks ...connect.State) connect.Connector {
	live := showing(state, tasks...)
	for i := 1; i < len(tasks); i++ {
		live.Status.Tasks[i].WorkerID = "w2"
	}
	return live
}

func TestWitnesses(t *testing.T) {
	for name, test := range map[string]struct {
		restart Restart
		before  connect.Connector
		want    map[string]Restart
	}{
		"one worker":        {RestartAll, showing(running, running), map[string]Restart{"w1": {}}},
		"two":               {RestartAll, split(running, running, running, running), map[string]Restart{"w1": {}, "w2": {Task: new(1)}}},
		"a task unassigned": {RestartAll, split(running, running, unassigned), map[string]Restart{"w1": {}}},
		"only what failed":  {RestartFailed, split(running, failed, running), map[string]Restart{"w1": {Task: new(0)}}},
		"nothing failed":    {RestartFailed, split(running, running, running), nil},
		"not started":       {RestartAll, unstarted(), nil},
	} {
		expect(t, name, test.restart.Witnesses(test.before), test.want)
	}
}

func TestShown(t *testing.T) {
	up := split(running, running, running)
	for name, test := range map[string]struct {
		restart     Restart
		before, now connect.Connector
		want        []string
	}{
		"nothing":                  {RestartAll, up, up, nil},
		"no status":                {RestartAll, up, unstarted(), nil},
		"the connector":            {RestartAll, up, split(restarting, running, running), []string{"w1"}},
		"the other worker":         {RestartAll, up, split(running, running, restarting), []string{"w2"}},
		"an old task fails":        {RestartAll, up, split(running, running, failed), nil},
		"an earlier restart":       {RestartAll, split(running, running, restarting), split(running, running, restarting), nil},
		"a failed task runs again": {RestartFailed, split(running, running, failed), up, []string{"w2"}},
	} {
		expect(t, name, slices.Compact(test.restart.Shown(test.before, test.now.Status)), test.want)
	}
}

func TestStartWatch(t *testing.T) {
	type lists = []connect.Connector
	up, down, forget := showing(running, running), showing(running, unassigned), connect.Connector{}
	moved := showing(running, running)
	moved.Status.Tasks[0].WorkerID = "w2"
	for name, test := range map[string]struct {
		lists lists
		want  Condition
	}{
		"nothing shows":             {lists{up, up}, Broken},
		"starting":                  {lists{up, down}, Pending},
		"started":                   {lists{up, down, up}, Healthy},
		"started and failed":        {lists{up, down, showing(running, failed)}, Healthy},
		"the old task failed":       {lists{up, showing(running, failed)}, Broken},
		"mended":                    {lists{showing(running, failed), up}, Healthy},
		"moved by a rebalance":      {lists{up, down, moved}, Broken},
		"started on the old config": {lists{up, down, up, forget, up}, Broken},
		"was starting already":      {lists{down, down, up}, Broken},
		"one of two":                {lists{showing(running, running, running), showing(running, unassigned, running), showing(running, running, running)}, Broken},
		"a new task too":            {lists{up, showing(running, unassigned, unassigned), showing(running, running, running)}, Healthy},
		"no tasks":                  {lists{up, showing(running)}, Broken},
	} {
		w := NewStartWatch(test.lists[0])
		var got Condition
		for _, live := range test.lists[1:] {
			if live == forget {
				w.Forget()
			}
			got = w.Step(live)
		}
		expect(t, name, got, test.want)
	}
}
