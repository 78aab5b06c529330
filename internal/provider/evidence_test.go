package provider_test

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// splitConnector starts two workers, and returns the config of a source that gets a task on each.
func splitConnector(t *testing.T, delay string) (*scenario, keys) {
	t.Helper()
	slowSuite(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Workers: 2, Properties: map[string]string{"scheduled.rebalance.max.delay.ms": delay}}))
	return s, keys{"tasks.max": "2"}
}

func TestAccEvidence_settlingCountsFromTheNewTask(t *testing.T) {
	s, config := splitConnector(t, "0")
	s.useDefaultSettleTime()
	config = config.with(s.loggingStarts()).with(keys{"fail.message": cause, "fail.after.ms": "2000"})
	s.configure(source("a", config, triggers(1))).apply()
	equal(t, "both tasks on one worker", s.status("a").Tasks[0].WorkerID == s.status("a").Tasks[1].WorkerID, false)
	s.put("starts", "")
	s.configure(source("a", config, triggers(2))).apply().wrote("POST a/restart")
	s.restarted("connector", "task 0", "task 1")

	// Only the task on the other worker is slow and then fails, so that nothing else starts the settling again.
	status := s.status("a")
	remote := slices.IndexFunc(status.Tasks, func(task instanceStatus) bool { return task.WorkerID != status.Connector.WorkerID })
	config = config.with(keys{"only.task": strconv.Itoa(remote), "task.stop.delay.ms": "4500", "fail.task.later": "$${file:" + s.put("secrets", "wrong=false") + ":wrong}"})
	s.configure(source("a", config, triggers(2))).apply()
	s.put("secrets", "wrong=true")
	s.configure(source("a", config, triggers(3))).applyFails().says("failed on worker " + status.Tasks[remote].WorkerID)
}

func TestAccEvidence_deadWorker(t *testing.T) {
	s, config := splitConnector(t, "75000")
	s.configure(source("a", config, triggers(1))).apply()
	// A new leader would reassign the old one's work at once.
	dead, err := s.cluster.Follower(t.Context())
	must(t, err)
	leader, err := s.cluster.Leader(t.Context())
	must(t, err)
	s.url = leader.URL
	s.proxy.SetTarget(leader.URL)
	must(t, dead.Kill())
	time.Sleep(12 * time.Second)
	s.isNow("a", "RUNNING RUNNING RUNNING")

	s.configure(source("a", config, triggers(2), `timeouts { update = "20s" }`)).applyFails().says(dead.ID, "scheduled.rebalance.max.delay.ms")
	s.configure(source("a", config.with(keys{"batch.size": "2"}), triggers(2))).apply()
	for _, task := range s.status("a").Tasks {
		equal(t, "a task is on the dead worker", task.WorkerID == dead.ID, false)
	}
}

func TestAccEvidence_noTasks(t *testing.T) {
	slowSuite(t)
	s := scenarioOn(t, env.Connect)
	idle := keys{"task.configs": "none"}
	s.configure(source("a", nil, keep), source("c", idle, "min_tasks = 0")).apply().quietly()

	broken := []string{source("a", idle, keep), source("b", keys{"task.configs": "throw"}), source("c", idle, "min_tasks = 0")}
	s.configure(broken...).applyFails().says(`Connector "ID-a" has 0 tasks`, `Connector "ID-b" has 0 tasks`, "rest.advertised", "min_tasks = 0")
	s.plan(changes).says("Connector lacks tasks: ID-a", "did not end healthy").omits("lacks tasks: ID-c")
}

func TestAccEvidence_alreadyWithoutTasks(t *testing.T) {
	s := newScenario(t)
	idle := keys{"task.configs": "none"}
	s.createByHand("a", idle)
	s.becomes("a", "RUNNING")
	health := reading("connectors", "default", "it.healthy", ownConnectors) + reading("connectors", "idle", "it.healthy", ownConnectors, "min_tasks = 0")
	s.configure(source("a", idle), health).run("import", address("a"), s.name("a")).exits(0)
	s.apply().says("Connector lacks tasks", "0 added, 0 changed").wrote()
	equal(t, "healthy", s.output("default")+" "+s.output("idle"), "false true")

	s.configure(source("a", idle, "min_tasks = 0"), source("b", idle, "min_tasks = 0")).apply().omits("lacks tasks: ID-b")
	s.plan(noChanges).quietly()
}

func TestAccEvidence_pauseOfAHangingTask(t *testing.T) {
	s := newLoneScenario(t)
	hangs := keys{"task.stop.delay.ms": "600000"}
	s.configure(source("a", hangs)).apply()
	s.configure(source("a", hangs, `state = "paused"`, `timeouts { update = "4s" }`)).applyFails().says("task 0 is RUNNING")
	s.applyFails().says("task 0 is RUNNING", "restart_triggers")
	s.configure(source("a", hangs, `state = "paused"`, triggers(1))).apply()
	s.isNow("a", "PAUSED PAUSED")
	s.plan(noChanges)
}

func TestAccEvidence_restartIsForbidden(t *testing.T) {
	s := newScenario(t)
	constant := keys{"task.configs": "constant"}
	s.configure(source("a", constant)).apply()
	s.inject(http.MethodPost, "/restart$", 0, connectError(http.StatusForbidden, "Unauthorized operation"))
	s.configure(source("a", constant.with(keys{"batch.size": "2"}))).applyFails().says("may not restart", "new config is stored")
	s.proxy.Intercept(nil)
	s.apply().wrote("POST a/restart")
}
