package provider_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

const rolloutSize = 30

// threeWorkers starts a cluster that reassigns a lost worker's tasks at once, not after 5 minutes.
func threeWorkers(t *testing.T) *scenario {
	t.Helper()
	slowSuite(t)
	return scenarioOn(t, ownCluster(t, testcluster.Options{Workers: 3, Properties: map[string]string{"scheduled.rebalance.max.delay.ms": "0"}}))
}

// startingAt is a provider block that names every worker, and uses one of them first.
func (s *scenario) startingAt(first *testcluster.Worker) string {
	var others []string
	for _, w := range s.cluster.Workers() {
		if w != first {
			others = append(others, strconv.Quote(w.URL))
		}
	}
	return providerBlock(argument("url", first.URL), "failover_urls = ["+strings.Join(others, ", ")+"]")
}

func (s *scenario) rolloutIsComplete() {
	s.t.Helper()
	s.stateEqualsCluster()
	equal(s.t, "connectors", len(s.names()), rolloutSize)
	for i := range rolloutSize {
		s.becomes(strconv.Itoa(i), "RUNNING RUNNING")
	}
	s.plan(noChanges)
}

func TestAccFault_leaderKilled(t *testing.T) {
	acceptance(t)
	for name, failover := range map[string]bool{"behind a follower": false, "in use, with failover_urls": true} {
		t.Run(name, func(t *testing.T) {
			s := threeWorkers(t)
			leader, err := s.cluster.Leader(t.Context())
			must(t, err)
			follower, err := s.cluster.Follower(t.Context())
			must(t, err)
			s.url = follower.URL
			access := providerBlock(argument("url", follower.URL))
			if failover {
				access = s.startingAt(leader)
			}

			apply := s.configure(access, fleet(rolloutSize, nil)).start("apply", "-auto-approve")
			apply.AwaitOutput("Creation complete")
			must(t, leader.Kill())
			s.finish(apply).exits(0)
			s.rolloutIsComplete()
		})
	}
}

func TestAccFault_rollingRestart(t *testing.T) {
	s := threeWorkers(t)
	workers := s.cluster.Workers()
	// Each restart releases a share of the connectors, so that none can come after the last write.
	blocks, share := []string{s.startingAt(workers[0])}, rolloutSize/len(workers)
	for i := range workers {
		wait := argument("command", fmt.Sprintf("until [ -e go%d ]; do sleep 0.1; done", i))
		blocks = append(blocks,
			block(fmt.Sprintf(`resource "terraform_data" "held%d"`, i), block(`provisioner "local-exec"`, wait)),
			source(fmt.Sprint("share", i), nil, fmt.Sprint("count = ", share), "name = "+nameOf(fmt.Sprintf("${count.index + %d}", i*share)),
				fmt.Sprintf("depends_on = [terraform_data.held%d]", i)))
	}
	apply := s.configure(blocks...).start("apply", "-auto-approve")
	for i, w := range workers {
		s.write(fmt.Sprint("go", i), "")
		apply.AwaitOutput(fmt.Sprintf("share%d[0]: Creating...", i))
		must(t, w.Stop())
		must(t, w.Start(t.Context()))
	}
	s.finish(apply).exits(0)
	s.rolloutIsComplete()
}

func TestAccFault_brokerAway(t *testing.T) {
	slowSuite(t)
	needLauncher(t)
	own, err := testcluster.Open(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, own.Close()) })
	s := scenarioOn(t, own.Connect)

	apply := s.configure(fleet(rolloutSize, nil)).start("apply", "-auto-approve")
	apply.AwaitOutput("Creation complete")
	must(t, own.Broker.Suspend())
	time.Sleep(20 * time.Second)
	must(t, own.Broker.Resume())
	s.finish(apply).exits(0)
	s.rolloutIsComplete()
}

func TestAccFault_startingWorker(t *testing.T) {
	acceptance(t)
	needKafka(t, "3.7")
	s := scenarioOn(t, ownCluster(t, testcluster.Options{}))
	const size = 100
	s.configure(fleet(size, nil, `state = "stopped"`), reading("connectors", "all", "length(it.names)", "depends_on = [kafka-connect_connector.fleet]"))
	s.apply("-parallelism=50")

	only := s.cluster.Workers()[0]
	must(t, only.Kill())
	must(t, only.Launch())
	s.setenv("KAFKA_CONNECT_URL=" + only.URL)
	s.apply("-refresh-only")
	equal(t, "connectors listed", s.output("all"), strconv.Itoa(size))
	equal(t, "connectors in state", len(s.instances("fleet")), size)
}

// A real worker's list is partial for too short a time to be sure of meeting it.
func TestAccFault_partialList(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.9")
	s.configure(source("a", nil)).apply()

	var started atomic.Bool
	unready := faultproxy.Reply(http.StatusServiceUnavailable, "application/json", `{"status":"starting","message":"Worker is still starting up."}`)
	s.proxy.Intercept(faultproxy.Chain(
		faultproxy.On(http.MethodGet, "^/health$", 4, s.met(unready)),
		faultproxy.On(http.MethodGet, "^/health$", 0, faultproxy.BeforeReply(func() { started.Store(true) })),
		func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.URL.Path == "/connectors" && !started.Load() {
				_, _ = w.Write([]byte("{}"))
				return
			}
			next.ServeHTTP(w, r)
		}))
	s.configure(source("a", nil), reading("connectors", "all", "it.names", ownConnectors)).apply().says("0 added").wrote()
	equal(t, "connectors listed", s.output("all"), `["ID-a"]`)
}

