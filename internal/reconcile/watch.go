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
	// missingTasksLimit adds the 10 s that plugins take to look for work, and a publication that has to be repeated.
	missingTasksLimit = 30 * time.Second
	// lingerLimit covers the rebalance that stops tasks which the connector no longer has. Their statuses may stay for good.
	lingerLimit = 10 * time.Second
)

// Snapshot is one list of started connectors. It is shared, so nothing may change it.
type Snapshot map[string]connect.Connector

// Goal is what must be seen for a change to count as proven.
type Goal struct {
	State connect.State
	Wait  Wait
	// Tasks is how many tasks the connector had before the change.
	Tasks int
	// Write, if set, is a config that the tasks have yet to be given.
	Write *connectorconfig.Write
	// Before is the connector before that write.
	Before connect.Connector
	// Restart, if set, is sent first, unless the Write is seen to start every task anew. Nothing else ties a status to a config.
	Restart *Restart
}

// GoalFor is the goal of a connector that has just been asked for a state.
func GoalFor(state connect.State, wait Wait, before connect.Connector) Goal {
	return Goal{State: state, Wait: wait, Tasks: len(Tasks(before)), Before: before}
}

// AwaitsRecords reports whether the goal is met only once records have moved.
func (g *Goal) AwaitsRecords() bool {
	return g.Wait.Enabled && g.Wait.Progress && g.State == connect.Running
}

// Finish makes the goal wait for keys that an earlier update did not get to the tasks.
func (g *Goal) Finish(outdated []string, tasks map[int]map[string]string) {
	write := connectorconfig.Write{Config: g.Before.Info.Config, Before: g.Before.Info.Config}
	if g.Write != nil {
		write = *g.Write
	}
	if write = write.Finishing(outdated, tasks); len(write.Changed) > 0 {
		g.Write, g.Restart = &write, &RestartAll
	}
}

// Watch follows one connector through successive lists.
type Watch struct {
	Name string
	Goal Goal
	// LastFailure is the connector as it last showed a failure, if it has.
	LastFailure connect.Connector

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
	if HasFailure(live) {
		w.LastFailure = live
	}
	verdict, settle := Assess(live, w.Goal.State, w.Goal.Wait), w.Goal.Wait.Settle
	switch {
	case verdict.Condition == Pending, w.Goal.State == connect.Paused:
		return verdict
	case w.Goal.State == connect.Stopped:
		return w.tasksHaveExited(live, now)
	case HasFailure(live):
	case verdict.Condition == Broken:
		settle = max(settle, missingTasksLimit)
		w.followQueue(connectors, now)
	case isTaskless(live):
		settle = max(settle, tasklessWindow)
		w.followQueue(connectors, now)
	}
	if now.Sub(w.since) < settle {
		return Verdict{Pending, cmp.Or(verdict.Reason, fmt.Sprintf("it has not yet been steady for %s", settle))}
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
