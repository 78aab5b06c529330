package connect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// RoundTrip sends the request to the worker that is best now. It takes the pause lock, and checkRetry releases it.
func (x *exchange) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	c, target := x.client, *req.URL
	x.worker = c.workers.inUse.Load()
	if x.seeksLeader() {
		x.worker, target.RawQuery = c.workers.likelyLeader.Load(), strings.TrimSuffix("forward=false&"+target.RawQuery, "&")
	}
	x.attempts++
	awaitHerder := func() { _ = c.getOnce(x.caller, x.worker, path("connectors", x.pausesOrResumes), nil) }
	if x.unlock, err = c.pauseLock.acquire(x.caller, x.request, awaitHerder); err != nil {
		return nil, err
	}
	x.sent = time.Now()
	if failure := c.verifyCluster(req.Context(), x.worker); failure != nil {
		return nil, failure.beforeSending()
	}
	return c.sendTo(x.worker.base+target.RequestURI(), req)
}

// seeksLeader reports whether to offer the request to each configured worker
// before letting one forward it. The leader validates a config once, not twice.
func (x *exchange) seeksLeader() bool {
	count := len(x.client.workers.all)
	return x.forLeader && count > 1 && x.attempts < count
}

// getOnce reads from one worker, with no retry and no failover.
func (c *Client) getOnce(ctx context.Context, w *worker, path string, reply any) *Error {
	r := request{method: http.MethodGet, path: path, reply: reply}
	var resp *http.Response
	req, err := c.newRequest(ctx, r)
	if err == nil {
		resp, err = c.sendTo(w.base+path, req.Request) //nolint:bodyclose // readReply closes it
	}
	return c.readReply(w, r, resp, err)
}

// sendTo sends a copy of the request, with fresh credentials.
func (c *Client) sendTo(target string, req *http.Request) (resp *http.Response, err error) {
	// Bodies and messages can hold secrets, so neither is logged.
	fields, start := map[string]any{"method": req.Method, "url": target}, time.Now()
	req = req.Clone(req.Context())
	if req.URL, err = url.Parse(target); err == nil && c.config.Auth != nil {
		err = c.config.Auth(req)
	}
	if err == nil {
		resp, err = c.http.Do(req)
	}
	if fields["duration_ms"] = time.Since(start).Milliseconds(); err == nil {
		fields["status"] = resp.StatusCode
	}
	tflog.Debug(req.Context(), "Kafka Connect request", fields)
	return resp, err
}

// readReply decodes the reply to one attempt, or classifies its failure.
func (c *Client) readReply(w *worker, r request, resp *http.Response, err error) (failure *Error) {
	var body []byte
	if err == nil {
		body, err = readBody(resp, c.maxReply)
	}
	switch {
	case err != nil:
		failure = transportError(err)
	case resp.StatusCode >= http.StatusMultipleChoices:
		failure = replyError(resp, body)
	case !decode(body, r.reply):
		failure = decodeError(resp, body)
	default:
		return nil
	}
	failure.Request = cmp.Or(failure.Request, r.method+" "+w.base+strings.TrimSuffix(r.path, "/"+probeName))
	return failure
}

func readBody(resp *http.Response, limit int64) ([]byte, error) {
	defer resp.Body.Close()
	if resp.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return io.ReadAll(http.MaxBytesReader(nil, resp.Body, limit))
}

// decode reports whether body is what Connect would send. With a nil reply, that is nothing or any JSON.
func decode(body []byte, reply any) bool {
	if reply == nil {
		return len(body) == 0 || json.Valid(body)
	}
	return string(bytes.TrimSpace(body)) != "null" && json.Unmarshal(body, reply) == nil
}
