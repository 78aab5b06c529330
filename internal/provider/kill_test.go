package provider_test

import (
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

// killAt applies, and kills the CLI and the provider once the worker has carried out a request.
func (s *scenario) killAt(request string) {
	s.t.Helper()
	started := make(chan *tfcli.Process, 1)
	method, pathRegexp, _ := strings.Cut(request, " ")
	s.inject(method, pathRegexp, 1, faultproxy.BeforeReply(func() { _ = (<-started).Kill() })) // the test fails below if this did
	defer s.proxy.Intercept(nil)
	process := s.start("apply", "-auto-approve")
	started <- process
	s.finish(process).exits(-1)
}

func TestAccKill_update(t *testing.T) {
	acceptance(t)
	for _, request := range []string{"PUT /config$", "PUT /resume$"} {
		t.Run(request, func(t *testing.T) {
			s := newScenario(t)
			s.configure(source("a", nil)).apply()
			s.configure(source("a", nil, `state = "paused"`)).apply()
			s.configure(source("a", taskFails.with(keys{"task.start.delay.ms": "3000"}), `state = "running"`)).killAt(request)
			s.applyFails().says(rootCause)
			s.configure(source("a", nil, `state = "running"`)).apply()
			s.isNow("a", "RUNNING RUNNING")
		})
	}
}

func TestAccKill_create(t *testing.T) {
	slowSuite(t)
	for _, request := range []string{"POST ^/connectors$", "PATCH /offsets$", "PUT /resume$"} {
		t.Run(request, func(t *testing.T) {
			s := newScenario(t)
			s.configure(source("a", keys{"records": "3"}, "initial_offsets = { "+sourceAt(1)+" }")).killAt(request)
			s.applyFails().says("already exists", "If an apply was killed")
			s.deleteByHand("a")
			s.apply()
			settlesAt(t, "records", s.records, count(1, 3))
		})
	}
}

func TestAccKill_rename(t *testing.T) {
	slowSuite(t)
	for _, request := range []string{"PUT /stop$", "POST ^/connectors$", "PATCH /offsets$", "PUT /resume$", "DELETE -a$"} {
		t.Run(request, func(t *testing.T) {
			s := newScenario(t)
			s.configure(source("a", steadyFlow)).apply()
			eventually(t, "partitions with offsets", func() int { return len(s.positions("a")) }, 1)
			s.configure(source("a", steadyFlow, renamedTo("b")...)).killAt(request)
			switch request {
			case "PUT /stop$":
				s.becomes("a", "STOPPED")
				s.applyFails().says(`Set state to "running"`).wrote()
				s.configure(source("a", steadyFlow, renamedTo("b", `state = "running"`)...))
			case "DELETE -a$":
				s.applyFails().says("already exists", "import it")
				s.run("import", address("a"), s.name("b")).exits(0)
			}
			s.apply()
			s.stateEqualsCluster()
			s.flowsWithoutGapOrDuplicate()
			s.plan(noChanges)
		})
	}
}

func TestAccKill_move(t *testing.T) {
	slowSuite(t)
	const move = `source = [{ partition = jsonencode({ task = 0 }), offset = jsonencode({ position = 2 }), expect = jsonencode({ position = 3 }) }]`
	t.Run("after the stop", func(t *testing.T) {
		s := newScenario(t)
		s.configure(s.runningSource(), offsets("a", move)).killAt("PUT /stop$")
		s.becomes("a", "STOPPED")
		s.apply().says("is stopped, and will stay so")
		s.commits("a", "2")
	})
	t.Run("after the write", func(t *testing.T) {
		s := newScenario(t)
		s.configure(s.runningSource(), offsets("a", move)).killAt("PATCH /offsets$")
		s.applyFails().says("expect does not hold").wrote()
	})
}
