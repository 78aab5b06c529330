package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"time"
)

const (
	patience  = 10 * time.Minute
	pollPause = 50 * time.Millisecond
)

// worker is the address of a REST API. It shares nothing with the product's
// client, so that "Connect's own time" holds none of the product's.
type worker string

type status struct {
	Connector struct{ State string }
	Tasks     []struct{ State string }
}

// is reports whether the connector has reached a state, with its one task unless it is stopped.
func (s status) is(state string) bool {
	if state == "STOPPED" {
		return s.Connector.State == state && len(s.Tasks) == 0
	}
	return s.Connector.State == state && len(s.Tasks) == 1 && s.Tasks[0].State == state
}

var (
	errNotFound = errors.New("not found")
	rebalancing = regexp.MustCompile(`rebalance|stale configuration|conflicting operation|"message":null`)
)

// call repeats a request for as long as a rebalance is in its way.
func (w worker) call(ctx context.Context, method, path string, body, reply any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	if body == nil {
		payload = nil
	}
	return until(ctx, pollPause, func(ctx context.Context) (bool, error) {
		code, answer, err := w.send(ctx, method, path, payload)
		switch {
		case err != nil:
			return false, err
		case code >= http.StatusBadRequest && rebalancing.Match(answer):
			return false, nil
		case code == http.StatusNotFound:
			return false, fmt.Errorf("%s %s: %w", method, path, errNotFound)
		case code >= http.StatusBadRequest:
			return false, fmt.Errorf("%s %s: HTTP %d: %.200s", method, path, code, answer)
		}
		if reply == nil {
			return true, nil
		}
		return true, json.Unmarshal(answer, reply)
	})
}

func (w worker) send(ctx context.Context, method, path string, payload []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, string(w)+path, bytes.NewReader(payload))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func (w worker) create(ctx context.Context, config map[string]string, state string) error {
	return w.call(ctx, http.MethodPost, "/connectors", object{"name": config["name"], "config": config, "initial_state": state}, nil)
}

// await waits until one connector is in a state.
func (w worker) await(ctx context.Context, name, state string) error {
	return until(ctx, pollPause, func(ctx context.Context) (bool, error) {
		var s status
		err := w.call(ctx, http.MethodGet, "/connectors/"+name+"/status", nil, &s)
		return s.is(state), unlessNotFound(err)
	})
}

func unlessNotFound(err error) error {
	if errors.Is(err, errNotFound) {
		return nil
	}
	return err
}

func until(ctx context.Context, pause time.Duration, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if ok, err := done(ctx); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
