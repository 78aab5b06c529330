package connect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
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

// exchange is one request through all of its attempts.
type exchange struct {
	request
	client *Client
	caller context.Context //nolint:containedctx // The library hands on only the longer context of a write in flight.

	patience                time.Duration
	attempts, briefFailures int
	maybeApplied            bool

	// Of the last attempt.
	worker  *worker
	sent    time.Time
	unlock  func(wrote bool) // nil if the caller left before it was sent
	failure *Error
}

// send also returns the worker that answered last.
func (c *Client) send(ctx context.Context, r request) (*worker, error) {
	if ctx.Err() != nil {
		return nil, c.Ended(ctx)
	}
	x := &exchange{request: r, client: c, caller: ctx, patience: c.patienceFor(ctx, r)}
	if r.write {
		if err := c.RequireWritable(ctx); err != nil {
			return nil, err
		}
		var cancel context.CancelFunc
		ctx, cancel = WithGrace(ctx, writeGrace, 0)
		defer cancel()
	}
	req, err := c.newRequest(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("building the request: %w", err)
	}
	retrier := retryablehttp.Client{
		// Timeouts and redirects belong to one attempt, so the transport sees to them.
		HTTPClient:   &http.Client{Transport: x, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		RetryMax:     math.MaxInt32,
		RetryWaitMin: minBackoff,
		RetryWaitMax: maxBackoff,
		CheckRetry:   x.checkRetry,
		Backoff:      x.backoff,
		PrepareRetry: x.prepareRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	_, err = retrier.Do(req) //nolint:bodyclose // checkRetry has read and closed it
	return x.worker, x.outcome(err)
}

// patienceFor spares a request the wait for a cluster that has been silent for longer than its caller would wait.
func (c *Client) patienceFor(ctx context.Context, r request) time.Duration {
	patience := c.config.Patience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline).Truncate(time.Second)+time.Second)
	}
	if r.dispensable {
		return min(patience, briefPatience)
	}
	return patience
}

// checkRetry reads every reply, since only its body tells what Connect means by a status.
func (x *exchange) checkRetry(inFlight context.Context, resp *http.Response, err error) (bool, error) {
	if x.unlock == nil {
		return false, err
	}
	failure := x.client.readReply(x.worker, x.request, resp, err)
	if x.oversized && failure != nil && errors.Is(failure, errConfigNotWritten) && time.Since(x.sent) < sizeRefusalTime {
		failure.retry = retryNever
	}
	if x.forOwner && failure != nil && errors.Is(failure, ErrNotForwarded) {
		failure.retry = retryNever
	}
	x.maybeApplied = x.maybeApplied || (failure != nil && failure.mayBeApplied())
	defer x.unlock(x.write && (failure == nil || x.maybeApplied))
	if failure != nil && inFlight.Err() != nil {
		return false, inFlight.Err() // says nothing about the worker
	}
	x.failure = failure
	if failure != nil && failure.retry == retryBriefly {
		if x.briefFailures++; x.briefFailures > briefRetries {
			failure.retry = retryNever
		}
	}
	if !x.gatewayAnswered() {
		x.client.workers.record(x.worker, x.sent, failure)
	}
	return x.caller.Err() == nil && x.retryable(), nil
}

func (x *exchange) retryable() bool {
	return x.failure != nil && x.failure.retry != retryNever && !x.noRetry && !x.gatewayAnswered() && !x.outOfPatience()
}

func (x *exchange) gatewayAnswered() bool {
	return x.gatewayMayAnswer && x.failure != nil && x.failure.notFromConnect
}

func (x *exchange) outOfPatience() bool {
	return errors.Is(x.failure, ErrUnreachable) && x.client.workers.neverAnsweredIn(x.patience)
}

func (x *exchange) backoff(shortest, longest time.Duration, attempt int, resp *http.Response) time.Duration {
	if x.seeksLeader() && errors.Is(x.failure, errNotLeader) {
		return 0
	}
	// The library takes Retry-After as it comes: zero, or so large that it overflows.
	wait := min(max(retryablehttp.DefaultBackoff(shortest, longest, attempt, resp), shortest), maxRetryAfter)
	return wait + rand.N(wait/2)
}

func (x *exchange) prepareRetry(*http.Request) error {
	if x.maybeApplied && x.wasApplied != nil && x.wasApplied(x.caller) {
		return errAlreadyApplied
	}
	return x.caller.Err()
}

// outcome turns the end of the retries into the caller's error.
func (x *exchange) outcome(ended error) error {
	var err error
	switch {
	case errors.Is(ended, errAlreadyApplied), ended == nil && x.failure == nil:
		return nil
	case x.failure == nil:
		err = &endedError{cause: x.caller.Err()}
	case x.outOfPatience():
		err = fmt.Errorf("%w. %w for %s: check url, and that the worker is up", x.failure, ErrNeverAnswered, x.patience)
	case x.retryable():
		err = &endedError{cause: x.caller.Err(), last: x.failure}
	default:
		err = x.failure
	}
	if x.write && x.maybeApplied {
		return fmt.Errorf("%w; %w", err, ErrOutcomeUnknown)
	}
	return err
}
