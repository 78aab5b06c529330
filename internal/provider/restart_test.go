package provider_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// loggingStarts makes a fixture connector record each start of itself and of its tasks.
func (w *worker) loggingStarts() keys { return keys{"start.log": w.file("starts")} }

// restarted checks what has started since the last call, in any order.
func (w *worker) restarted(want ...string) {
	w.t.Helper()
	equal(w.t, "starts", slices.Sorted(slices.Values(w.lines("starts"))), want)
	w.put("starts", "")
}

// breakTasks fails the tasks of a connector that has failsWhileBroken.
func (w *worker) breakTasks(label, states string) {
	w.t.Helper()
	w.put("broken", "")
	w.becomes(label, states)
}

func TestAccRestart_triggers(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		config := s.loggingStarts().with(keys{"records": "$${file:" + s.put("secrets", "records=0") + ":records}"})
		s.configure(source("a", config, `restart_triggers = { rotated = "1" }`)).apply()
		s.restarted("connector", "task 0")

		s.put("secrets", "records=2")
		s.configure(source("a", config, `restart_triggers = { rotated = "2" }`)).apply().wrote("POST a/restart")
		s.restarted("connector", "task 0")
		eventually(t, "records", s.records, count(0, 2))
		s.plan(noChanges)

		s.configure(source("a", config)).apply().wrote()
		equal(t, "states", s.states("a"), "RUNNING RUNNING")
	})
}

func TestAccRestart_auto(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		policy := func(grace string) *scenario {
			return s.configure(source("a", s.failsWhileBroken().with(s.loggingStarts()), fmt.Sprintf("auto_restart = { max_attempts = 2, grace_period = %q }", grace)))
		}
		policy("1h").apply()
		s.breakTasks("a", "RUNNING FAILED")
		s.put("starts", "")

		s.apply().says("attempt 1 of 2", "Automatic restart did not help", rootCause).wrote("POST a/restart")
		s.restarted("task 0")
		lastRestart := s.attribute("a", "last_restart")
		equal(t, lastRestart, strings.HasSuffix(lastRestart, fmt.Sprintf(`"attempt":1,"root_cause":%q}`, rootCause)), true)
		s.plan(noChanges).says("Connector has failed")

		policy("0s").apply().says("attempt 2 of 2")
		s.apply().says("persistent failure", "No changes").wrote()

		s.remove("broken")
		s.call(http.MethodPost, s.path("a")+"/tasks/0/restart", nil, nil)
		s.becomes("a", "RUNNING RUNNING")
		s.apply().quietly().wrote()

		s.breakTasks("a", "RUNNING FAILED")
		s.remove("broken")
		s.apply().says("Connector was restarted", "attempt 1 of 2", rootCause)
		s.isNow("a", "RUNNING RUNNING")

		s.breakTasks("a", "RUNNING FAILED")
		s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
		s.becomes("a", "PAUSED FAILED")
		s.plan(noChanges)
	})
}

func TestAccRestart_autoFromSavedPlan(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", s.failsWhileBroken(), "auto_restart = {}")).apply()
	s.breakTasks("a", "RUNNING FAILED")
	s.remove("broken")
	s.plan(changes, "-out=saved").says("attempt 1 of 3")
	s.apply("saved").wrote("POST a/restart")
	s.isNow("a", "RUNNING RUNNING")
}

func action(kind string, arguments ...string) string {
	return block(fmt.Sprintf(`action "kafka-connect_%s" "it"`, kind), block("config", append(arguments, "connector = "+nameOf("a"))...))
}

func TestAccAction_restart(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		needTerraform(t, "1.14")
		config := s.loggingStarts().with(s.failsWhileBroken()).with(keys{"tasks.max": "2"})
		deployed := source("a", config)
		s.configure(deployed).apply()
		s.put("starts", "")
		const invoke = "-invoke=action.kafka-connect_restart.it"

		s.configure(deployed, action("restart")).apply(invoke).says(`Restarting connector "ID-a"`)
		s.restarted("connector", "task 0", "task 1")
		s.configure(deployed, action("restart", "include_tasks = false")).apply(invoke)
		s.restarted("connector")
		s.configure(deployed, action("restart", "task_id = 1")).apply(invoke).says("Restarting task 1")
		s.restarted("task 1")
		s.configure(deployed, action("restart", "task_id = 2")).applyFails(invoke).says("has no task 2")

		s.breakTasks("a", "RUNNING FAILED FAILED")
		s.configure(deployed, action("restart", "only_failed = true")).applyFails(invoke).says(`Tasks 0, 1 of connector "ID-a"`, rootCause)
		s.remove("broken")
		s.call(http.MethodPost, s.path("a")+"/tasks/0/restart", nil, nil)
		s.becomes("a", "RUNNING RUNNING FAILED")
		s.put("starts", "")
		s.apply(invoke)
		s.restarted("task 1")
	})
}

func TestAccAction_setState(t *testing.T) {
	s := newScenario(t)
	needTerraform(t, "1.14")
	needKafka(t, "3.5")
	s.configure(source("a", nil)).apply()
	for _, step := range [][2]string{{"paused", "PAUSED PAUSED"}, {"stopped", "STOPPED"}, {"running", "RUNNING RUNNING"}, {"running", "RUNNING RUNNING"}} {
		s.configure(source("a", nil), action("set_state", fmt.Sprintf("state = %q", step[0]))).apply("-invoke=action.kafka-connect_set_state.it")
		s.isNow("a", step[1])
		s.plan(noChanges)
	}

	trigger := block("lifecycle", block("action_trigger", "events = [after_create]", "actions = [action.kafka-connect_set_state.it]"))
	s.configure(source("a", nil), action("set_state", `state = "paused"`), block(`resource "terraform_data" "window"`, trigger))
	s.apply().says(`Setting connector "ID-a" to paused`)
	s.isNow("a", "PAUSED PAUSED")
}

// A worker restarts one connector at a time, and the rest meanwhile show their old status.
func TestAccRestart_queuedBehindSlowStops(t *testing.T) {
	slowSuite(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Workers: 2}))
	const size = 8
	config := keys{"task.stop.delay.ms": "6000", "fail.task.start": "$${file:" + s.put("secrets", "wrong=false") + ":wrong}"}
	s.configure(fleet(size, config, `restart_triggers = { rotated = "1" }`)).apply()

	s.put("secrets", "wrong=true")
	red := s.configure(fleet(size, config, `restart_triggers = { rotated = "2" }`)).applyFails().omits("Modifications complete")
	equal(t, "errors", strings.Count(red.Output, "Error: Connector is not healthy"), size)
}
