package connect

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadsAreRetried(t *testing.T) {
	t.Parallel()
	c, w := scripted(t, script{getOrders: {rebalancing, answer(502, jettyPage), drop, found}})
	info, err := c.Connector(bounded(t), "orders")
	expectError(t, err, nil)
	if info.Type != TypeSink || info.Config["topics"] != "a" || len(info.Tasks) != 1 {
		t.Errorf("got %+v", info)
	}
	w.expect(t, getOrders, getOrders, getOrders, getOrders)
}

func TestAFailureWithNoMessageIsRetriedOnlyBriefly(t *testing.T) {
	t.Parallel()
	c, w := scripted(t, script{getOrders: {answer(500, `{"error_code":500,"message":null}`)}})
	_, err := c.Connector(bounded(t), "orders")
	if failure, ok := errors.AsType[*Error](err); !ok || failure.StatusCode != http.StatusInternalServerError {
		t.Errorf("got %v, want the worker's answer", err)
	}
	if got := w.count(getOrders); got != 1+briefRetries {
		t.Errorf("got %d attempts", got)
	}
}

func TestAStoppingWorkerMayHaveTakenTheWrite(t *testing.T) {
	t.Parallel()
	write := ConfigWrite{Name: "orders", Matches: func(map[string]string) bool { return true }}
	c, w := scripted(t, script{postOrders: {stopping}, getOrders: {notFound, found}})
	_, err := c.CreateConnector(bounded(t), write, Running)
	expectError(t, err, nil)
	w.expect(t, postOrders, getOrders, postOrders, getOrders)
}

func TestPermanentFailuresAreNotRetried(t *testing.T) {
	t.Parallel()
	for text, reply := range map[string]http.HandlerFunc{
		"HTTP 401":   answer(401, jettyPage),
		"HTTP 403":   answer(403, jettyPage),
		"HTTP 500":   refusal(500, "Could not read properties from file"),
		"login page": answer(200, jettyPage),
	} {
		t.Run(text, func(t *testing.T) {
			c, w := scripted(t, script{"PUT /connectors/orders/pause": {reply}})
			expectText(t, c.SetState(bounded(t), "orders", Paused), text)
			w.expect(t, "PUT /connectors/orders/pause")
		})
	}
}

func TestBackoff(t *testing.T) {
	t.Parallel()
	tests := []struct {
		attempt    int
		retryAfter string
		least      time.Duration
	}{
		{0, "", minBackoff},
		{2, "", 4 * minBackoff},
		{5000, "", maxBackoff},
		{0, "7", 7 * time.Second},
		{0, "3600", maxRetryAfter},
		{0, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), maxRetryAfter},
		{0, "0", minBackoff},
		{0, "soon", minBackoff},
		{0, "9223372037", minBackoff}, // overflows a Duration
	}
	x := &exchange{client: newClient(t, Config{}, downURL)}
	for _, test := range tests {
		resp := &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {test.retryAfter}}}
		waits := map[time.Duration]bool{}
		for range 20 {
			wait := x.backoff(minBackoff, maxBackoff, test.attempt, resp)
			waits[wait] = true
			if wait < test.least || wait > test.least*3/2 {
				t.Fatalf("%+v: waits %s", test, wait)
			}
		}
		if len(waits) == 1 {
			t.Errorf("%+v: no jitter", test)
		}
	}
}

func TestRetryAfterHoldsTheRetryBack(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders: {answer(429, "", "Retry-After", "1"), found}})
	start := time.Now()
	_, err := c.Connector(bounded(t), "orders")
	expectError(t, err, nil)
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("retried after %s", waited)
	}
}

func TestRequestTimeout(t *testing.T) {
	t.Parallel()
	w := newWorker(t, script{getOrders: {hang}})
	c := newClient(t, Config{RequestTimeout: 20 * time.Millisecond, Patience: time.Nanosecond}, w.URL)
	_, err := c.Connector(bounded(t), "orders")
	expectError(t, err, ErrUnreachable, "request_timeout")
}

func TestEndedContextNamesTheFailureBeingRetried(t *testing.T) {
	t.Parallel()
	ctx, interrupt := testContext(t)
	c, w := scripted(t, script{getOrders: {rebalancing, after(interrupt, hang)}})
	_, err := c.Connector(ctx, "orders")
	expectError(t, err, context.Canceled, "interrupted while retrying", "rebalance is expected")
	if errors.Is(err, ErrOutcomeUnknown) {
		t.Errorf("a read has no outcome to be unknown: %v", err)
	}

	expired, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	expectError(t, c.DeleteConnector(expired, "orders"), context.DeadlineExceeded, "timed out while retrying", "rebalance is expected")
	w.expect(t, getOrders, getOrders)
}

func TestWriteInFlightOutlivesAnInterrupt(t *testing.T) {
	t.Parallel()
	ctx, interrupt := testContext(t)
	c, _ := scripted(t, script{"DELETE /connectors/orders": {after(interrupt, answer(204, ""))}})
	expectError(t, c.DeleteConnector(ctx, "orders"), nil)
}

func TestGrace(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		interrupt bool
		want      time.Duration
	}{"interrupt": {true, writeGrace}, "deadline": {false, time.Minute + time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := testContext(t)
			graceful, cancel := WithGrace(ctx, writeGrace, time.Second)
			defer cancel()
			start := time.Now()
			if test.interrupt {
				interrupt()
			}
			<-graceful.Done()
			if got := time.Since(start); got != test.want {
				t.Errorf("%s: ended after %s, want %s", name, got, test.want)
			}
		})
	}
}

func TestNamesAreEscapedUnderAPathPrefix(t *testing.T) {
	t.Parallel()
	const prefix = "/services/http:c:8083/a%2Fb/proxy"
	for name, escaped := range map[string]string{
		"a->b.MirrorSourceConnector": "a-%3Eb.MirrorSourceConnector",
		"a b+c":                      "a%20b%2Bc",
		"what?#&=":                   "what%3F%23%26%3D",
		"größe":                      "gr%C3%B6%C3%9Fe",
	} {
		line := "GET " + prefix + "/connectors/" + escaped
		w := newWorker(t, script{line: {found}})
		_, err := newClient(t, Config{}, w.URL+prefix+"/").Connector(bounded(t), name)
		expectError(t, err, nil)
		w.expect(t, line)
	}
}

func TestReplyLimit(t *testing.T) {
	t.Parallel()
	t.Run("announced", func(t *testing.T) {
		c, w := scripted(t, script{getOrders: {answer(200, "{", "Content-Length", strconv.Itoa(256<<20+1))}})
		_, err := c.Connector(bounded(t), "orders")
		expectText(t, err, "over the limit of 256 MiB")
		w.expect(t, getOrders)
	})
	t.Run("streamed", func(t *testing.T) {
		const limit = 1 << 20
		padded := ordersInfo + strings.Repeat(" ", limit-len(ordersInfo))
		c, _ := scripted(t, script{getOrders: {answer(200, padded), answer(200, padded+" ")}})
		c.maxReply = limit
		_, err := c.Connector(bounded(t), "orders")
		expectError(t, err, nil)
		_, err = c.Connector(bounded(t), "orders")
		expectText(t, err, "over the limit of 1 MiB")
	})
}
