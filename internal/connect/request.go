package connect

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/hashicorp/go-retryablehttp"
)

// request is a call of the API, and the care that it needs.
type request struct {
	method string
	path   string // escaped
	query  url.Values
	body   any
	reply  any // decoded into, if set

	write   bool
	noRetry bool
	// dispensable marks a request that gives up early on a cluster that has never answered.
	dispensable bool
	// sharesWriteLock marks a read that a standalone worker locks as it does a write.
	sharesWriteLock bool
	pausesOrResumes string // the connector's name
	// oversized marks a config that Kafka takes only if its limits were raised.
	oversized bool
	// forLeader marks a request that a follower would only forward.
	forLeader bool
	// forOwner marks a request whose caller wants to hear at once that it was not forwarded.
	forOwner bool
	// A gateway's own answer is then neither retried nor held against the worker.
	gatewayMayAnswer bool
	// wasApplied, if set, is asked before a write whose reply was lost is sent again.
	wasApplied func(context.Context) bool
}

func path(segments ...string) string {
	var b strings.Builder
	for _, segment := range segments {
		// A follower decodes the path as a form would before it forwards, so "+" must be escaped too.
		b.WriteString("/" + strings.ReplaceAll(url.QueryEscape(segment), "+", "%20"))
	}
	return b.String()
}

// newRequest leaves the URL relative, because each attempt chooses its worker.
func (c *Client) newRequest(ctx context.Context, r request) (*retryablehttp.Request, error) {
	var payload any
	if r.body != nil {
		var err error
		if payload, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, r.method, r.path, payload)
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = r.query.Encode()
	req.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {c.config.UserAgent}}
	for name, value := range c.config.Headers {
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host")
	return req, nil
}

func (c *Client) do(ctx context.Context, r request) error {
	_, err := c.send(ctx, r)
	return err
}

func (c *Client) get[T any](ctx context.Context, path string) (T, error) {
	var reply T
	err := c.do(ctx, request{method: http.MethodGet, path: path, reply: &reply})
	return reply, err
}
