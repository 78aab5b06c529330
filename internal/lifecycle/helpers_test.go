package lifecycle

import (
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

const (
	running    = connect.Running
	paused     = connect.Paused
	failed     = connect.Failed
	unassigned = connect.Unassigned
)

// showing returns a connector on one worker, with a task for each of tasks.
func showing(state connect.State, tasks ...connect.State) connect.Connector {
	live := connect.Connector{
		Info:   &connect.Info{Type: connect.TypeSink, Config: map[string]string{"connector.class": "org.example.FileSinkConnector"}},
		Status: &connect.Status{Connector: connect.InstanceStatus{State: state, WorkerID: "w1"}},
	}
	for id, task := range tasks {
		live.Info.Tasks = append(live.Info.Tasks, connect.TaskID{Task: id})
		live.Status.Tasks = append(live.Status.Tasks, connect.TaskStatus{ID: id, State: task, WorkerID: "w1"})
	}
	return live
}

func unstarted() connect.Connector { return connect.Connector{Info: showing(running).Info} }

// expectError takes an empty fragment to mean success.
func expectError(t *testing.T, what string, err error, fragment string) {
	t.Helper()
	if (err == nil) != (fragment == "") || (err != nil && !strings.Contains(err.Error(), fragment)) {
		t.Errorf("%s: got error %v, want %q", what, err, fragment)
	}
}

func expectText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
