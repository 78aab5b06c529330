package connect

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPauseNeverMeetsAnotherWrite(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		lock := newPauseLock(1)
		var inFlight, pauses atomic.Int64
		send := func(req request, takes time.Duration) {
			done, err := lock.acquire(t.Context(), req, func() { time.Sleep(time.Second) })
			if err != nil {
				t.Error(err)
				return
			}
			defer done(true)
			if req.pausesOrResumes != "" {
				pauses.Add(1)
				defer pauses.Add(-1)
			}
			if inFlight.Add(1) > 1 && pauses.Load() > 0 {
				t.Error("a pause met another write")
			}
			time.Sleep(takes)
			inFlight.Add(-1)
		}
		var group sync.WaitGroup
		for range 100 {
			group.Go(func() { send(request{write: true}, 90*time.Second) })
			group.Go(func() { send(request{write: true, pausesOrResumes: "orders"}, time.Millisecond) })
		}
		group.Wait()
	})
}

func TestAWriteThatAwaitsItsTurnIsNotSentAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	c, w := scripted(t, script{})
	done, err := c.pauseLock.acquire(t.Context(), request{write: true, pausesOrResumes: "other"}, nil)
	expectError(t, err, nil)
	ctx, interrupt := testContext(t)
	time.AfterFunc(50*time.Millisecond, func() { interrupt(); done(true) })

	err = c.DeleteConnector(ctx, "orders")
	expectError(t, err, context.Canceled)
	if errors.Is(err, ErrOutcomeUnknown) {
		t.Errorf("nothing was sent, so the outcome is known: %v", err)
	}
	w.expect(t)
}

func TestWhatWaitsForAPause(t *testing.T) {
	t.Parallel()
	const (
		pause   = "PUT /connectors/orders/pause"
		offsets = "GET /connectors/orders/offsets"
		status  = "GET /connectors/orders/status"
	)
	for name, test := range map[string]struct {
		taskWorker string
		want       []string
	}{
		"lone worker": {"a", []string{pause, status, "paused", offsets, getOrders, pause, "paused"}},
		"two workers": {"b", []string{pause, offsets, status, "paused", pause, "paused"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			var events []string
			note := func(event string) {
				mu.Lock()
				defer mu.Unlock()
				events = append(events, event)
			}
			c := inMemory(func(w http.ResponseWriter, r *http.Request) {
				line := r.Method + " " + r.URL.Path
				if note(line); line == pause {
					time.Sleep(time.Second)
					note("paused")
				}
				answer(200, "{}")(w, r)
			})
			c.pauseLock.noteWorkers(map[string]Connector{"orders": {Status: &Status{
				Connector: InstanceStatus{WorkerID: "a"}, Tasks: []TaskStatus{{WorkerID: test.taskWorker}},
			}}})

			var group sync.WaitGroup
			for _, call := range []func(){
				func() { _ = c.SetState(t.Context(), "orders", Paused) },
				func() { _, _ = c.Offsets(t.Context(), "orders") },
				func() { _, _ = c.Status(t.Context(), "orders") },
			} {
				group.Go(call)
				synctest.Wait()
			}
			group.Wait()
			expectError(t, c.SetState(t.Context(), "orders", Paused), nil)
			if !slices.Equal(events, test.want) {
				t.Errorf("%s:\n got %q\nwant %q", name, events, test.want)
			}
		})
	}
}
