package reconcile

import (
	"maps"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestRestartIsOver(t *testing.T) {
	type step struct {
		second int
		a, b   connect.Connector
		over   bool
	}
	on := func(connectorWorker, taskWorker string, live connect.Connector) connect.Connector {
		live.Status.Connector.WorkerID, live.Status.Tasks[0].WorkerID = connectorWorker, taskWorker
		return live
	}
	local, localStopping := showing(running, running), showing(restarting, running)
	remote, remoteStopping := on("w1", "w2", showing(running, running)), on("w1", "w2", showing(restarting, running))
	remoteStarting, remoteFailed := on("w1", "w2", showing(running, restarting)), on("w1", "w2", showing(running, failed))
	apart, apartFailed := on("w3", "w3", showing(running, running)), on("w3", "w3", showing(running, failed))
	localFailed := showing(running, failed)
	elsewhere := on("w2", "w2", showing(running, running))

	// Both connectors are being restarted. The first step is the list from before.
	for name, steps := range map[string][]step{
		"nothing shows beside its connector": {{0, local, apart, false}, {1, local, apart, true}},
		"nothing shows on another worker":    {{0, remote, apart, false}, {5, remote, apart, false}, {6, remote, apart, true}},
		"the task shows it":                  {{0, remote, elsewhere, false}, {1, remoteStarting, elsewhere, true}},
		"but the connector may be queued":    {{0, remote, local, false}, {1, remoteStarting, local, false}, {2, remote, localFailed, false}, {8, remote, localFailed, true}},
		"it showed that before":              {{0, remoteStarting, apart, false}, {1, remoteStarting, apart, false}, {2, remote, apart, false}},
		"the connector shows it for its own": {{0, local, remote, false}, {1, localStopping, remote, false}, {4, localStopping, remote, false}, {5, local, remote, true}},
		"but not for a task elsewhere":       {{0, remote, apart, false}, {1, remoteStopping, apart, false}, {2, remote, apart, false}},
		"another may be ahead":               {{0, local, remote, false}, {5, local, remote, false}, {6, local, remote, true}},
		"the queue moves":                    {{0, remote, remote, false}, {1, remote, remoteFailed, false}, {6, remote, remoteFailed, false}, {7, remote, remoteFailed, true}},
		"the queue moves slowly":             {{0, remote, remote, false}, {5, remote, remoteFailed, false}, {15, remote, remoteFailed, false}, {16, remote, remoteFailed, true}},
		"another worker's queue moves":       {{0, remote, apart, false}, {5, remote, apartFailed, false}, {6, remote, apartFailed, true}},
		"not listed":                         {{0, unstarted(), apart, false}, {1, connect.Connector{}, connect.Connector{}, true}},
	} {
		start := time.Now()
		w := NewRestartWatch("a", Snapshot{"a": steps[0].a, "b": steps[0].b}, start)
		w.QueueBehind(func() []string { return []string{"a", "b"} }, start)
		for _, step := range steps {
			now := start.Add(time.Duration(step.second) * time.Second)
			if w.Observe(Snapshot{"a": step.a, "b": step.b}, now); w.isOver(now) != step.over {
				t.Errorf("%s: at %d s, got %t", name, step.second, !step.over)
			}
		}
	}
}

func TestLaterRestartsOvertakeOnlyWhileEarlierOnesRun(t *testing.T) {
	up, down := showing(running, running), showing(running, failed)
	start, others := time.Now(), []string{"earlier"}
	list := Snapshot{"a": up, "earlier": up, "later": up, "last": up}
	w := NewRestartWatch("a", list, start)
	w.QueueBehind(func() []string { return others }, start)
	fails := func(name string, after time.Duration) {
		list = maps.Clone(list)
		list[name] = down
		w.Observe(list, start.Add(after))
	}

	others = append(others, "later")
	fails("earlier", time.Second)
	others = append(others, "last")
	fails("later", 2*time.Second)
	fails("last", 3*time.Second)
	if w.isOver(start.Add(7*time.Second)) || !w.isOver(start.Add(8*time.Second)) {
		t.Errorf("the wait counts from %s, want 2s", w.quietSince.Sub(start))
	}
}
