package connect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	minBackoff    = 50 * time.Millisecond
	maxBackoff    = time.Second
	maxRetryAfter = 30 * time.Second
	briefRetries  = 7
	// writeGrace lets a write in flight finish after an interrupt, so that its outcome is known.
	writeGrace = 10 * time.Second
)

// errAlreadyApplied ends the retries of a write that turned out to have worked.
var errAlreadyApplied = errors.New("already applied")

type request struct {
	method string
	path   string // escaped
	query  url.Values
	body   any
	reply  any // decoded into, if set

	// write marks a request that changes the cluster.
	write bool
	// sharesWriteLock marks a read that a standalone worker locks as it does a write.
	sharesWriteLock bool
	// alone, if set, is the path of the connector that the request pauses or resumes.
	alone string
	// forLeader marks a request that a follower would only forward.
	forLeader bool
	// optional marks a path that a gateway may answer itself. That is then neither retried nor held against the worker.
	optional bool
	// applied, if set, is asked before a write whose reply was lost is sent again.
	applied func(context.Context) bool
	// once marks a request that is never retried.
	once bool
}

func path(segments ...string) string {
	var b strings.Builder
	for _, segment := range segments {
		// A follower decodes the path as a form would before it forwards, so "+" must be escaped too.
		b.WriteString("/" + strings.ReplaceAll(url.QueryEscape(segment), "+", "%20"))
	}
	return b.String()
}

// exchange is one request through all of its attempts.
type exchange struct {
	request
	client  *Client
	payload []byte
	caller  context.Context //nolint:containedctx // RoundTrip is handed only the longer context of a write in flight.

	attempts int
	brief    int // attempts that ended in retryBriefly
	worker   *worker
	failure  *Error // of the last attempt
	unsure   bool   // some attempt may have been applied
}

func (c *Client) do(ctx context.Context, req request) error {
	_, err := c.send(ctx, req)
	return err
}

// send also returns the worker that answered last.
func (c *Client) send(ctx context.Context, req request) (*worker, error) {
	if ctx.Err() != nil {
		return nil, c.Ended(ctx)
	}
	x := &exchange{request: req, client: c, caller: ctx}
	if req.body != nil {
		var err error
		if x.payload, err = json.Marshal(req.body); err != nil {
			return nil, fmt.Errorf("encoding the request: %w", err)
		}
	}
	inFlight := ctx
	if req.write {
		var cancel context.CancelFunc
		inFlight, cancel = WithGrace(ctx, writeGrace, 0)
		defer cancel()
	}
	retryable, err := retryablehttp.NewRequestWithContext(inFlight, req.method, c.URL(), nil)
	if err != nil {
		return nil, fmt.Errorf("building the request: %w", err)
	}

	retrier := retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: x, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryMax:     math.MaxInt32,
		RetryWaitMin: minBackoff,
		RetryWaitMax: maxBackoff,
		Backoff:      x.backoff,
		CheckRetry: func(context.Context, *http.Response, error) (bool, error) {
			return ctx.Err() == nil && x.retryable(), nil
		},
		PrepareRetry: func(*http.Request) error { return x.beforeRetry(ctx) },
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	resp, err := retrier.Do(retryable)
	if resp != nil {
		_ = resp.Body.Close()
	}
	return x.worker, x.outcome(ctx, err)
}

// RoundTrip makes one attempt, at the worker that is best now, and keeps its failure.
func (x *exchange) RoundTrip(trigger *http.Request) (*http.Response, error) {
	ctx, workers := trigger.Context(), x.client.workers
	x.worker = workers.current()
	req := x.request
	if x.seeksLeader() {
		x.worker = workers.likelyLeader()
		req.query = url.Values{"forward": {"false"}}
		maps.Copy(req.query, x.query)
	}
	x.attempts++
	done, err := x.client.turns.take(x.caller, req, x.drain)
	if err != nil {
		return nil, err
	}
	defer func() { done(req.write && (x.failure == nil || x.unsure)) }()
	sent := time.Now()

	var resp *http.Response
	failure := x.client.verifyCluster(ctx, x.worker)
	if failure == nil {
		resp, failure = x.client.attempt(ctx, x.worker, req, x.payload)
		x.unsure = x.unsure || (failure != nil && failure.retry == retryUnsure)
	}
	if failure != nil && ctx.Err() != nil {
		return nil, ctx.Err() // says nothing about the worker
	}
	x.failure = failure
	if failure != nil && failure.retry == retryBriefly {
		if x.brief++; x.brief > briefRetries {
			failure.retry = retryNever
		}
	}
	if !x.intercepted() {
		workers.record(x.worker, sent, failure)
	}
	if resp == nil {
		return nil, failure
	}
	return resp, nil
}

// drain makes a read that waits for whatever the worker's herder is doing.
func (x *exchange) drain(ctx context.Context) {
	if resp, _ := x.client.attempt(ctx, x.worker, request{method: http.MethodGet, path: x.alone}, nil); resp != nil {
		_ = resp.Body.Close()
	}
}

// seeksLeader reports whether to offer the request to each configured worker
// before letting one forward it. The leader validates a config once, not twice.
func (x *exchange) seeksLeader() bool {
	count := len(x.client.workers.all)
	return x.forLeader && count > 1 && x.attempts < count
}

func (x *exchange) retryable() bool {
	return x.failure != nil && x.failure.retry != retryNever && !x.once && !x.intercepted() && !x.hopeless()
}

func (x *exchange) intercepted() bool {
	return x.optional && x.failure != nil && x.failure.foreign
}

func (x *exchange) hopeless() bool {
	return errors.Is(x.failure, ErrUnreachable) && x.client.workers.hopeless(x.client.config.Patience)
}

func (x *exchange) backoff(shortest, longest time.Duration, attempt int, resp *http.Response) time.Duration {
	if x.seeksLeader() && errors.Is(x.failure, errNotLeader) {
		return 0
	}
	// The library takes Retry-After as it comes: zero, or so large that it overflows.
	wait := min(max(retryablehttp.DefaultBackoff(shortest, longest, attempt, resp), shortest), maxRetryAfter)
	return wait + rand.N(wait/2)
}

func (x *exchange) beforeRetry(ctx context.Context) error {
	if x.unsure && x.applied != nil && x.applied(ctx) {
		return errAlreadyApplied
	}
	return ctx.Err()
}

// outcome turns the end of the retries into the caller's error.
func (x *exchange) outcome(ctx context.Context, ended error) error {
	var err error
	switch {
	case errors.Is(ended, errAlreadyApplied), ended == nil && x.failure == nil:
		return nil
	case x.failure == nil:
		err = &endedError{cause: ctx.Err()}
	case x.hopeless():
		err = fmt.Errorf("%w. Nothing has answered as Kafka Connect for %s: check url, and that the worker is up", x.failure, x.client.config.Patience)
	case x.retryable():
		err = &endedError{cause: ctx.Err(), last: x.failure}
	default:
		err = x.failure
	}
	if x.write && x.unsure {
		return fmt.Errorf("%w; %w", err, ErrOutcomeUnknown)
	}
	return err
}
