package connect

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestFailover(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]http.HandlerFunc{"dropped": drop, "starting": htmlMissing, "gateway": answer(503, jettyPage)} {
		t.Run(name, func(t *testing.T) {
			first, second := newWorker(t, script{getOrders: {failure}}), newWorker(t, script{getOrders: {found}})
			c := newClient(t, Config{}, downURL, first.URL, second.URL)
			for range 2 {
				_, err := c.Connector(bounded(t), "orders")
				expectError(t, err, nil)
			}
			first.expect(t, getOrders)
			second.expect(t, getOrders, getOrders)
			if c.URL() != second.URL {
				t.Errorf("in use: %s, want %s", c.URL(), second.URL)
			}
		})
	}
}

func TestARebalanceIsNoReasonToFailOver(t *testing.T) {
	t.Parallel()
	first, second := newWorker(t, script{getOrders: {rebalancing, found}}), newWorker(t, nil)
	_, err := newClient(t, Config{}, first.URL, second.URL).Connector(bounded(t), "orders")
	expectError(t, err, nil)
	second.expect(t)
}

func TestWritesSeekTheLeader(t *testing.T) {
	t.Parallel()
	const direct = putOrders + "?forward=false"
	t.Run("and remember it", func(t *testing.T) {
		follower, leader := newWorker(t, script{direct: {notLeader}}), newWorker(t, script{direct: {found}})
		c := newClient(t, Config{}, follower.URL, leader.URL)
		for range 2 {
			_, err := c.UpdateConnector(bounded(t), ordersWrite)
			expectError(t, err, nil)
		}
		follower.expect(t, direct)
		leader.expect(t, direct, direct)
	})
	t.Run("and are forwarded if it is not configured", func(t *testing.T) {
		first, second := newWorker(t, script{direct: {notLeader}, putOrders: {found}}), newWorker(t, script{direct: {notLeader}})
		_, err := newClient(t, Config{}, first.URL, second.URL).UpdateConnector(bounded(t), ordersWrite)
		expectError(t, err, nil)
		first.expect(t, direct, putOrders)
		second.expect(t, direct)
	})
}

func TestPatienceIsSharedOverTheRun(t *testing.T) {
	t.Parallel()
	w := newWorker(t, script{getOrders: {htmlMissing}})
	c := newClient(t, Config{Patience: 100 * time.Millisecond}, w.URL)
	_, err := c.Connector(bounded(t), "orders")
	expectError(t, err, ErrUnreachable, "path prefix", "Nothing has answered as Kafka Connect for 100ms")

	before := w.count(getOrders)
	_, err = c.Connector(bounded(t), "orders")
	expectError(t, err, ErrUnreachable)
	if attempts := w.count(getOrders) - before; attempts != 1 {
		t.Errorf("the second call made %d attempts, want 1", attempts)
	}
}

func TestPatienceStartsAtFirstUse(t *testing.T) {
	t.Parallel()
	c := newClient(t, Config{Patience: time.Nanosecond}, downURL)
	_, accessErr := c.CheckAccess(bounded(t))
	expectError(t, accessErr, nil)
	if c.workers.neverAnsweredIn(0) {
		t.Error("the access check used up the patience")
	}
}

func TestPatienceDoesNotLimitAWorkerThatHasAnswered(t *testing.T) {
	t.Parallel()
	w := newWorker(t, script{getOrders: {found, drop, htmlMissing, found}})
	c := newClient(t, Config{Patience: time.Nanosecond}, w.URL)
	for range 2 {
		_, err := c.Connector(bounded(t), "orders")
		expectError(t, err, nil)
	}
}

func TestWorkersNeverFailOver(t *testing.T) {
	t.Parallel()
	up := newWorker(t, script{getOrders: {found}})
	workers := newClient(t, Config{Patience: time.Nanosecond}, downURL, up.URL).Workers()
	_, err := workers[0].Connector(bounded(t), "orders")
	expectError(t, err, ErrUnreachable, "connection refused")
	_, err = workers[1].Connector(bounded(t), "orders")
	expectError(t, err, nil)
	up.expect(t, getOrders)
}

func TestAWorkerThatWasSilentMustCatchUpAgain(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		checks := 0
		c := inMemory(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/health" {
				answer(200, "{}")(w, r)
				return
			}
			checks++
			healthy(w, r)
		})
		for _, step := range []struct {
			silence time.Duration
			checks  int
		}{{0, 1}, {caughtUpFor / 2, 1}, {caughtUpFor, 2}} {
			time.Sleep(step.silence)
			// An answer to another request does not show that the worker has caught up.
			_, statusErr := c.Status(t.Context(), "orders")
			_, listErr := c.ListStarted(t.Context())
			expectError(t, errors.Join(statusErr, listErr), nil)
			if checks != step.checks {
				t.Errorf("after %s: %d health checks, want %d", step.silence, checks, step.checks)
			}
		}
	})
}

func TestPatienceFitsTheRequest(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := inMemory(handlerTransport(htmlMissing))
		_, err := c.Validate(t.Context(), "Sink", nil)
		expectError(t, err, ErrNeverAnswered, "for 5s")

		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		expectError(t, c.Require(ctx, FeatureStop), ErrNeverAnswered, "for 3s")

		_, err = c.Connector(t.Context(), "orders")
		expectError(t, err, ErrNeverAnswered, "for 30s")
	})
}
