package lifecycle

import (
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

// restartWatch tells when statuses can no longer predate a restart. A task that
// has not shown RESTARTING has either passed it between two lists, or waits in
// its worker's queue of restarts, which shows only in the connectors ahead.
type restartWatch struct {
	name string
	last snapshot
	// shown holds the tasks whose restart has been seen to begin.
	shown map[int]bool
	// others are the connectors that may be ahead in a queue.
	others     []string
	quietSince time.Time
}

func newRestartWatch(name string, before snapshot) *restartWatch {
	return &restartWatch{name: name, last: before, shown: map[int]bool{}}
}

// begin starts the clock, given the connectors that are being restarted.
func (w *restartWatch) begin(restarting []string, now time.Time) {
	w.others = slices.DeleteFunc(restarting, func(name string) bool { return name == w.name })
	w.quietSince = now
}

func (w *restartWatch) observe(connectors snapshot, now time.Time) {
	last := w.last
	w.last = connectors
	live, was := connectors[w.name], Tasks(last[w.name])
	// A worker marks the connector before it stops the tasks that it runs too.
	marked := shownState(live) == connect.Restarting && shownState(last[w.name]) != connect.Restarting
	for i, task := range Tasks(live) {
		if (marked && task.WorkerID == live.Status.Connector.WorkerID) ||
			(task.State == connect.Restarting && (i >= len(was) || was[i].State != connect.Restarting)) {
			w.shown[task.ID] = true
		}
	}
	moved := func(name string) bool { return fingerprint(connectors[name]) != fingerprint(last[name]) }
	if (w.hasShown() && shownState(live) == connect.Restarting) || slices.ContainsFunc(w.ahead(), moved) {
		w.quietSince = now
	}
}

// isOver judges by the last list observed.
func (w *restartWatch) isOver(now time.Time) bool {
	live, lag := w.last[w.name], restartLag
	elsewhere := func(worker string) bool { return worker != live.Status.Connector.WorkerID }
	if live.Status != nil && (slices.ContainsFunc(w.silentWorkers(), elsewhere) || len(w.ahead()) > 0) {
		lag = hiddenRestartLag
	}
	return now.Sub(w.quietSince) > lag
}

func (w *restartWatch) hasShown() bool { return len(w.shown) > 0 && len(w.silentWorkers()) == 0 }

// silentWorkers run the tasks whose restart has not shown.
func (w *restartWatch) silentWorkers() (workers []string) {
	for _, task := range Tasks(w.last[w.name]) {
		if !w.shown[task.ID] {
			workers = append(workers, task.WorkerID)
		}
	}
	return workers
}

// ahead returns the others that have work on a silent worker. A lone worker has been asked directly.
func (w *restartWatch) ahead() []string {
	silent := w.silentWorkers()
	if len(w.others) == 0 || len(silent) == 0 || !connect.NameSeveralWorkers(w.last) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.others), func(name string) bool {
		return !slices.ContainsFunc(w.last[name].Workers(), func(worker string) bool { return slices.Contains(silent, worker) })
	})
}
