package lifecycle

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

// simulation is a distributed Connect cluster on the fake clock of testing/synctest.
// Each connector has one task, which behaves as these keys of its config say:
//
//	stop, start  how long that takes
//	fail         how long after its start it fails
//	password     it fails at its start if this one is revoked
//	emits        the topic that it writes to
//	hangs        it cannot pause
//	tasks        "none" for no task configs, "throw" to keep the old ones
//
// As in Connect, a status changes only when a worker writes one, so an old one stands while a task stops and starts.
type simulation struct {
	t   *testing.T
	ctx context.Context //nolint:containedctx // It ends the workers.

	mu         sync.Mutex
	workers    map[string]*simWorker
	connectors map[string]*simConnector
	revoked    map[string]bool
	// writes lists the requests that changed something, as "PUT a/config".
	writes []string
	// showsStops makes a stopped task UNASSIGNED, as Connect does if it has rebalanced since the task's start.
	showsStops bool
	// hidesMarks makes every RESTARTING pass between two reads.
	hidesMarks bool
	// intercept, if set, may answer a request in the cluster's place.
	intercept func(http.ResponseWriter, *http.Request) bool
}

const rebalanceTime = 200 * time.Millisecond

// simWorker has one thread, which takes turns at its requests and at the restarts in the config topic.
type simWorker struct {
	dead               bool
	requests, restarts []func()
	wake               chan struct{}
}

type simConnector struct {
	config, taskConfig map[string]string
	target             connect.State
	owner, taskOwner   string
	own, task          connect.InstanceStatus
	// runsOn is the config of the task that is up, starts counts the tasks so far, and instance ends with each.
	runsOn           map[string]string
	starts, instance int
	topics           []string
}

// simulate runs a test on the workers w1 and w2. The client talks to w1.
func simulate(t *testing.T, test func(*simulation)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{t: t, ctx: t.Context(), workers: map[string]*simWorker{}, connectors: map[string]*simConnector{}, revoked: map[string]bool{}}
		for _, id := range []string{"w1", "w2"} {
			s.workers[id] = &simWorker{wake: make(chan struct{}, 1)}
			go s.runWorker(s.workers[id])
		}
		t.Cleanup(func() { time.Sleep(time.Hour) }) // the bubble must outlast every timer
		test(s)
	})
}

// newRun is a provider process.
func (s *simulation) newRun() *Cluster {
	return NewCluster(connect.New(connect.Config{URLs: []*url.URL{{Scheme: "http", Host: "w1"}}, Transport: s}), nil)
}

func (s *simulation) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// sleep lets go of the lock meanwhile.
func (s *simulation) sleep(d time.Duration) {
	s.mu.Unlock()
	defer s.mu.Lock()
	time.Sleep(d)
}

func (s *simulation) runWorker(w *simWorker) {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-w.wake:
		}
		s.locked(func() {
			for _, queue := range []*[]func(){&w.requests, &w.restarts} {
				batch := *queue
				*queue = nil
				for _, work := range batch {
					work()
				}
			}
		})
	}
}

