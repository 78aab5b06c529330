package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

const (
	// tasklessWindow covers the two rebalances that may pass before a connector's tasks appear.
	tasklessWindow = 10 * time.Second
	// lingerLimit covers the rebalance that stops tasks which the connector no longer has. Their statuses may stay for good.
	lingerLimit = 10 * time.Second
)

// Snapshot is one list of started connectors. It is shared, so nothing may change it.
type Snapshot map[string]connect.Connector

// Goal is what must be seen for a change to count as proven.
type Goal struct {
	State  connect.State
	Settle time.Duration
	// Tasks is how many tasks the connector had before the change.
	Tasks int
	// NeedsTasks makes a running connector without tasks unhealthy.
	NeedsTasks bool
	// Write, if set, is a config that the tasks have yet to be given.
	Write *connectorconfig.Write
	// Restart, if set, is sent first. Nothing else ties a status to a config.
	Restart *Restart
}

// GoalFor is the goal of a connector that has just been asked for a state.
func GoalFor(state connect.State, wait Wait, before connect.Connector) Goal {
	return Goal{State: state, Settle: wait.Settle, Tasks: len(before.Info.Tasks), NeedsTasks: len(before.Info.Tasks) > 0}
}

// Watch follows one connector through successive lists.
type Watch struct {
	Name string
	Goal Goal
	// Restart, if set, follows a restart that must be over first.
	Restart *RestartWatch

	states       string
	began, since time.Time
	// queue holds the connectors that lacked tasks along with this one. A
	// worker publishes task configs one connector at a time.
	queue map[string]bool
}

// Step takes the next list. Its verdict is Pending until one has held for long enough, as a start may flap.
func (w *Watch) Step(connectors Snapshot, now time.Time) Verdict {
	live := connectors[w.Name]
	if states := fingerprint(live); w.since.IsZero() || states != w.states {
		w.states, w.began, w.since, w.queue = states, cmp.Or(w.began, now), now, nil
	}
	if w.Restart != nil {
		w.Restart.Observe(connectors, now)
	}
	verdict, settle := Assess(live, w.Goal.State), w.Goal.Settle
	switch {
	case verdict.Condition == Pending, w.Goal.State == connect.Paused:
		return verdict
	case w.Goal.State == connect.Stopped:
		return w.tasksHaveExited(live, now)
	case isTaskless(live):
		w.followQueue(connectors, now)
		if settle = max(settle, tasklessWindow); w.Goal.NeedsTasks {
			verdict = Verdict{Broken, "it has no tasks"}
		}
	}
	switch {
	case now.Sub(w.since) < settle:
		return Verdict{Pending, cmp.Or(verdict.Reason, fmt.Sprintf("it has not yet been steady for %s", w.Goal.Settle))}
	case w.Restart != nil && !w.Restart.isOver(now):
		return Verdict{Pending, "its restart may still be waiting for its worker"}
	}
	return verdict
}

// tasksHaveExited looks past STOPPED, which shows while a source task can still commit over any offset that is written.
func (w *Watch) tasksHaveExited(live connect.Connector, now time.Time) Verdict {
	for _, task := range live.Status.Tasks {
		exited := task.State == connect.Failed || task.State == connect.Unassigned
		if !exited && (task.ID < w.Goal.Tasks || now.Sub(w.began) < lingerLimit) {
			return Verdict{Pending, fmt.Sprintf("task %d is still %s on worker %s", task.ID, task.State, task.WorkerID)}
		}
	}
	return Verdict{Condition: Healthy}
}

// followQueue starts the window again for as long as the queue moves.
func (w *Watch) followQueue(connectors Snapshot, now time.Time) {
	if w.queue == nil {
		w.queue = map[string]bool{}
		for name, live := range connectors {
			if isTaskless(live) {
				w.queue[name] = true
			}
		}
	}
	length := len(w.queue)
	maps.DeleteFunc(w.queue, func(name string, _ bool) bool { return !isTaskless(connectors[name]) })
	if len(w.queue) < length {
		w.since = now
	}
}

func isTaskless(live connect.Connector) bool {
	return OwnStatus(live).State == connect.Running && len(live.Info.Tasks) == 0
}

func fingerprint(live connect.Connector) string {
	if live.Status == nil {
		return ""
	}
	var b strings.Builder
	b.WriteString(string(live.Status.Connector.State))
	for _, task := range Tasks(live) {
		fmt.Fprint(&b, " ", task.State, task.WorkerID)
	}
	return b.String()
}
