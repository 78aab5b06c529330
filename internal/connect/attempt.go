package connect

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const maxReplyBytes = 256 << 20

// attempt sends one HTTP request to one worker, and decodes or classifies the reply.
func (c *Client) attempt(ctx context.Context, w *worker, req request, payload []byte) (*http.Response, *Error) {
	target := w.base + req.path
	if query := req.query.Encode(); query != "" {
		target += "?" + query
	}
	start := time.Now()
	resp, body, err := c.fetch(ctx, req.method, target, payload)

	var failure *Error
	switch {
	case err != nil:
		failure = transportError(err)
	case resp.StatusCode >= http.StatusMultipleChoices:
		failure = replyError(resp, body)
	case !decode(body, req.reply):
		failure = decodeError(resp, body)
	}
	// Bodies and messages can hold secrets, so neither is logged.
	fields := map[string]any{"method": req.method, "url": target, "duration_ms": time.Since(start).Milliseconds()}
	if resp != nil {
		fields["status"] = resp.StatusCode
	}
	tflog.Debug(ctx, "Kafka Connect request", fields)
	if failure != nil {
		failure.Request = req.method + " " + w.base + strings.TrimSuffix(req.path, "/"+probeName)
	}
	return resp, failure
}

// decode reports whether body is what Connect would send. With a nil reply, that is nothing or any JSON.
func decode(body []byte, reply any) bool {
	if reply == nil {
		return len(body) == 0 || json.Valid(body)
	}
	return string(bytes.TrimSpace(body)) != "null" && json.Unmarshal(body, reply) == nil
}

func (c *Client) fetch(ctx context.Context, method, target string, payload []byte) (*http.Response, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(payload))
	if err != nil {
		return nil, nil, err
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", c.config.UserAgent)
	for name, value := range c.config.Headers {
		req.Header.Set(name, value)
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	if c.config.Auth != nil {
		if err := c.config.Auth(req); err != nil {
			return nil, nil, err
		}
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if resp.ContentLength > c.maxReply {
		return nil, nil, &http.MaxBytesError{Limit: c.maxReply}
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, c.maxReply))
	if err != nil {
		return nil, nil, err
	}
	resp.Body = http.NoBody
	return resp, body, nil
}
