package connect

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"testing"
)

// ordersWrite is the write that ordersInfo shows. Like the real one, its Matches accepts a mask.
var ordersWrite = ConfigWrite{
	Name:    "orders",
	Config:  map[string]string{"name": "orders", "topics": "a"},
	Matches: func(stored map[string]string) bool { return stored["topics"] == "a" || stored["topics"] == "****" },
}

var (
	foundOther  = answer(200, `{"name":"orders","config":{"name":"orders","topics":"b"}}`)
	foundMasked = answer(200, `{"name":"orders","config":{"name":"orders","topics":"****"}}`)
	fullList    = answer(200, `{"orders":{"info":`+ordersInfo+`,"status":{"connector":{"state":"RUNNING"}}}}`)
)

func TestCheckName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"orders", "a b", "a+b", "a->b.MirrorSourceConnector", "what?#", "größe", "..."} {
		if err := CheckName(name); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
	for _, name := range []string{"", ".", "..", " a", "a\n", "a\tb", "a\u0085b", "a/b", `a\b`, "a%41", "a;b", "{a", "a}"} {
		if CheckName(name) == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}

func TestOnlyAConfirmed404MeansAbsent(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		answers []http.HandlerFunc
		want    error
		seen    []string
	}{
		"said twice":        {[]http.HandlerFunc{notFound}, ErrNotFound, []string{getOrders, getHealth, getOrders}},
		"a lagging worker":  {[]http.HandlerFunc{notFound, found}, nil, []string{getOrders, getHealth, getOrders}},
		"a starting worker": {[]http.HandlerFunc{htmlMissing, found}, nil, []string{getOrders, getOrders}},
		"no such route":     {[]http.HandlerFunc{noRoute}, errNoRoute, []string{getOrders}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, w := scripted(t, script{getOrders: test.answers, getHealth: {healthy}})
			_, err := c.Connector(bounded(t), "orders")
			expectError(t, err, test.want)
			w.expect(t, test.seen...)
		})
	}
}

func TestListWaitsForAWorkerThatHasCaughtUp(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		script script
		seen   []string
	}{
		"healthy":    {script{getHealth: {healthy}, getList: {fullList}}, []string{getHealth, getList}},
		"starting":   {script{getHealth: {starting, healthy}, getList: {fullList}}, []string{getHealth, getHealth, getList}},
		"before 3.9": {script{getHealth: {noRoute}, getProbe: {notFound}, getList: {fullList}}, []string{getHealth, getProbe, getList}},
		"not yet serving": {
			script{getHealth: {htmlMissing, starting, healthy}, getProbe: {htmlMissing, notFound}, getList: {fullList}},
			[]string{getHealth, getProbe, getProbe, getHealth, getHealth, getList},
		},
		"a gateway's own health page": {
			script{getHealth: {answer(200, `{"status":"UP"}`)}, getProbe: {notFound}, getList: {fullList}},
			[]string{getHealth, getProbe, getList},
		},
		"credentials limited to some connectors": {
			script{getHealth: {refusal(403, "No")}, getProbe: {refusal(403, "No")}, getList: {fullList}},
			[]string{getHealth, getProbe, getHealth, getList},
		},
		"restarted, with a partial list": {
			script{getHealth: {healthy}, getList: {drop, answer(200, `{}`), fullList}},
			[]string{getHealth, getList, getList, getHealth, getList},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c, w := scripted(t, test.script)
			connectors, err := c.ListStarted(bounded(t))
			expectError(t, err, nil)
			if len(connectors) != 1 || connectors["orders"].Status.Connector.State != Running {
				t.Errorf("got %+v", connectors)
			}
			w.expect(t, test.seen...)
		})
	}
}

func TestGatewaysThatHideHealthCauseNoFailover(t *testing.T) {
	t.Parallel()
	first, second := newWorker(t, script{getHealth: {htmlMissing}, getProbe: {notFound}, getList: {fullList}}), newWorker(t, nil)
	_, err := newClient(t, Config{}, first.URL, second.URL).ListStarted(bounded(t))
	expectError(t, err, nil)
	second.expect(t)
}

func TestListUnstarted(t *testing.T) {
	t.Parallel()
	const getInfos = "GET /connectors?expand=info"
	c, w := scripted(t, script{
		getHealth: {healthy},
		getNames:  {answer(200, `["orders"]`), answer(200, `["orders","new"]`)},
		getInfos:  {answer(200, `{"orders":{"info":`+ordersInfo+`},"new":{"info":`+ordersInfo+`}}`)},
	})
	for i, want := range [][]string{nil, {"new"}} {
		got, err := c.ListUnstarted(bounded(t), map[string]Connector{"orders": {Info: &Info{}}})
		expectError(t, err, nil)
		if names := slices.Collect(maps.Keys(got)); !slices.Equal(names, want) || w.count(getInfos) != i {
			t.Errorf("got %q after %d lists of configs, want %q after %d", names, w.count(getInfos), want, i)
		}
	}
}