// Real workers give this failure too seldom to be made to.
func TestAccFault_startedBeforeItsConfigWasRead(t *testing.T) {
	s := newScenario(t)
	const trace = "java.lang.NullPointerException: Cannot invoke \"java.util.Map.get(Object)\" because \"connProps\" is null\n" +
		"\tat org.apache.kafka.connect.runtime.Worker.startConnector(Worker.java:318)\n"
	var restarted atomic.Bool
	spoilt := faultproxy.Rewrite(func(body []byte) []byte {
		var list map[string]map[string]any
		if json.Unmarshal(body, &list) != nil || restarted.Load() {
			return body
		}
		for _, connector := range list {
			connector["status"] = map[string]any{"connector": keys{"state": "FAILED", "worker_id": "w:8083", "trace": trace}}
		}
		body, _ = json.Marshal(list)
		return body
	})
	s.inject(http.MethodGet, "^/connectors$", 0, spoilt)
	s.configure(source("a", nil)).applyFails().says("NullPointerException").wrote("POST", "POST a/restart")

	s.proxy.Intercept(faultproxy.Chain(
		faultproxy.On(http.MethodGet, "^/connectors$", 0, spoilt),
		faultproxy.On(http.MethodPost, "/restart$", 0, faultproxy.BeforeReply(func() { restarted.Store(true) }))))
	s.configure(source("b", nil)).apply("-target="+address("b")).wrote("POST", "POST b/restart")
}

func TestAccInterrupt_create(t *testing.T) {
	acceptance(t)
	for name, test := range map[string]struct {
		seed string
		at   []string
	}{
		"before the write":   {"", []string{"GET /status$"}},
		"during the write":   {"", []string{"POST ^/connectors$"}},
		"during the wait":    {"", []string{"POST ^/connectors$", "GET ^/connectors$"}},
		"before seeding":     {sourceAt(1), []string{"POST ^/connectors$"}},
		"during seeding":     {sourceAt(1), []string{"PATCH /offsets$"}},
		"during first start": {sourceAt(1), []string{"PUT /resume$"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			want, seed := count(0, 3), ""
			if test.seed != "" {
				needKafka(t, "3.7")
				want, seed = count(1, 3), "initial_offsets = { "+test.seed+" }"
			}
			s.configure(source("a", keys{"records": "3"}, seed)).interruptAt(test.at...)
			equal(t, "connectors in state", len(s.instances("a")), len(s.names()))

			s.apply()
			s.stateEqualsCluster()
			settlesAt(t, "records", s.records, want)
			s.plan(noChanges)
		})
	}
}

func TestAccInterrupt_update(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(source("a", nil)).apply()
	s.configure(source("a", taskFails.with(keys{"task.start.delay.ms": "8000"}))).interruptAt("PUT /config$")
	equal(t, "state has the new config", strings.Contains(s.attribute("a", "config"), cause), true)

	// The task is still starting, and shows the RUNNING of the old config.
	s.applyFails().says(rootCause)
}

func TestAccFault_unassignedHidesThePause(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(source("a", nil)).apply()
	s.configure(source("a", nil, `state = "paused"`)).apply()
	s.proxy.Intercept(faultproxy.Rewrite(func(body []byte) []byte { return bytes.ReplaceAll(body, []byte("PAUSED"), []byte("UNASSIGNED")) }))

	if atLeast(s.cluster.Version(), "3.6") {
		s.configure(source("a", nil, `state = "paused"`), offsets("a", sourceAt(1), `timeouts { create = "3s" }`)).applyFails().says("UNASSIGNED").wrote()
	}
	s.configure(source("a", nil, `state = "running"`, "wait_for_healthy = false")).apply().wrote("PUT a/resume")
}

func TestAccInterrupt_offsets(t *testing.T) {
	acceptance(t)
	for name, requests := range map[string][]string{
		"during the stop":      {"PUT /stop$"},
		"while tasks exit":     {"PUT /stop$", "GET ^/connectors$"},
		"during the write":     {"PATCH /offsets$"},
		"during the read-back": {"PATCH /offsets$", "GET /offsets$"},
		"during the resume":    {"PUT /resume$"},
		"during the wait":      {"PUT /resume$", "GET ^/connectors$"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			s.configure(s.runningSource(), offsets("a", sourceAt(2))).interruptAt(requests...)
			s.becomes("a", "RUNNING RUNNING")
			s.stateEqualsCluster()

			s.apply()
			settlesAt(t, "records", s.records, []string{"0", "1", "2", "2"})
			s.plan(noChanges)
		})
	}
}

func TestAccFault_resumeFailsAfterOffsetWrite(t *testing.T) {
	s := newScenario(t)
	deployed := s.runningSource()
	s.inject(http.MethodPut, "/resume$", 0, connectError(500, "Something unforeseen"))
	s.configure(deployed, offsets("a", sourceAt(2))).apply().says("Offsets moved, but the connector is still stopped")
	s.isNow("a", "STOPPED")

	s.proxy.Intercept(nil)
	s.apply().says("Connector will be resumed").wrote("PUT a/resume")
	settlesAt(t, "records", s.records, []string{"0", "1", "2", "2"})
	s.plan(noChanges)
}

func TestAccFault_offsetWriteAppliedLater(t *testing.T) {
	s := newScenario(t)
	deployed := s.runningSource()
	s.inject(http.MethodPatch, "/offsets$", 1, faultproxy.ApplyLater(3*time.Second))
	s.configure(deployed, offsets("a", sourceAt(2))).apply()
	time.Sleep(3 * time.Second)
	settlesAt(t, "records", s.records, []string{"0", "1", "2", "2"})
	s.plan(noChanges)
}
