package connect

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const (
	ordersInfo = `{"name":"orders","type":"sink","config":{"name":"orders","topics":"a"},"tasks":[{"connector":"orders","task":0}]}`
	jettyPage  = "<html><body><h2>HTTP ERROR</h2></body></html>"

	getHealth  = "GET /health"
	getProbe   = "GET /connectors/" + probeName
	getList    = "GET /connectors?expand=info&expand=status"
	getOrders  = "GET /connectors/orders"
	postOrders = "POST /connectors"
	putOrders  = "PUT /connectors/orders/config"
)

// Answers that several tests script.
var (
	healthy     = answer(200, `{"status":"healthy","message":"Worker has completed startup and is ready to handle requests."}`)
	starting    = answer(503, `{"status":"starting","message":"Worker is still starting up."}`)
	stopping    = answer(500, `{"message":"Internal Server Error","url":"http://worker/connectors","status":"500"}`)
	found       = answer(200, ordersInfo)
	notFound    = refusal(404, "Connector orders not found")
	noRoute     = refusal(404, "HTTP 404 Not Found")
	rebalancing = refusal(500, "Request cannot be completed because a rebalance is expected")
	notLeader   = refusal(409, "Cannot complete request because of a conflicting operation (e.g. worker rebalance)")
	htmlMissing = answer(404, jettyPage)
)

// script holds the answers to each "METHOD target", in order. The last one repeats.
type script map[string][]http.HandlerFunc

// fakeWorker follows a script, and fails the test on any other request.
type fakeWorker struct {
	*httptest.Server

	mu   sync.Mutex
	seen []seenRequest
}

type seenRequest struct {
	line, body, host string
	header           http.Header
}

func newWorker(t *testing.T, s script) *fakeWorker {
	t.Helper()
	w := newUnstartedWorker(t, s)
	w.Start()
	return w
}

func newUnstartedWorker(t *testing.T, s script) *fakeWorker {
	t.Helper()
	w := &fakeWorker{}
	w.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		line := r.Method + " " + r.RequestURI
		body, _ := io.ReadAll(r.Body)
		turn := w.count(line)
		w.mu.Lock()
		w.seen = append(w.seen, seenRequest{line, string(body), r.Host, r.Header})
		w.mu.Unlock()
		if len(s[line]) == 0 {
			t.Errorf("unexpected request %s", line)
			rw.WriteHeader(http.StatusTeapot)
			return
		}
		s[line][min(turn, len(s[line])-1)](rw, r)
	}))
	// On a reused connection, net/http would repeat a dropped GET by itself.
	w.Config.SetKeepAlivesEnabled(false)
	w.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(w.Close)
	return w
}

func (w *fakeWorker) requests() []seenRequest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.seen)
}

func (w *fakeWorker) count(line string) int {
	return len(slices.DeleteFunc(w.requests(), func(r seenRequest) bool { return r.line != line }))
}

func (w *fakeWorker) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, r := range w.requests() {
		got = append(got, r.line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("requests:\n got %q\nwant %q", got, want)
	}
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func refusal(status int, message string) http.HandlerFunc {
	body, _ := json.Marshal(map[string]any{"error_code": status, "message": message})
	return answer(status, string(body))
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// after does something, such as interrupting the client, just before it answers.
func after(do func(), then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		do()
		then(w, r)
	}
}

// downURL stands for a worker that refuses connections. A closed port could be taken by another process.
const downURL = "http://127.0.0.1:1"

func newClient(t *testing.T, config Config, urls ...string) *Client {
	t.Helper()
	for _, text := range urls {
		u, err := ParseURL(text)
		if err != nil {
			t.Fatal(err)
		}
		config.URLs = append(config.URLs, u)
	}
	c := recent(New(config))
	transport, _ := c.http.Transport.(*http.Transport)
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if "http://"+address == downURL {
			return nil, &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
		}
		return dial(ctx, network, address)
	}
	return c
}

// scripted returns a client of one worker.
func scripted(t *testing.T, s script) (*Client, *fakeWorker) {
	t.Helper()
	w := newWorker(t, s)
	return newClient(t, Config{}, w.URL), w
}

// testContext ends a retry loop that a fault has made endless.
func testContext(t *testing.T) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, cancel
}

func bounded(t *testing.T) context.Context {
	ctx, _ := testContext(t)
	return ctx
}

// expectError checks an error's kind, where nil means success, and parts of its text.
func expectError(t *testing.T, err, kind error, fragments ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v, want %v", err, kind)
	}
	expectText(t, err, fragments...)
}

func expectText(t *testing.T, err error, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			t.Errorf("error %v lacks %q", err, fragment)
		}
	}
	if err != nil && strings.Contains(err.Error(), "<html") {
		t.Errorf("error quotes a page: %v", err)
	}
}

// handlerTransport takes the place of the network, as testing/synctest needs.
type handlerTransport http.HandlerFunc

func (h handlerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h(recorder, req)
	resp := recorder.Result()
	resp.Request = req
	return resp, nil
}

func inMemory(handler handlerTransport) *Client {
	return recent(New(Config{URLs: []*url.URL{{Scheme: "http", Host: "connect.test"}}, Transport: handler}))
}

// recent spares scripts the request for the version that precedes a write to an older worker.
func recent(c *Client) *Client {
	for _, w := range c.workers.all {
		w.hasHealth.Store(true)
	}
	return c
}
