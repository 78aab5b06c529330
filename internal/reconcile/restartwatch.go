package reconcile

import (
	"maps"
	"slices"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

const (
	// restartLag is how long a status may take to reach the list.
	restartLag = 500 * time.Millisecond
	// hiddenRestartLag adds the 5 s that a worker allows tasks to stop, while their old statuses stand.
	hiddenRestartLag = restartLag + 5*time.Second
)

// RestartWatch tells when statuses can no longer predate a restart. A worker that
// has shown no RESTARTING has either passed it between two lists, or still has the
// restart in its queue, which shows only in the statuses of the connectors ahead.
type RestartWatch struct {
	name string
	last Snapshot
	// shown holds the workers that were seen to begin their part.
	shown      map[string]bool
	quietSince time.Time

	// restarting lists the connectors that are being restarted now.
	restarting func() []string
	// earlier and later are the others that may be ahead. A worker takes those that wait together in any order.
	earlier, later map[string]bool
	// pace is the longest that a queue has been seen to stand still.
	pace time.Duration
}

// NewRestartWatch starts from a list that predates the restart.
func NewRestartWatch(name string, before Snapshot, now time.Time) *RestartWatch {
	return &RestartWatch{name: name, last: before, shown: map[string]bool{}, quietSince: now}
}

// QueueBehind starts the clock again, and from now on follows the other restarts.
func (w *RestartWatch) QueueBehind(restarting func() []string, now time.Time) {
	w.restarting, w.earlier, w.later = restarting, map[string]bool{}, map[string]bool{}
	w.noteOthers(w.earlier)
	w.queueMoved(now)
}

func (w *RestartWatch) noteOthers(others map[string]bool) {
	for _, name := range w.restarting() {
		others[name] = true
	}
	delete(others, w.name)
}

func (w *RestartWatch) queueMoved(now time.Time) {
	w.pace = max(w.pace, min(now.Sub(w.quietSince), hiddenRestartLag))
	w.quietSince = now
}

// Observe takes the next list.
func (w *RestartWatch) Observe(connectors Snapshot, now time.Time) {
	last := w.last
	w.last = connectors
	was := instances(last[w.name])
	for i, instance := range instances(connectors[w.name]) {
		if instance.State == connect.Restarting && (i >= len(was) || was[i].State != connect.Restarting) {
			w.shown[instance.WorkerID] = true
		}
	}

	moved := func(name string) bool { return fingerprint(connectors[name]) != fingerprint(last[name]) }
	switch {
	case slices.ContainsFunc(w.ahead(w.earlier), moved):
		w.noteOthers(w.later)
		w.queueMoved(now)
	case slices.ContainsFunc(w.ahead(w.later), moved):
		w.queueMoved(now)
	case w.HasShown() && OwnStatus(connectors[w.name]).State == connect.Restarting:
		w.quietSince = now // its tasks are marked only once they have stopped
	}
}

// isOver judges by the last list observed.
func (w *RestartWatch) isOver(now time.Time) bool {
	lag := restartLag
	// The connector's own worker marks it at once, before it stops any task.
	elsewhere := func(worker string) bool { return worker != w.last[w.name].Status.Connector.WorkerID }
	switch {
	case len(w.ahead(w.earlier)) > 0:
		lag = max(hiddenRestartLag, 2*w.pace) // one of those ahead may pass unseen
	case slices.ContainsFunc(w.silentWorkers(), elsewhere):
		lag = hiddenRestartLag
	}
	return now.Sub(w.quietSince) > lag
}

// HasShown reports whether every worker was seen to begin its part.
func (w *RestartWatch) HasShown() bool { return len(w.shown) > 0 && len(w.silentWorkers()) == 0 }

func (w *RestartWatch) silentWorkers() (workers []string) {
	for _, instance := range instances(w.last[w.name]) {
		if !w.shown[instance.WorkerID] {
			workers = append(workers, instance.WorkerID)
		}
	}
	return workers
}

// ahead returns those of others that have work on a silent worker.
func (w *RestartWatch) ahead(others map[string]bool) []string {
	silent := w.silentWorkers()
	onSilent := func(instance connect.InstanceStatus) bool { return slices.Contains(silent, instance.WorkerID) }
	return slices.DeleteFunc(slices.Collect(maps.Keys(others)), func(name string) bool {
		return !slices.ContainsFunc(instances(w.last[name]), onSilent)
	})
}

// instances returns the status of the connector itself, and then of each task.
func instances(live connect.Connector) []connect.InstanceStatus {
	if live.Status == nil {
		return nil
	}
	all := []connect.InstanceStatus{live.Status.Connector}
	for _, task := range Tasks(live) {
		all = append(all, task.InstanceStatus)
	}
	return all
}
