package lifecycle

import (
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/reconcile"
)

func TestFailures(t *testing.T) {
	task := func(id int, worker, cause string) Instance {
		return Instance{ID: id, State: failed, WorkerID: worker, RootCause: cause}
	}
	report := Report{Name: "orders", State: running, Tasks: []Instance{{State: running}}, Verdict: reconcile.Verdict{Reason: "starting"}}
	expectText(t, "nothing failed", report.Failures(), "")
	expectText(t, "cause without a failure", report.Cause(), "starting")

	report.Tasks = append(report.Tasks, task(1, "w1", "a"), task(2, "w1", "b"), task(3, "w2", "a"), task(4, "w1", "a"))
	expectText(t, "grouped by cause", report.Failures(), `Tasks 1, 3, 4 of connector "orders" failed on workers w1, w2: a
Task 2 of connector "orders" failed on worker w1: b`)
	expectText(t, "first cause", report.Cause(), "a")

	report.Instance = task(0, "w3", "own")
	report.Tasks = append(report.Tasks, task(5, "w1", "c"), task(6, "w1", "d"), task(7, "w1", "e"))
	lines := strings.Split(report.Failures(), "\n")
	expectText(t, "first line", lines[0], `Connector "orders" failed on worker w3: own`)
	expectText(t, "last line", lines[len(lines)-1], "Other tasks failed in 2 more ways; the kafka-connect_tasks data source shows all.")
	expectText(t, "the connector's cause", report.Cause(), "own")
}
