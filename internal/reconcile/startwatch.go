package reconcile

import "terraform-provider-kafka-connect/internal/connect"

// StartWatch tells whether new task configs have started every task anew, so that a restart would add nothing.
// Connect shows the stop only if there has been a rebalance since the task's last start, and a list can miss it.
type StartWatch struct {
	before map[int]connect.InstanceStatus
	// stopped holds the tasks whose old status has gone.
	stopped map[int]bool
}

// NewStartWatch starts from a list that predates the write.
func NewStartWatch(before connect.Connector) *StartWatch {
	w := &StartWatch{before: map[int]connect.InstanceStatus{}, stopped: map[int]bool{}}
	for _, task := range Tasks(before) {
		w.before[task.ID] = task.InstanceStatus
	}
	return w
}

// Forget is for when the task configs turn out to be the old ones still: what has stopped so far had another cause.
func (w *StartWatch) Forget() { clear(w.stopped) }

// Step takes the next list. Its verdict is Healthy if all tasks have started anew, Pending
// while that is only a matter of time, and Broken if the status of one could be the old one.
func (w *StartWatch) Step(live connect.Connector) Condition {
	if live.Status == nil || len(live.Info.Tasks) == 0 {
		return Broken
	}
	condition := Healthy
	for _, task := range Tasks(live) {
		was, existed := w.before[task.ID]
		if task.State == connect.Unassigned && was.State != connect.Unassigned || was.State == connect.Failed && task.State == connect.Running {
			w.stopped[task.ID] = true
		}
		// A task that comes back on another worker may have been stopped by a rebalance, and started on its old config.
		switch {
		case !w.stopped[task.ID], existed && task.State != connect.Unassigned && task.WorkerID != was.WorkerID:
			condition = Broken
		case task.State == connect.Unassigned && condition == Healthy:
			condition = Pending
		}
	}
	return condition
}
