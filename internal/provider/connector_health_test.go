package provider_test

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

const (
	cause     = "the disk is on fire"
	rootCause = "java.lang.IllegalStateException: " + cause
)

var (
	taskFails      = keys{"fail.task.start": "true", "fail.message": cause}
	connectorFails = keys{"fail.connector.start": "true", "fail.message": cause}
)

// failsWhileBroken makes a task fail for as long as the test's file "broken" exists.
func (w *worker) failsWhileBroken() keys {
	w.t.Helper()
	return keys{"fail.task.while.exists": w.file("broken"), "fail.message": cause}
}

func TestAccHealth_taskFailsAtStart(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		red := s.configure(source("a", taskFails)).applyFails()
		s.isNow("a", "RUNNING FAILED")
		red.says(`Task 0 of connector "ID-a" failed on worker `+s.status("a").Tasks[0].WorkerID, rootCause, "wait_for_healthy = false").
			omits("at org.apache.kafka")
		equal(t, "status in state", s.instances("a")[0].Status, "tainted")
		s.applyFails().says("must be replaced", rootCause)

		s.configure(source("a", nil)).apply()
		s.isNow("a", "RUNNING RUNNING")
		s.plan(noChanges).quietly()
	})
}

func TestAccHealth_taskFailsOnFirstRecord(t *testing.T) {
	acceptanceAlone(t) // the record has to arrive within the default settle_time
	s := scenarioOn(t, ownCluster(t, testcluster.Options{}))
	s.produce("warm")
	s.configure(s.sink("warm", nil)).apply()
	eventually(t, "records", s.delivered, []string{"warm"})

	s.useDefaultSettleTime()
	s.configure(s.sink("warm", nil), s.sink("a", keys{"fail.on.value": "warm", "fail.message": cause}))
	s.applyFails().says(rootCause)
	s.applyFails().says(rootCause)
}

func TestAccHealth_taskFailsLateAfterUpdate(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(source("a", nil)).apply()

	s.configure(source("a", taskFails.with(keys{"task.start.delay.ms": "15000"}), keep))
	s.applyFails().says(rootCause, "The update is stored")
	s.applyFails().says(rootCause).wrote("POST a/restart")
}

func TestAccHealth_redUpdate(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.configure(source("a", nil)).apply()

		s.put("broken", "")
		s.configure(source("a", s.failsWhileBroken(), keep)).applyFails().says(rootCause, "wait_for_healthy = false")
		equal(t, "status in state", s.instances("a")[0].Status, "")
		s.applyFails().says("Its last update did not end healthy", rootCause).wrote("POST a/restart")

		s.remove("broken")
		s.apply().wrote("POST a/restart")
		s.isNow("a", "RUNNING RUNNING")
		s.plan(noChanges).quietly()

		s.configure(source("a", taskFails, keep)).applyFails()
		s.configure(source("a", taskFails, "wait_for_healthy = false")).apply().wrote()
		s.plan(noChanges).says("Connector has failed", rootCause)

		s.configure(source("a", nil)).apply()
		s.isNow("a", "RUNNING RUNNING")
	})
}

func TestAccHealth_connectorFailsWhileOldTasksRun(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	s.configure(source("a", connectorFails, keep)).applyFails().says(`Connector "ID-a" failed on worker`, rootCause)
	s.isNow("a", "FAILED RUNNING")
	s.applyFails().says(rootCause)

	s.configure(source("a", connectorFails, `state = "paused"`)).apply().says("Pause is unverified", `state = "stopped"`)
	if atLeast(s.cluster.Version(), "3.5") {
		s.configure(source("a", connectorFails, `state = "stopped"`)).apply().wrote("PUT a/stop")
		s.isNow("a", "STOPPED")
	}

	s.configure(source("a", nil, `state = "running"`)).apply()
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccHealth_tasksLostOnResume(t *testing.T) {
	slowSuite(t)
	s := scenarioOn(t, env.Connect)
	s.configure(source("a", nil)).apply()
	s.configure(source("a", nil, `state = "paused"`)).apply()
	s.configure(source("a", keys{"task.configs": "none"}, `state = "running"`, keep)).applyFails().says("has 0 tasks")
	s.applyFails().says("has 0 tasks")
}

func TestAccHealth_flapAtStart(t *testing.T) {
	s := newScenario(t)
	s.put("broken", "")
	// The provider sees the failure once, and gets its next list when that is over.
	var sawFailure atomic.Bool
	mending, mended := context.WithCancel(t.Context())
	defer mended()
	watch := faultproxy.Rewrite(func(body []byte) []byte {
		if bytes.Contains(body, []byte("Exception: "+s.id)) {
			sawFailure.Store(true)
		}
		return body
	})
	s.inject(http.MethodGet, "^/connectors$", 0, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if sawFailure.Load() {
			<-mending.Done()
		}
		watch(w, r, next)
	})
	apply := s.configure(source("a", s.failsWhileBroken().with(keys{"fail.message": s.id}))).start("apply", "-auto-approve")
	eventually(t, "the provider has seen the failure", sawFailure.Load, true)
	s.remove("broken")
	s.call(http.MethodPost, s.path("a")+"/tasks/0/restart", nil, nil)
	s.becomes("a", "RUNNING RUNNING")
	mended()
	s.finish(apply).exits(0)
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccHealth_manyFailuresStayReadable(t *testing.T) {
	slowSuite(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	s.configure(fleet(200, taskFails, "wait_for_healthy = false")).apply("-parallelism=50")
	s.becomes("199", "RUNNING FAILED")

	var lines []string
	for line := range strings.Lines(s.plan(noChanges).says(rootCause, "more similar warnings").Output) {
		if !strings.Contains(line, "Refreshing state") {
			lines = append(lines, line)
		}
	}
	if len(lines) > 120 {
		t.Errorf("the plan printed %d lines:\n%s", len(lines), strings.Join(lines, ""))
	}
}
