package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// heldPoller is a poller whose worker answers each list request only when told to.
type heldPoller struct {
	*poller
	t        *testing.T
	requests chan heldRequest
}

type heldRequest struct {
	ctx   context.Context
	reply chan string
}

func newHeldPoller(t *testing.T) *heldPoller {
	t.Helper()
	h := &heldPoller{t: t, requests: make(chan heldRequest, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/health" {
			_, _ = io.WriteString(w, `{"status":"healthy"}`)
			return
		}
		request := heldRequest{r.Context(), make(chan string, 1)}
		h.requests <- request
		select {
		case body := <-request.reply:
			_, _ = io.WriteString(w, body)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	h.poller = &poller{client: connect.New(connect.Config{URLs: []*url.URL{address}})}
	return h
}

func (r heldRequest) list(name string) { r.reply <- fmt.Sprintf(`{%q:{"info":{}}}`, name) }

type listed struct {
	connectors reconcile.Snapshot
	err        error
}

// call makes n calls in the background, and returns once they all wait for a list.
func (h *heldPoller) call(ctx context.Context, list func(context.Context) (reconcile.Snapshot, error), n int) []chan listed {
	waiting := func() (*round, int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.newest == nil {
			return nil, 0
		}
		return h.newest, h.newest.waiters
	}
	results := make([]chan listed, n)
	for i := range results {
		results[i] = make(chan listed, 1)
		before, waiters := waiting()
		go func() {
			connectors, err := list(ctx)
			results[i] <- listed{connectors, err}
		}()
		for r, count := waiting(); r == before && count == waiters; r, count = waiting() {
			time.Sleep(time.Millisecond)
		}
	}
	return results
}

// expect fails if a call made a request of its own, since nothing answers that one.
func (h *heldPoller) expect(results []chan listed, name string) {
	h.t.Helper()
	for _, result := range results {
		select {
		case got := <-result:
			if got.err != nil || got.connectors[name].Info == nil {
				h.t.Errorf("got %+v, want the list with %q", got, name)
			}
		case <-time.After(time.Minute):
			h.t.Fatalf("a call did not get the list with %q", name)
		}
	}
}

func TestOneListServesARefresh(t *testing.T) {
	h := newHeldPoller(t)
	early := h.call(t.Context(), h.latest, 5)
	request := <-h.requests
	late := h.call(t.Context(), h.latest, 5)
	request.list("first")
	h.expect(append(early, late...), "first")

	if got, err := h.latest(t.Context()); err != nil || got["first"].Info == nil {
		t.Errorf("got %v, %v, want the same list again", got, err)
	}
}

func TestNextSharesOnlyARequestThatHasNotStarted(t *testing.T) {
	h := newHeldPoller(t)
	early := h.call(t.Context(), h.next, 1)
	request := <-h.requests
	late := h.call(t.Context(), h.next, 10)
	request.list("first")
	h.expect(early, "first")
	(<-h.requests).list("second")
	h.expect(late, "second")
}

func TestAListOutlivesTheCallerThatStartedIt(t *testing.T) {
	h := newHeldPoller(t)
	ctx, interrupt := context.WithCancel(t.Context())
	starter := h.call(ctx, h.latest, 1)
	other := h.call(t.Context(), h.latest, 1)
	request := <-h.requests
	interrupt()
	if got := <-starter[0]; !errors.Is(got.err, context.Canceled) {
		t.Errorf("got %+v, want an interrupt", got)
	}
	request.list("first")
	h.expect(other, "first")
}

func TestAnAbandonedOrFailedListIsNotKept(t *testing.T) {
	h := newHeldPoller(t)
	ctx, interrupt := context.WithCancel(t.Context())
	h.call(ctx, h.latest, 1)
	request := <-h.requests
	interrupt()
	<-request.ctx.Done()

	refused := h.call(t.Context(), h.latest, 1)
	(<-h.requests).reply <- "<html>Log in</html>"
	expectError(t, "login page", (<-refused[0]).err, "login page")

	results := h.call(t.Context(), h.latest, 1)
	(<-h.requests).list("third")
	h.expect(results, "third")
}

func TestAPrefetchServesARefresh(t *testing.T) {
	h := newHeldPoller(t)
	h.prefetch(t.Context())
	request := <-h.requests
	results := h.call(t.Context(), h.latest, 3)
	request.list("early")
	h.expect(results, "early")
}

func TestNextNeitherUsesNorAwaitsAPrefetch(t *testing.T) {
	h := newHeldPoller(t)
	h.prefetch(t.Context())
	prefetch, early := h.newest, <-h.requests
	results := h.call(t.Context(), h.next, 1)
	(<-h.requests).list("fresh")
	h.expect(results, "fresh")

	early.list("early")
	<-prefetch.done
	if got, err := h.latest(t.Context()); err != nil || got["fresh"].Info == nil {
		t.Errorf("got %v, %v, want the newer list", got, err)
	}
}
