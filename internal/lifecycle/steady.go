package lifecycle

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

// tasklessWindow is how long a running connector must stay without tasks
// before that is taken to be right. Two rebalances may pass before they appear.
const tasklessWindow = 10 * time.Second

// watch follows one connector through successive lists.
type watch struct {
	name   string
	states string
	since  time.Time
	// queue holds the connectors that lacked tasks along with this one. A
	// worker publishes task configs one connector at a time.
	queue map[string]bool
}

// settled reports whether the connector has kept a final verdict for long enough.
func (w *watch) settled(connectors snapshot, want connect.State, settle time.Duration, now time.Time) bool {
	live := connectors[w.name]
	if states := fingerprint(live); w.since.IsZero() || states != w.states {
		w.states, w.since, w.queue = states, now, nil
	}
	switch {
	case Assess(live, want).Condition == Pending:
		return false
	case want != connect.Running:
		return true
	case isTaskless(live):
		w.followQueue(connectors, now)
		settle = max(settle, tasklessWindow)
	}
	return now.Sub(w.since) >= settle
}

// followQueue starts the window again for as long as the queue moves.
func (w *watch) followQueue(connectors snapshot, now time.Time) {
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
	return shownState(live) == connect.Running && len(live.Info.Tasks) == 0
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
