package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// worker is a test's own way to the cluster, as curl would be. It shares no
// code with the provider, and calls the connector "<id>-a" by its label, "a".
type worker struct {
	t       *testing.T
	cluster *testcluster.Cluster
	url     string
	id, dir string
}

func newWorker(t *testing.T, cluster *testcluster.Cluster) *worker {
	t.Helper()
	w := &worker{t: t, cluster: cluster, url: strings.TrimSuffix(cluster.URL(), "/"), id: uniqueID()}
	if env.Dir != "" {
		w.dir = filepath.Join(env.Dir, w.id)
		must(t, os.Mkdir(w.dir, 0o750))
	}
	if cluster == env.Connect { // other clusters are thrown away
		t.Cleanup(func() {
			for _, name := range w.names() {
				w.send(http.MethodDelete, "/connectors/"+url.PathEscape(name), nil)
			}
		})
	}
	return w
}

func (w *worker) name(label string) string { return w.id + "-" + label }

func (w *worker) path(label string) string { return "/connectors/" + url.PathEscape(w.name(label)) }

// busy matches a rebalance, and a read that has tripped over another test's write.
var busy = regexp.MustCompile(`rebalance|"message":null`)

// send repeats a request for as long as the cluster is busy.
func (w *worker) send(method, path string, body any) (int, []byte) {
	w.t.Helper()
	var payload []byte
	if body != nil {
		var err error
		payload, err = json.Marshal(body)
		must(w.t, err)
	}
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		req, err := http.NewRequestWithContext(context.WithoutCancel(w.t.Context()), method, w.url+path, bytes.NewReader(payload))
		must(w.t, err)
		req.Header.Set("Content-Type", "application/json")
		resp, err := http.DefaultClient.Do(req)
		must(w.t, err)
		reply, err := io.ReadAll(resp.Body)
		must(w.t, errors.Join(err, resp.Body.Close()))
		transient := resp.StatusCode == http.StatusConflict || (resp.StatusCode == http.StatusInternalServerError && busy.Match(reply))
		if !transient || time.Since(start) > patience {
			return resp.StatusCode, reply
		}
	}
}

// call sends a request that must succeed, and decodes the reply unless into is nil.
func (w *worker) call(method, path string, body, into any) {
	w.t.Helper()
	status, reply := w.send(method, path, body)
	if status >= http.StatusMultipleChoices {
		w.t.Fatalf("%s %s: HTTP %d: %s", method, path, status, reply)
	}
	if into != nil {
		decodeJSON(w.t, reply, into)
	}
}

// names returns the names of the test's connectors, sorted.
func (w *worker) names() (names []string) {
	w.t.Helper()
	w.call(http.MethodGet, "/connectors", nil, &names)
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, w.id) })
}

func (w *worker) config(label string) (config keys) {
	w.t.Helper()
	w.call(http.MethodGet, w.path(label)+"/config", nil, &config)
	return config
}

// createByHand stores a fixture source that equals source(label, extra).
func (w *worker) createByHand(label string, extra keys) {
	w.t.Helper()
	w.call(http.MethodPut, w.path(label)+"/config", keys{"connector.class": testcluster.FixtureSource, "topic": w.id}.with(extra), nil)
}

func (w *worker) editByHand(label string, edits keys) {
	w.t.Helper()
	w.call(http.MethodPut, w.path(label)+"/config", w.config(label).with(edits), nil)
}

func (w *worker) deleteByHand(label string) {
	w.t.Helper()
	w.call(http.MethodDelete, w.path(label), nil, nil)
}

type instanceStatus struct {
	State    string
	WorkerID string `json:"worker_id"`
}

type connectorStatus struct {
	Connector instanceStatus
	Tasks     []instanceStatus
}

func (w *worker) status(label string) (status connectorStatus) {
	w.t.Helper()
	if code, reply := w.send(http.MethodGet, w.path(label)+"/status", nil); code == http.StatusOK {
		decodeJSON(w.t, reply, &status)
	}
	return status
}

// states returns the connector's state and then each task's, as in "RUNNING FAILED".
func (w *worker) states(label string) string {
	w.t.Helper()
	status := w.status(label)
	states := []string{status.Connector.State}
	for _, task := range status.Tasks {
		states = append(states, task.State)
	}
	return strings.Join(states, " ")
}

func (w *worker) isNow(label, states string) {
	w.t.Helper()
	equal(w.t, "states of "+label, w.states(label), states)
}

func (w *worker) becomes(label, states string) {
	w.t.Helper()
	eventually(w.t, "states of "+label, func() string { return w.states(label) }, states)
}

// positions returns the stored offset of each partition of a fixture connector, sorted as text.
func (w *worker) positions(label string) (positions []string) {
	w.t.Helper()
	var reply struct {
		Offsets []struct{ Offset map[string]json.Number }
	}
	w.call(http.MethodGet, w.path(label)+"/offsets", nil, &reply)
	for _, entry := range reply.Offsets {
		for value := range maps.Values(entry.Offset) {
			positions = append(positions, value.String())
		}
	}
	slices.Sort(positions)
	return positions
}

func (w *worker) commits(label string, positions ...string) {
	w.t.Helper()
	eventually(w.t, "offsets of "+label, func() []string { return w.positions(label) }, positions)
}

func (w *worker) broker() *testcluster.Broker {
	w.t.Helper()
	if env.Broker == nil {
		w.t.Skip("needs KAFKA_CONNECT_TEST_BROKER")
	}
	return env.Broker
}

// produce writes to the test's topic, which source writes and sink reads.
func (w *worker) produce(values ...string) {
	w.t.Helper()
	must(w.t, w.broker().Produce(w.t.Context(), w.id, values...))
}

func (w *worker) records() []string { return w.recordsOf(w.id) }

func (w *worker) recordsOf(topic string) []string {
	w.t.Helper()
	records, err := w.broker().Records(w.t.Context(), topic)
	must(w.t, err)
	return records
}

// file returns a path that both the test and the workers see.
func (w *worker) file(name string) string {
	w.t.Helper()
	if w.dir == "" {
		w.t.Skip("needs a folder that the workers see")
	}
	return filepath.Join(w.dir, name)
}

func (w *worker) put(name, content string) string {
	w.t.Helper()
	must(w.t, os.WriteFile(w.file(name), []byte(content), 0o600))
	return w.file(name)
}

func (w *worker) remove(name string) {
	w.t.Helper()
	must(w.t, os.Remove(w.file(name)))
}

func (w *worker) lines(name string) []string {
	w.t.Helper()
	content, err := os.ReadFile(w.file(name))
	if !errors.Is(err, fs.ErrNotExist) {
		must(w.t, err)
	}
	return strings.FieldsFunc(string(content), func(c rune) bool { return c == '\n' })
}

// delivered returns what sink has written.
func (w *worker) delivered() []string { return w.lines("delivered") }

// count returns what a fixture source emits from one position up to another.
func count(from, to int) (values []string) {
	for n := from; n < to; n++ {
		values = append(values, strconv.Itoa(n))
	}
	return values
}
