package connect

import (
	"context"
	"errors"
	"fmt"
)

// Kinds of failure, for errors.Is.
var (
	// ErrNotFound is Connect's own word that a connector does not exist. No other 404 is.
	ErrNotFound = errors.New("connector not found")
	// ErrAlreadyExists means that another connector has the name.
	ErrAlreadyExists = errors.New("connector already exists")
	// ErrNoStatus means that a connector has not started yet, or does not exist.
	ErrNoStatus = errors.New("connector has no status")
	// ErrUnknownConnector comes from a worker that may only be lagging.
	ErrUnknownConnector = errors.New("worker does not know the connector")
	// ErrUnknownPlugin means that the worker has no such class.
	ErrUnknownPlugin = errors.New("plugin is not installed")
	// ErrStoredButFailed means that a standalone worker kept a config that did not start.
	ErrStoredButFailed = errors.New("config stored, but the connector did not start")
	// ErrNotForwarded means that the worker which has to act, the leader or an owner, was not reached.
	ErrNotForwarded = errors.New("request was not forwarded")
	// ErrAccess is a certificate, credentials or an address that waiting will not cure.
	ErrAccess = errors.New("no access to the cluster")
	// ErrForbidden means that the credentials are good, but not for this request.
	ErrForbidden = errors.New("forbidden")
	// ErrUnreachable means that nothing at the configured addresses answers as Connect.
	ErrUnreachable = errors.New("cluster is unreachable")
	// ErrNeverAnswered accompanies ErrUnreachable once the client has run out of patience. Every request then fails alike.
	ErrNeverAnswered = errors.New("Nothing has answered as Kafka Connect") //nolint:staticcheck // It starts a sentence.
	// ErrUnsupported means that the worker is too old for a feature.
	ErrUnsupported = errors.New("worker is too old")
	// ErrOutcomeUnknown accompanies the failure of a write that may have been applied.
	ErrOutcomeUnknown = errors.New("the request may have been applied all the same")

	errNoRoute          = errors.New("no such route")
	errNoLogger         = errors.New("no such logger")
	errConfigNotWritten = errors.New("config was not written to Kafka")
	errNotLeader        = errors.New("worker is not the leader")
)

type retryClass int

const (
	retryNever retryClass = iota
	retryNotApplied
	retryUnsure  // the request may have been applied
	retryBriefly // as retryUnsure, but the failure may just as well be permanent
)

// Error is a failed request. Its message can echo secrets, so redact it before showing it.
type Error struct {
	// Request is the method and URL.
	Request string
	// StatusCode is 0 if no reply came.
	StatusCode int
	Message    string

	kind           error
	retry          retryClass
	notFromConnect bool
	unsent         bool
}

func (e *Error) Error() string {
	if e.StatusCode == 0 {
		return fmt.Sprintf("%s: %s", e.Request, e.Message)
	}
	return fmt.Sprintf("%s: HTTP %d: %s", e.Request, e.StatusCode, e.Message)
}

// Unwrap returns the kind of failure, if it has one.
func (e *Error) Unwrap() error { return e.kind }

// beforeSending is for the failure of a step before a request, which then cannot have been applied.
func (e *Error) beforeSending() *Error {
	e.unsent = true
	return e
}

func (e *Error) mayBeApplied() bool {
	return !e.unsent && (e.retry == retryUnsure || e.retry == retryBriefly)
}

// endedError explains an ended context by the failure that was being retried.
type endedError struct{ cause, last error }

func (e *endedError) Error() string {
	text := "timed out"
	if errors.Is(e.cause, context.Canceled) {
		text = "interrupted"
	}
	if e.last == nil {
		return text
	}
	return fmt.Sprintf("%s while retrying %v", text, e.last)
}

func (e *endedError) Unwrap() error { return e.cause }

// Ended returns the error for work that stops because ctx has ended. It names
// the failure that the client is retrying, if there is one.
func (c *Client) Ended(ctx context.Context) error {
	return &endedError{cause: ctx.Err(), last: c.workers.lastFailure()}
}