func (w *simWorker) add(queue *[]func(), work func()) {
	if !w.dead {
		*queue = append(*queue, work)
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

func (s *simulation) request(worker string, work func()) {
	s.workers[worker].add(&s.workers[worker].requests, work)
}

// await returns once a worker's thread has done the work.
func (s *simulation) await(ctx context.Context, worker string, work func()) {
	done := make(chan struct{})
	s.request(worker, func() { work(); close(done) })
	s.mu.Unlock()
	defer s.mu.Lock()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func duration(config map[string]string, key string) time.Duration {
	d, _ := time.ParseDuration(config[key])
	return d
}

func (s *simulation) stopTask(c *simConnector) {
	c.instance++
	takes := min(duration(c.runsOn, "stop"), 5*time.Second)
	c.runsOn = nil
	s.sleep(takes)
	if s.showsStops {
		c.task.State = unassigned
	}
}

func (s *simulation) startTask(c *simConnector) {
	c.instance++
	instance, config, worker := c.instance, c.taskConfig, c.taskOwner
	if config == nil || c.target != running {
		c.task = connect.InstanceStatus{State: cmp.Or(map[bool]connect.State{true: paused}[config != nil], unassigned), WorkerID: worker}
		return
	}
	c.starts++
	go s.locked(func() {
		s.sleep(cmp.Or(duration(config, "start"), 20*time.Millisecond))
		if c.instance == instance && !s.revoked[config["password"]] && config["fail"] != "0s" {
			c.runsOn, c.task = config, connect.InstanceStatus{State: running, WorkerID: worker}
			if config["fail"] == "" {
				return
			}
			s.sleep(duration(config, "fail"))
		}
		if c.instance == instance {
			c.fail("java.io.IOException: broken " + config["why"])
		}
	})
}

func (c *simConnector) fail(trace string) {
	c.runsOn, c.task = nil, connect.InstanceStatus{State: failed, WorkerID: c.taskOwner, Trace: trace}
}

// startConnector publishes task configs, and the rebalance that follows starts the task anew.
func (s *simulation) startConnector(c *simConnector) {
	s.sleep(time.Millisecond)
	c.own = connect.InstanceStatus{State: c.target, WorkerID: c.owner}
	next := c.config
	switch {
	case c.target == connect.Stopped, c.target == running && next["tasks"] == "none":
		next = nil
	case c.target == paused, next["tasks"] == "throw":
		return
	}
	if !maps.Equal(next, c.taskConfig) {
		c.taskConfig = next
		s.request(c.taskOwner, func() { s.stopTask(c); s.sleep(rebalanceTime); s.startTask(c) })
	}
}

func (s *simulation) restartOn(worker string, c *simConnector, onlyFailed bool) {
	own := c.owner == worker && (!onlyFailed || c.own.State == failed)
	task := c.taskOwner == worker && c.taskConfig != nil && (!onlyFailed || c.task.State == failed)
	if own && !s.hidesMarks {
		c.own.State = connect.Restarting
	}
	if task {
		s.stopTask(c)
		if !s.hidesMarks {
			c.task = connect.InstanceStatus{State: connect.Restarting, WorkerID: worker}
		}
		s.startTask(c)
	}
	if own {
		s.startConnector(c)
	}
}

func (s *simulation) restart(c *simConnector, onlyFailed bool) {
	for id, w := range s.workers {
		w.add(&w.restarts, func() { s.restartOn(id, c, onlyFailed) })
	}
}

func (s *simulation) store(c *simConnector, config map[string]string) {
	c.config = config
	s.request(c.owner, func() { s.startConnector(c) })
}

func (s *simulation) setTarget(c *simConnector, target connect.State) {
	c.target = target
	s.request(c.taskOwner, func() {
		switch {
		case target == paused && c.runsOn != nil && c.runsOn["hangs"] == "":
			c.task.State = paused
		case target == running && c.task.State == paused && c.runsOn != nil:
			c.task.State = running
		case target == running && c.task.State == paused:
			s.startTask(c)
		}
	})
	s.request(c.owner, func() { s.startConnector(c) })
}

// deploy stores a connector by hand, with its task on the given worker, and lets it settle.
func (s *simulation) deploy(name, taskOwner string, config map[string]string) *simConnector {
	c := &simConnector{target: running, owner: "w1", taskOwner: taskOwner}
	s.locked(func() {
		s.connectors[name] = c
		s.store(c, declared(name, config).Merged())
	})
	time.Sleep(time.Minute)
	s.locked(func() { c.starts = 0 })
	return c
}

// works reports whether the task will keep running, on the stored config.
func (s *simulation) works(c *simConnector) (works bool) {
	s.locked(func() {
		works = c.runsOn != nil && maps.Equal(c.runsOn, c.config) && c.runsOn["fail"] == "" && !s.workers[c.taskOwner].dead
	})
	return works
}

func (c *simConnector) listed(name string) connect.Connector {
	live := connect.Connector{Info: &connect.Info{Name: name, Type: connect.TypeSource, Config: c.config}, Status: &connect.Status{Connector: c.own}}
	if c.taskConfig != nil {
		live.Info.Tasks = []connect.TaskID{{}}
	}
	if c.task.State != "" {
		live.Status.Tasks = []connect.TaskStatus{{InstanceStatus: c.task}}
	}
	return live
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"error_code": status, "message": message})
}

// RoundTrip takes 1 ms, so that no loop can stop the clock.
func (s *simulation) RoundTrip(r *http.Request) (*http.Response, error) {
	if !strings.HasPrefix(r.URL.Path, "/connector-plugins") { // asked under a mutex, which would stop the clock too
		time.Sleep(time.Millisecond)
	}
	w := httptest.NewRecorder()
	s.locked(func() {
		if s.intercept != nil && s.intercept(w, r) {
			return
		}
		if reply := s.answer(w, r); reply != nil {
			_ = json.NewEncoder(w).Encode(reply)
		}
	})
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	resp := w.Result()
	resp.Request = r
	return resp, nil
}

func (s *simulation) answer(w http.ResponseWriter, r *http.Request) any {
	path, ofConnector := strings.CutPrefix(r.URL.Path, "/connectors/")
	switch {
	case path == "/":
		return connect.ServerInfo{Version: "4.3.1"}
	case path == "/health":
		return map[string]string{"status": "healthy"}
	case strings.HasSuffix(path, "/topics/reset"):
		s.connectors[strings.TrimSuffix(path, "/topics/reset")].topics = nil
		return nil
	case path == "/connectors":
		all := map[string]connect.Connector{}
		for name, c := range s.connectors {
			all[name] = c.listed(name)
		}
		return all
	case !ofConnector:
		return []any{} // a plugin's keys
	}
	name, route, _ := strings.Cut(path, "/")
	c := s.connectors[name]
	if c == nil {
		refuse(w, http.StatusNotFound, "Connector "+name+" not found")
		return nil
	}
	if r.Method != http.MethodGet {
		s.writes = append(s.writes, r.Method+" "+path)
		return s.change(w, r, name, route)
	}
	switch route {
	case "status":
		return c.listed(name).Status
	case "topics":
		if topic := c.runsOn["emits"]; topic != "" {
			c.topics = append(c.topics, topic)
		}
		return map[string]any{name: map[string]any{"topics": c.topics}}
	}
	s.await(r.Context(), "w1", func() {})
	if route != "tasks" {
		return c.listed(name).Info
	} else if c.taskConfig == nil {
		return []any{}
	}
	return []any{map[string]any{"config": c.taskConfig}}
}

func (s *simulation) change(w http.ResponseWriter, r *http.Request, name, route string) any {
	c, query := s.connectors[name], r.URL.Query()
	forward := func(owner string, steps ...func()) {
		if s.workers[owner].dead {
			refuse(w, http.StatusConflict, "Cannot complete request momentarily due to no known leader URL, likely because a rebalance was underway.")
			return
		}
		for _, step := range steps {
			s.await(r.Context(), owner, step)
		}
	}
	switch route {
	case "config":
		var config map[string]string
		_ = json.NewDecoder(r.Body).Decode(&config)
		s.store(c, config)
		return c.listed(name).Info
	case "pause", "resume", "stop":
		s.setTarget(c, map[string]connect.State{"pause": paused, "resume": running, "stop": connect.Stopped}[route])
	case "tasks/0/restart":
		forward(c.taskOwner, func() { s.stopTask(c); s.startTask(c) })
	case "restart":
		if query.Get("includeTasks") == "true" || query.Get("onlyFailed") == "true" {
			s.restart(c, query.Get("onlyFailed") == "true")
		} else { // the answer comes from a second request
			forward(c.owner, func() { s.startConnector(c) }, func() {})
		}
	default:
		s.t.Errorf("the simulation lacks %s %s", r.Method, r.URL)
	}
	return nil
}
