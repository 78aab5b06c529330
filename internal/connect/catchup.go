package connect

import (
	"context"
	"errors"
	"net/http"
)

// probeName is asked for only to wait for the worker's herder; it need not exist.
const probeName = "terraform-provider-kafka-connect-probe"

// catchUp returns once the worker in use has read all stored configs. Until
// then, a starting worker lists only some connectors and says nothing of it.
func (c *Client) catchUp(ctx context.Context, noRetry bool) error {
	if c.workers.isCaughtUp(c.workers.inUse.Load()) {
		return nil
	}
	w, healthErr := c.health(ctx, noRetry)
	if healthErr != nil {
		var err error
		if w, err = c.probe(ctx, noRetry); err != nil {
			return err
		}
		if !errors.Is(healthErr, errNoRoute) { // the worker may have been starting the first time
			if _, err := c.health(ctx, noRetry); isNotReady(err) {
				return err
			}
		}
	}
	c.workers.setCaughtUp(w)
	return nil
}

// health is the only call that waits for a standalone worker's connector files,
// but Kafka before 3.9 lacks it and a gateway may keep its path for itself.
func (c *Client) health(ctx context.Context, noRetry bool) (*worker, error) {
	var health struct{ Status string }
	w, err := c.send(ctx, request{method: http.MethodGet, path: "/health", reply: &health, gatewayMayAnswer: true, noRetry: noRetry})
	if err == nil && health.Status != "healthy" {
		err = errNoRoute
	}
	if err == nil {
		w.hasHealth.Store(true)
	}
	return w, err
}

// isNotReady tells a worker that has yet to pass /health from one that cannot be asked.
func isNotReady(err error) bool {
	if failure, ok := errors.AsType[*Error](err); ok {
		return !failure.notFromConnect && failure.retry != retryNever
	}
	return err != nil && !errors.Is(err, errNoRoute)
}

// probe makes a call that a distributed worker holds back until it has caught up.
func (c *Client) probe(ctx context.Context, noRetry bool) (*worker, error) {
	w, err := c.send(ctx, request{method: http.MethodGet, path: path("connectors", probeName), noRetry: noRetry})
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrForbidden):
		return w, nil
	case errors.Is(err, errNoRoute):
		return w, &Error{Request: w.base, kind: ErrAccess, Message: "Kafka Connect has no API under this path. Remove or correct the path in url"}
	}
	return w, err
}
