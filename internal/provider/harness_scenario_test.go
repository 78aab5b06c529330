package provider_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

// scenario is one user's root module, run by the real CLI. The provider reaches
// the cluster through a proxy that records its requests and can break them.
type scenario struct {
	*worker
	proxy     *faultproxy.Proxy
	workspace *tfcli.Workspace
}

// newScenario starts an acceptance test on the shared cluster.
func newScenario(t *testing.T) *scenario {
	t.Helper()
	acceptance(t)
	return scenarioOn(t, env.Connect)
}

// newLoneScenario starts one on a worker of its own, where no other test's work can use up a short timeout.
func newLoneScenario(t *testing.T) *scenario {
	t.Helper()
	acceptance(t)
	return scenarioOn(t, ownCluster(t, testcluster.Options{}))
}

// scenarioOn gives the HCL local.id, which starts every name, and local.dir, a folder that workers see.
func scenarioOn(t *testing.T, cluster *testcluster.Cluster) *scenario {
	t.Helper()
	s := &scenario{worker: newWorker(t, cluster), proxy: faultproxy.New(cluster.URL())}
	t.Cleanup(s.proxy.Close)
	var err error
	s.workspace, err = cli.NewWorkspace(t.TempDir(), map[string]string{providerAddress: binaryDir})
	must(t, err)
	s.setenv("KAFKA_CONNECT_URL="+s.proxy.URL, "KAFKA_CONNECT_SETTLE_TIME=1s", "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	s.write("harness.tf", fmt.Sprintf(`
		terraform {
			required_providers {
				kafka-connect = { source = %q }
			}
		}
		locals {
			id  = %q
			dir = %q
		}`, providerAddress, s.id, s.dir))
	return s
}

// setenv takes KEY=value entries. A later one wins.
func (s *scenario) setenv(entries ...string) { s.workspace.Env = append(s.workspace.Env, entries...) }

// useDefaultSettleTime undoes the short settle_time that keeps other tests quick.
func (s *scenario) useDefaultSettleTime() { s.setenv("KAFKA_CONNECT_SETTLE_TIME=") }

func (s *scenario) write(name, content string) {
	s.t.Helper()
	must(s.t, s.workspace.Write(name, content))
}

// read returns a file of the workspace, or nothing if there is none.
func (s *scenario) read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.workspace.Dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		must(s.t, err)
	}
	return string(content)
}

// configure replaces the root module's blocks.
func (s *scenario) configure(blocks ...string) *scenario {
	s.t.Helper()
	s.write("main.tf", strings.Join(blocks, "\n")+"\n")
	return s
}

func (s *scenario) start(args ...string) *tfcli.Process {
	s.t.Helper()
	s.proxy.Reset()
	process, err := s.workspace.Start(s.t.Context(), args...)
	must(s.t, err)
	return process
}

func (s *scenario) finish(process *tfcli.Process) result {
	s.t.Helper()
	r := result{Result: process.Wait(), s: s}
	r.requests = s.proxy.Requests()
	return r.omits("DATA RACE", "panic:", "Plugin did not respond", "bug in the provider", "Provider produced")
}

func (s *scenario) run(args ...string) result {
	s.t.Helper()
	return s.finish(s.start(args...))
}

func (s *scenario) apply(args ...string) result {
	s.t.Helper()
	return s.run(append([]string{"apply", "-auto-approve"}, args...)...).exits(0)
}

func (s *scenario) applyFails(args ...string) result {
	s.t.Helper()
	return s.run(append([]string{"apply", "-auto-approve"}, args...)...).exits(1)
}

func (s *scenario) destroy(args ...string) result {
	s.t.Helper()
	return s.apply(append(args, "-destroy")...)
}

func (s *scenario) plan(exitCode int, args ...string) result {
	s.t.Helper()
	return s.run(append([]string{"plan", "-detailed-exitcode"}, args...)...).exits(exitCode).wrote()
}

// Exit codes of a plan.
const (
	noChanges = 0
	refused   = 1
	changes   = 2
)

// met fails the test if no request ever meets the fault.
func (s *scenario) met(fault faultproxy.Fault) faultproxy.Fault {
	s.t.Helper()
	var met atomic.Bool
	s.t.Cleanup(func() {
		s.t.Helper()
		if !met.Load() && !s.t.Failed() && !s.t.Skipped() {
			s.t.Error("no request met the fault")
		}
	})
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		met.Store(true)
		fault(w, r, next)
	}
}

// inject is faultproxy.On for a request that must come.
func (s *scenario) inject(method, pathRegexp string, times int, fault faultproxy.Fault) {
	s.t.Helper()
	s.proxy.Intercept(faultproxy.On(method, pathRegexp, times, s.met(fault)))
}

// interruptAt applies, and presses Ctrl-C once the worker has carried out the
// requests in that order. Each is a method, a space and a regexp for the path.
func (s *scenario) interruptAt(requests ...string) {
	s.t.Helper()
	started := make(chan *tfcli.Process, 1)
	reached := func() {
		process := <-started
		_ = process.Interrupt() // the test fails below if this did
		process.AwaitOutput("Stopping operation")
	}
	for _, request := range slices.Backward(requests) {
		method, pathRegexp, _ := strings.Cut(request, " ")
		fault := faultproxy.On(method, pathRegexp, 1, faultproxy.BeforeReply(reached))
		reached = func() { s.proxy.Intercept(fault) }
	}
	reached()
	defer s.proxy.Intercept(nil)
	process := s.start("apply", "-auto-approve")
	started <- process
	s.finish(process).says("Interrupt received")
}

type stateFile struct {
	Outputs   map[string]struct{ Value any }
	Resources []struct {
		Mode, Name string
		Instances  []stateInstance
	}
}

type stateInstance struct {
	Status     string
	Attributes map[string]any
	Private    []byte
}

func (s *scenario) state() (state stateFile) {
	s.t.Helper()
	if text := s.read("terraform.tfstate"); text != "" {
		decodeJSON(s.t, []byte(text), &state)
	}
	return state
}

// instances returns what state holds for the resources with a label, or for all if it is empty.
func (s *scenario) instances(label string) (instances []stateInstance) {
	s.t.Helper()
	for _, resource := range s.state().Resources {
		if resource.Mode == "managed" && (label == "" || resource.Name == label) {
			instances = append(instances, resource.Instances...)
		}
	}
	return instances
}

// attribute returns an attribute of the one resource with a label, as JSON.
func (s *scenario) attribute(label, name string) string {
	s.t.Helper()
	instances := s.instances(label)
	equal(s.t, "instances of "+label+" in state", len(instances), 1)
	return s.compactJSON(instances[0].Attributes[name])
}

// output returns an output as JSON.
func (s *scenario) output(name string) string {
	s.t.Helper()
	return s.compactJSON(s.state().Outputs[name].Value)
}

// pasted returns an output as a user would copy it into HCL.
func (s *scenario) pasted(name string) string {
	s.t.Helper()
	return strings.ReplaceAll(s.output(name), `"ID"`, "local.id")
}

// compactJSON sorts keys, and writes the test's ID as ID.
func (s *scenario) compactJSON(value any) string {
	s.t.Helper()
	text, err := json.Marshal(value)
	must(s.t, err)
	return strings.ReplaceAll(string(text), s.id, "ID")
}

func decodeJSON(t *testing.T, data []byte, into any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("decoding %q: %v", data, err)
	}
}

// result is what one command printed and sent. Its checks end the test if they fail.
type result struct {
	tfcli.Result
	s        *scenario
	requests []faultproxy.Request
}

func (r result) exits(code int) result {
	r.s.t.Helper()
	if r.ExitCode != code {
		r.s.t.Fatalf("exit code is %d, want %d:\n%s", r.ExitCode, code, r.Output)
	}
	return r
}

// text is the output on one line, since the CLI wraps it, with the test's ID as ID.
func (r result) text() string {
	return strings.ReplaceAll(strings.Join(strings.Fields(r.Output), " "), r.s.id, "ID")
}

func (r result) says(fragments ...string) result {
	r.s.t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(r.text(), fragment) {
			r.s.t.Fatalf("output lacks %q:\n%s", fragment, r.Output)
		}
	}
	return r
}

func (r result) omits(fragments ...string) result {
	r.s.t.Helper()
	for _, fragment := range fragments {
		if strings.Contains(r.text(), fragment) {
			r.s.t.Fatalf("output has %q:\n%s", fragment, r.Output)
		}
	}
	return r
}

// quietly checks that the provider gave no warning. The CLI gives one of its own.
func (r result) quietly() result {
	r.s.t.Helper()
	if strings.Count(r.Output, "Warning: ") > strings.Count(r.Output, "Warning: Provider development overrides") {
		r.s.t.Fatalf("output has a warning:\n%s", r.Output)
	}
	return r
}

// writes lists the requests that change the cluster, as "PUT a/config", with retries folded.
// A repeat is a retry only if the attempt before it did not succeed. Restarts that a proof may
// or may not need are left out: one after a config write, and forwarded ones after any other.
func (r result) writes() []string {
	var writes []string
	failed, last := map[string]bool{}, map[string]string{}
	for _, request := range r.requests {
		if request.Method == http.MethodGet || strings.HasSuffix(request.Path, "/validate") {
			continue
		}
		path := strings.TrimPrefix(strings.TrimPrefix(request.Path, "/connectors"), "/"+r.s.id+"-")
		write := strings.TrimSpace(request.Method + " " + path)
		label, route, _ := strings.Cut(path, "/")
		if route == "restart" && strings.Contains(request.Query, "true") {
			route = "flagged"
		}
		switch {
		case failed[write+request.Body]:
		case strings.HasSuffix(route, "restart") && last[label] == "flagged":
		case route == "flagged" && last[label] == "config":
			last[label] = route
		default:
			writes, last[label] = append(writes, write), route
		}
		failed[write+request.Body] = !request.Succeeded()
	}
	return writes
}

func (r result) wrote(want ...string) result {
	r.s.t.Helper()
	equal(r.s.t, "writes of:\n"+r.Output, r.writes(), want)
	return r
}

// count counts the requests with a method whose path ends in suffix.
func (r result) count(method, suffix string) (n int) {
	for _, request := range r.requests {
		if request.Method == method && strings.HasSuffix(request.Path, suffix) {
			n++
		}
	}
	return n
}
