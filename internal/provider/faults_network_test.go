package provider_test

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func connectError(status int, message string) faultproxy.Fault {
	return faultproxy.Reply(status, "application/json", fmt.Sprintf(`{"error_code":%d,"message":%q}`, status, message))
}

func page(status int) faultproxy.Fault {
	return faultproxy.Reply(status, "text/html", "<html><body>"+http.StatusText(status)+"</body></html>")
}

// transientFaults are all cured by trying again.
var transientFaults = []struct {
	name  string
	fault faultproxy.Fault
}{
	{"lost reply", faultproxy.LoseReply()},
	{"dropped", faultproxy.Drop()},
	{"truncated", faultproxy.Truncate()},
	{"half the JSON", faultproxy.Rewrite(func(body []byte) []byte { return body[:len(body)/2] })},
	{"rebalance", connectError(500, "Request cannot be completed because a rebalance is expected")},
	{"forwarding", connectError(500, "IO Error trying to forward REST request: java.net.ConnectException: Connection refused")},
	{"stale", connectError(409, "Cannot complete request momentarily due to stale configuration (typically caused by a concurrent config change)")},
	{"no leader", connectError(409, "Cannot complete request because of a conflicting operation (e.g. worker rebalance)")},
	{"429", page(429)},
	{"502", page(502)},
	{"503", page(503)},
	{"gateway 404", faultproxy.Reply(404, "application/json", `{"message":"no Route matched with those values"}`)},
	{"starting worker", page(404)},
	{"stopping worker", faultproxy.Reply(500, "text/html", "")},
}

// onFirstOfEach breaks the first request of each method and path.
func onFirstOfEach(fault faultproxy.Fault) faultproxy.Fault {
	var faults []faultproxy.Fault
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		for _, path := range []string{"^/$", "^/health$", "^/connectors$", "^/connectors/[^/]*$", "/config$", "/status$", "/tasks$", "/restart$", "/stop$", "/resume$", "/offsets$"} {
			faults = append(faults, faultproxy.On(method, path, 1, fault))
		}
	}
	return faultproxy.Chain(faults...)
}

func TestAccFault_transient(t *testing.T) {
	acceptance(t)
	for i, test := range transientFaults {
		t.Run(test.name, func(t *testing.T) {
			s := newScenario(t)
			if i > 0 {
				skipIfShort(t)
			}
			broken := func(blocks ...string) *scenario {
				s.proxy.Intercept(onFirstOfEach(s.met(test.fault)))
				return s.configure(blocks...)
			}
			broken(source("a", keys{"records": "2"})).apply().quietly()
			s.stateEqualsCluster()
			updated := source("a", keys{"records": "3"})
			broken(updated).apply().quietly()
			broken(updated).plan(noChanges).quietly()
			if atLeast(s.cluster.Version(), "3.6") {
				s.commits("a", "3")
				broken(updated, offsets("a", sourceAt(2))).apply()
				settlesAt(t, "records", s.records, []string{"0", "1", "2", "2"})
				equal(t, "previous", strings.Contains(s.attribute("move", "previous"), `position\":3`), true)
				s.plan(noChanges)
			}
			broken().apply()
			s.stateEqualsCluster()
		})
	}
}

func TestAccFault_lostReplyToPauseAndReset(t *testing.T) {
	s := newScenario(t)
	deployed := s.runningSource()
	s.inject(http.MethodDelete, "/offsets$", 1, faultproxy.LoseReply())
	s.configure(deployed, offsets("a", "reset = true")).apply()
	settlesAt(t, "records", s.records, append(count(0, 3), count(0, 3)...))
	s.plan(noChanges)

	s.inject(http.MethodPut, "/pause$", 1, faultproxy.LoseReply())
	s.configure(source("a", keys{"records": "3"}, `state = "paused"`)).apply()
	s.isNow("a", "PAUSED PAUSED")
	s.plan(noChanges)
}

func TestAccFault_slowPost(t *testing.T) {
	s := newScenario(t)
	skipIfShort(t)
	s.inject(http.MethodPost, "^/connectors$", 1, faultproxy.BeforeReply(func() { time.Sleep(15 * time.Second) }))
	equal(t, "POSTs", s.configure(source("a", nil)).apply().count(http.MethodPost, "/connectors"), 1)
	s.stateEqualsCluster()

	s.setenv("KAFKA_CONNECT_REQUEST_TIMEOUT=5s")
	s.inject(http.MethodPost, "^/connectors$", 1, faultproxy.BeforeReply(func() { time.Sleep(7 * time.Second) }))
	s.configure(source("a", nil), source("b", nil)).apply()
	s.stateEqualsCluster()
	s.plan(noChanges)
}

func TestAccFault_writeAppliedLater(t *testing.T) {
	s := newScenario(t)
	late := func(method, path string) {
		s.inject(method, path, 0, faultproxy.ApplyLater(2*time.Second))
	}
	late(http.MethodPost, "^/connectors$")
	s.configure(source("a", nil)).apply()
	s.stateEqualsCluster()

	late(http.MethodPut, "/config$")
	s.configure(source("a", keys{"batch.size": "2"})).apply()
	equal(t, "batch.size", s.config("a")["batch.size"], "2")
	s.plan(noChanges)
}

