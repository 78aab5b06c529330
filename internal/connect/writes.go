package connect

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// readBackTimeout bounds the last look at a write whose outcome is unknown.
const readBackTimeout = 5 * time.Second

// ConfigWrite is a config to store.
type ConfigWrite struct {
	Name   string
	Config map[string]string
	// Matches tells whether a config read back after a lost reply is this one.
	Matches func(stored map[string]string) bool
}

// CreateConnector stores a new connector in the given state, and never overwrites one.
func (c *Client) CreateConnector(ctx context.Context, write ConfigWrite, state State) (*Info, error) {
	body := map[string]any{"name": write.Name, "config": write.Config}
	if state != Running {
		body["initial_state"] = state
	}
	return c.writeConfig(ctx, write, write.Matches, request{method: http.MethodPost, path: "/connectors", body: body})
}

// UpdateConnector replaces a connector's config.
func (c *Client) UpdateConnector(ctx context.Context, write ConfigWrite) (*Info, error) {
	// A masked value reads the same before and after, so only the very values sent prove a write.
	proves := func(stored map[string]string) bool {
		for key, value := range write.Config {
			if stored[key] != value {
				return false
			}
		}
		return write.Matches(stored)
	}
	return c.writeConfig(ctx, write, proves, request{method: http.MethodPut, path: path("connectors", write.Name, "config"), body: write.Config})
}

// writeConfig returns the stored connector whenever it is known to be stored,
// which includes ErrStoredButFailed.
func (c *Client) writeConfig(ctx context.Context, write ConfigWrite, proves func(stored map[string]string) bool, req request) (*Info, error) {
	info := &Info{}
	req.reply, req.write, req.forLeader = info, true, true
	req.wasApplied = func(ctx context.Context) bool {
		stored, err := c.readConnector(ctx, write.Name)
		if err != nil || !proves(stored.Config) {
			return false
		}
		*info = *stored
		return true
	}
	size := write.encodedSize()
	req.oversized = size > defaultRecordLimit
	err := c.do(ctx, req)
	switch {
	case req.oversized && (errors.Is(err, errConfigNotWritten) && !errors.Is(err, ErrOutcomeUnknown) || err == nil && c.wasDropped(ctx, write)):
		return nil, write.tooLarge(size)
	case err == nil:
		return info, nil
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readBackTimeout)
	defer cancel()
	switch {
	case errors.Is(err, ErrStoredButFailed):
		req.wasApplied(ctx)
		return info, err
	case errors.Is(err, ErrOutcomeUnknown) && c.Sleep(ctx, lagAllowance) == nil && req.wasApplied(ctx):
		return info, nil
	}
	return nil, err
}

// DeleteConnector succeeds once the connector is gone, whoever deleted it.
func (c *Client) DeleteConnector(ctx context.Context, name string) error {
	for {
		err := c.do(ctx, request{method: http.MethodDelete, path: path("connectors", name), write: true, forLeader: true})
		if !errors.Is(err, ErrNotFound) {
			return err
		}
		// A standalone worker says this before it has loaded its files, too.
		if err := c.catchUp(ctx, false); err != nil {
			return err
		}
		if exists, err := c.Exists(ctx, name); !exists {
			return err
		}
	}
}

// SetState asks for Running, Paused or Stopped. Connect gets there later.
func (c *Client) SetState(ctx context.Context, name string, state State) error {
	verb := map[State]string{Running: "resume", Paused: "pause", Stopped: "stop"}[state]
	req := request{method: http.MethodPut, path: path("connectors", name, verb)}
	if state != Stopped {
		req.pausesOrResumes = name
	}
	return c.command(ctx, name, req)
}

// command sends a write that is safe to repeat, waiting for a worker that has yet to hear of the connector.
func (c *Client) command(ctx context.Context, name string, req request) error {
	req.write = true
	for {
		err := c.do(ctx, req)
		if !errors.Is(err, ErrUnknownConnector) {
			return err
		}
		if _, err := c.Connector(ctx, name); err != nil {
			return err
		}
		if err := c.Sleep(ctx, minBackoff); err != nil {
			return err
		}
	}
}