func TestCreateSendsAnInitialStateOnlyIfNeeded(t *testing.T) {
	t.Parallel()
	for state, want := range map[State]string{
		Running: `{"config":{"name":"orders","topics":"a"},"name":"orders"}`,
		Paused:  `{"config":{"name":"orders","topics":"a"},"initial_state":"PAUSED","name":"orders"}`,
	} {
		c, w := scripted(t, script{postOrders: {answer(201, ordersInfo, "Location", "/connectors/orders")}})
		_, err := c.CreateConnector(bounded(t), ordersWrite, state)
		expectError(t, err, nil)
		if got := w.requests()[0].body; got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
}

func TestConfigWrites(t *testing.T) {
	t.Parallel()
	taken := refusal(409, "Connector orders already exists")
	tests := map[string]struct {
		script script
		seen   []string
		stored bool
		want   error
	}{
		"a taken name is not read back": {script{postOrders: {taken}}, []string{postOrders}, false, ErrAlreadyExists},
		"not applied, so sent again":    {script{postOrders: {notLeader, found}}, []string{postOrders, postOrders}, true, nil},
		"reply lost":                    {script{postOrders: {drop}, getOrders: {found}}, []string{postOrders, getOrders}, true, nil},
		"reply lost, values masked":     {script{postOrders: {drop}, getOrders: {foundMasked}}, []string{postOrders, getOrders}, true, nil},
		"request lost":                  {script{postOrders: {drop, found}, getOrders: {notFound}}, []string{postOrders, getOrders, postOrders}, true, nil},
		"applied late": {
			script{postOrders: {refusal(500, "Request timed out"), taken}, getOrders: {notFound, found}},
			[]string{postOrders, getOrders, postOrders, getOrders}, true, nil,
		},
		"someone else's connector": {
			script{postOrders: {drop, taken}, getOrders: {foundOther}},
			[]string{postOrders, getOrders, postOrders, getOrders}, false, ErrAlreadyExists,
		},
		"standalone keeps what did not start": {
			script{postOrders: {refusal(500, "Failed to transition connector orders to state STARTED")}, getOrders: {found}},
			[]string{postOrders, getOrders}, true, ErrStoredButFailed,
		},
		"update, reply lost":   {script{putOrders: {answer(504, "")}, getOrders: {found}}, []string{putOrders, getOrders}, true, nil},
		"update, request lost": {script{putOrders: {drop, found}, getOrders: {foundOther}}, []string{putOrders, getOrders, putOrders}, true, nil},
		"a mask proves no update": {
			script{putOrders: {drop, found}, getOrders: {foundMasked}}, []string{putOrders, getOrders, putOrders}, true, nil,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, w := scripted(t, test.script)
			var info *Info
			var err error
			if test.script[putOrders] != nil {
				info, err = c.UpdateConnector(bounded(t), ordersWrite)
			} else {
				info, err = c.CreateConnector(bounded(t), ordersWrite, Running)
			}
			expectError(t, err, test.want)
			if stored := info != nil && info.Name == "orders"; stored != test.stored {
				t.Errorf("got %+v, want stored = %t", info, test.stored)
			}
			w.expect(t, test.seen...)
		})
	}
}

func TestInterruptedCreate(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		reply, readBack http.HandlerFunc
		want            error
		unknown         bool
	}{
		"stored after all": {drop, found, nil, false},
		"outcome unknown":  {drop, notFound, context.Canceled, true},
		"never applied":    {notLeader, found, context.Canceled, false},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, interrupt := testContext(t)
			c, _ := scripted(t, script{postOrders: {after(interrupt, test.reply)}, getOrders: {test.readBack}})
			_, err := c.CreateConnector(ctx, ordersWrite, Running)
			expectError(t, err, test.want)
			if errors.Is(err, ErrOutcomeUnknown) != test.unknown {
				t.Errorf("got %v, want an unknown outcome = %t", err, test.unknown)
			}
		})
	}
}

func TestDelete(t *testing.T) {
	t.Parallel()
	const remove = "DELETE /connectors/orders"
	tests := map[string]struct {
		script  script
		deletes int
	}{
		"present":        {script{remove: {answer(204, "")}}, 1},
		"gone":           {script{remove: {notFound}, getHealth: {healthy}, getOrders: {notFound}}, 1},
		"reply lost":     {script{remove: {drop, notFound}, getHealth: {healthy}, getOrders: {found, notFound}}, 2},
		"starting":       {script{remove: {htmlMissing, answer(204, "")}}, 2},
		"not yet loaded": {script{remove: {notFound, answer(204, "")}, getHealth: {healthy}, getOrders: {found}}, 2},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, w := scripted(t, test.script)
			expectError(t, c.DeleteConnector(bounded(t), "orders"), nil)
			if got := w.count(remove); got != test.deletes {
				t.Errorf("sent %d deletes, want %d", got, test.deletes)
			}
		})
	}
}

func TestTaskConfigs(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders + "/tasks": {answer(200, `[{"id":{"task":1},"config":{"a":"b"}},{"id":{"task":0},"config":{}}]`)}})
	got, err := c.TaskConfigs(bounded(t), "orders")
	expectError(t, err, nil)
	if want := (map[int]map[string]string{0: {}, 1: {"a": "b"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestActiveTopics(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders + "/topics": {answer(200, `{"orders":{"topics":["a"]}}`), refusal(403, "Topic tracking is disabled.")}})
	for _, want := range [][]string{{"a"}, nil} {
		got, err := c.ActiveTopics(bounded(t), "orders")
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