func TestAccFault_outcomeUnknownAtTimeout(t *testing.T) {
	s := newScenario(t)
	s.inject(http.MethodPost, "^/connectors$", 0, connectError(500, "Request timed out"))
	s.configure(source("a", nil, `timeouts { create = "5s" }`)).applyFails().says("Cannot tell whether the connector was created", `id = "ID-a"`)
}

func TestAccFault_updateNeverArrives(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(source("a", nil)).apply()
	before := s.attribute("a", "config")

	s.inject(http.MethodPut, "/config$", 0, page(503))
	s.configure(source("a", keys{"batch.size": "2"}, `timeouts { update = "3s" }`)).applyFails().says("Timed out", "503").omits("<html>")
	equal(t, "config in state", s.attribute("a", "config"), before)
	s.plan(changes)
}

func TestAccFault_neverFalselyDeleted(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(source("a", nil, `timeouts { read = "4s" }`)).apply()
	emptyList := faultproxy.On(http.MethodGet, "^/connectors$", 0, faultproxy.Reply(200, "application/json", "{}"))
	own := "^" + s.path("a") + "$"

	for message, fault := range map[string]faultproxy.Fault{
		"not from Kafka Connect": faultproxy.Reply(404, "application/json", `{"message":"Connector not found"}`),
		"login page":             faultproxy.Reply(200, "text/html", "<html>Sign in</html>"),
		"HTTP 404 Not Found":     faultproxy.Chain(emptyList, faultproxy.On("", own, 0, connectError(404, "HTTP 404 Not Found"))),
	} {
		s.proxy.Intercept(fault)
		s.applyFails("-refresh-only").says(message).omits("<html>")
		s.stateEqualsCluster()
	}

	// A follower that lags says "not found" once.
	s.proxy.Intercept(faultproxy.Chain(emptyList, faultproxy.On("", own, 1, s.met(connectError(404, "Connector "+s.name("a")+" not found")))))
	s.configure(source("a", nil)).apply().says("0 added").wrote()

	s.inject(http.MethodDelete, own, 0, page(404))
	s.configure(source("a", nil, `timeouts { delete = "3s" }`)).apply()
	s.applyFails("-destroy").says("Cannot delete connector")
	s.stateEqualsCluster()
}

func TestAccFault_listenerOpensLate(t *testing.T) {
	s := newScenario(t)
	late, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	s.setenv("KAFKA_CONNECT_URL=http://" + late)
	apply := s.configure(source("a", nil)).start("apply", "-auto-approve")

	apply.AwaitOutput("Creating...")
	time.Sleep(5 * time.Second)
	target, err := url.Parse(s.proxy.URL)
	must(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", late)
	must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: httputil.NewSingleHostReverseProxy(target)}}
	server.Start()
	defer server.Close()
	s.finish(apply).exits(0)
	s.stateEqualsCluster()
	s.plan(noChanges)
}

func TestAccFault_nothingAnswers(t *testing.T) {
	s := newScenario(t)
	skipIfShort(t)
	s.configure(fleet(20, nil, "wait_for_healthy = false")).apply()
	s.proxy.Intercept(page(404))
	plan := s.plan(refused, "-parallelism=1").says("Nothing has answered as Kafka Connect for 30s").omits("<html>", "probe")
	equal(t, "errors", strings.Count(plan.Output, "Error: "), 1)
}

// TestAccFault_random takes its seeds from KAFKA_CONNECT_TEST_SEEDS, as in "1-100".
func TestAccFault_random(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	var first, last uint64
	seeds := "1-1"
	if fullSuite() {
		seeds = "1-3"
	}
	_, err := fmt.Sscanf(cmp.Or(os.Getenv("KAFKA_CONNECT_TEST_SEEDS"), seeds), "%d-%d", &first, &last)
	must(t, err)
	cluster := ownCluster(t, testcluster.Options{})
	for seed := first; seed <= last; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			acceptance(t)
			s := scenarioOn(t, cluster)
			var faults []faultproxy.Fault
			anyMet := s.met(faultproxy.Chain())
			for _, transient := range transientFaults {
				faults = append(faults, faultproxy.Chain(anyMet, transient.fault))
			}
			s.proxy.Intercept(faultproxy.Random(seed, 0.2, faults...))
			const size = 50
			for _, batch := range []string{"1", "2"} {
				s.configure(fleet(size, keys{"batch.size": batch, "fail.task.start": "false"})).apply("-parallelism=25")
				s.stateEqualsCluster()
				for i := range size {
					equal(t, "batch.size", s.config(strconv.Itoa(i))["batch.size"], batch)
					s.isNow(strconv.Itoa(i), "RUNNING RUNNING")
				}
				s.plan(noChanges)
			}
			// The faults now hit rollbacks too.
			const bad = 5
			s.configure(fleet(size, keys{"batch.size": "2", "fail.task.start": fmt.Sprintf("${count.index < %d}", bad)}))
			equal(t, "rollbacks", strings.Count(s.applyFails("-parallelism=25").text(), runsAgain), bad)
			s.stateEqualsCluster()
			for i := range bad {
				equal(t, "fail.task.start", s.config(strconv.Itoa(i))["fail.task.start"], "false")
				s.isNow(strconv.Itoa(i), "RUNNING RUNNING")
			}
			s.destroy("-parallelism=25")
			s.stateEqualsCluster()
		})
	}
}
