package reconcile

import (
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
)

// Restart is the restart of a connector or, if Task is set, of that task alone.
type Restart struct {
	Scope connect.RestartScope
	Task  *int
}

// The restarts that prove a change.
var (
	RestartAll    = Restart{Scope: connect.RestartScope{IncludeTasks: true}}
	RestartFailed = Restart{Scope: connect.RestartScope{IncludeTasks: true, OnlyFailed: true}}
)

// IsForwarded reports whether Connect answers only once the owner has acted. Other restarts are a
// record in the config topic, which each worker carries out in its own time, and a dead one never.
func (r Restart) IsForwarded() bool { return r.Task != nil || r.Scope == connect.RestartScope{} }

// Owner is the worker that a forwarded restart goes to, by the statuses.
func (r Restart) Owner(live connect.Connector) string {
	if tasks := Tasks(live); r.Task != nil && *r.Task < len(tasks) {
		return tasks[*r.Task].WorkerID
	}
	return OwnStatus(live).WorkerID
}

// Witnesses returns, for each worker that has a part in the restart, a forwarded restart that would reach it.
func (r Restart) Witnesses(before connect.Connector) map[string]Restart {
	witnesses := map[string]Restart{}
	add := func(status connect.InstanceStatus, witness Restart) {
		// What has no worker yet can only start afresh.
		if status.State != connect.Unassigned && (!r.Scope.OnlyFailed || status.State == connect.Failed) {
			witnesses[status.WorkerID] = witness
		}
	}
	for _, task := range slices.Backward(Tasks(before)) {
		if r.Scope.IncludeTasks {
			add(task.InstanceStatus, Restart{Task: &task.ID})
		}
	}
	add(OwnStatus(before), Restart{}) // it interrupts no records, so it comes first
	return witnesses
}

// Shown returns the workers that a status shows to have begun their part. One
// mark will do: a worker marks all its tasks at once, while the connector still shows RESTARTING.
func (r Restart) Shown(before connect.Connector, status *connect.Status) (workers []string) {
	if before.Status == nil || status == nil {
		return nil
	}
	compare := func(was, is connect.InstanceStatus) {
		if was.State != is.State && (is.State == connect.Restarting || r.Scope.OnlyFailed && was.State == connect.Failed) {
			workers = append(workers, was.WorkerID, is.WorkerID)
		}
	}
	compare(before.Status.Connector, status.Connector)
	now := Tasks(connect.Connector{Info: before.Info, Status: status})
	for i, was := range Tasks(before) {
		compare(was.InstanceStatus, now[i].InstanceStatus)
	}
	return workers
}
