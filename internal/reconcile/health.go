package reconcile

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
)

// Condition is how a connector stands against the state wanted of it.
type Condition int

// Conditions.
const (
	Pending Condition = iota
	Healthy
	Broken
)

// Verdict is a condition, and the reason when it is not Healthy.
type Verdict struct {
	Condition Condition
	Reason    string
}

// Assess judges a connector and its tasks by one status.
func Assess(live connect.Connector, want connect.State, wait Wait) Verdict {
	if live.Status == nil {
		return Verdict{Pending, "no worker has started it yet"}
	}
	var failed, lagging string
	switch state := live.Status.Connector.State; {
	case state == connect.Failed && want != connect.Stopped:
		failed = "the connector is FAILED"
	case state != want:
		return Verdict{Pending, fmt.Sprintf("the connector is %s", state)}
	}
	for _, task := range Tasks(live) {
		reason := fmt.Sprintf("task %d is %s", task.ID, task.State)
		if task.State == connect.Failed && want != connect.Stopped {
			failed = cmp.Or(failed, reason)
		} else if task.State != want {
			lagging = cmp.Or(lagging, reason)
		}
	}
	switch {
	// A failure settles the matter at once, except that a pause must still reach the other tasks.
	case lagging != "" && (failed == "" || want == connect.Paused):
		return Verdict{Pending, lagging}
	case failed != "":
		return Verdict{Broken, failed}
	case want == connect.Running && len(live.Info.Tasks) < wait.TasksNeeded(live.Info.Config):
		return Verdict{Broken, fmt.Sprintf("it has %d tasks", len(live.Info.Tasks))}
	}
	return Verdict{Condition: Healthy}
}

// MissingTasks explains a running connector that has too few tasks.
func MissingTasks(live connect.Connector, wait Wait) string {
	return fmt.Sprintf("Connector %q has %d tasks, and needs at least %d. Either the plugin found no work (check its topics, tables and tasks.max), "+
		"or it failed to make task configs, or its worker cannot send them to the leader (check rest.advertised.*). The log of worker %s says which. "+
		"If it is meant to idle, set min_tasks = %[2]d.", live.Info.Name, len(live.Info.Tasks), wait.TasksNeeded(live.Info.Config), OwnStatus(live).WorkerID)
}

// OwnStatus is the status of the connector itself, which is Unassigned if it has none.
func OwnStatus(live connect.Connector) connect.InstanceStatus {
	if live.Status == nil {
		return connect.InstanceStatus{State: connect.Unassigned}
	}
	return live.Status.Connector
}

// Tasks returns a status for each task that exists, in order. Statuses of
// removed tasks linger, and a new task has none at first.
func Tasks(live connect.Connector) []connect.TaskStatus {
	if live.Info == nil {
		return nil
	}
	reported := map[int]connect.InstanceStatus{}
	if live.Status != nil {
		for _, task := range live.Status.Tasks {
			reported[task.ID] = task.InstanceStatus
		}
	}
	tasks := make([]connect.TaskStatus, len(live.Info.Tasks))
	for i, id := range live.Info.Tasks {
		tasks[i] = connect.TaskStatus{ID: id.Task, InstanceStatus: reported[id.Task]}
		tasks[i].State = cmp.Or(tasks[i].State, connect.Unassigned)
	}
	slices.SortFunc(tasks, func(a, b connect.TaskStatus) int { return cmp.Compare(a.ID, b.ID) })
	return tasks
}

// HasFailure reports whether the connector or any of its tasks is FAILED.
func HasFailure(live connect.Connector) bool {
	return OwnStatus(live).State == connect.Failed || hasTask(live, connect.Failed)
}

func hasTask(live connect.Connector, state connect.State) bool {
	return slices.ContainsFunc(Tasks(live), func(t connect.TaskStatus) bool { return t.State == state })
}
