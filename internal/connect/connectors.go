package connect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// lagAllowance separates two reads that must agree, since a follower can lag behind the leader.
	lagAllowance = 300 * time.Millisecond
	// readBackTimeout bounds the last look at a write whose outcome is unknown.
	readBackTimeout = 5 * time.Second
)

// Connector types.
const (
	TypeSink   = "sink"
	TypeSource = "source"
)

// Info is a connector as it is stored.
type Info struct {
	Name   string            `json:"name"`
	Type   string            `json:"type"`
	Config map[string]string `json:"config"`
	Tasks  []TaskID          `json:"tasks"`
}

// TaskID names a task of a connector.
type TaskID struct {
	Task int `json:"task"`
}

// Connector is a stored connector and its status, which is nil until it first starts.
type Connector struct {
	Info   *Info   `json:"info"`
	Status *Status `json:"status"`
}

// CheckName refuses names that Connect would store but then misroute or fail to address.
func CheckName(name string) error {
	switch {
	case name == "", name == ".", name == "..":
		return errors.New(`a connector name cannot be empty, "." or ".."`)
	case strings.TrimSpace(name) != name:
		return errors.New("a connector name cannot start or end with white space, because Connect trims it in some calls and not in others")
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("a connector name cannot hold control characters")
	case strings.ContainsAny(name, `/\%;{}`):
		return errors.New(`a connector name cannot hold any of / \ % ; { }, because Connect would then send calls to another connector or be unable to delete it`)
	}
	return nil
}

// ListStarted returns every connector that has a status, in one request.
func (c *Client) ListStarted(ctx context.Context) (map[string]Connector, error) {
	connectors, err := c.listExpanded(ctx, "info", "status")
	c.turns.noteWorkers(connectors)
	return connectors, err
}

// ListUnstarted returns the connectors that are missing from started, which have no status.
func (c *Client) ListUnstarted(ctx context.Context, started map[string]Connector) (map[string]Connector, error) {
	// Names cost the worker far less than configs, and usually show that none is missing.
	names, err := list[[]string](ctx, c)
	if err != nil || !slices.ContainsFunc(names, func(name string) bool { return started[name].Info == nil }) {
		return nil, err
	}
	all, err := c.listExpanded(ctx, "info")
	maps.DeleteFunc(all, func(name string, _ Connector) bool { return started[name].Info != nil })
	return all, err
}

func (c *Client) listExpanded(ctx context.Context, expand ...string) (map[string]Connector, error) {
	connectors, err := list[map[string]Connector](ctx, c, expand...)
	maps.DeleteFunc(connectors, func(_ string, connector Connector) bool { return connector.Info == nil }) // being deleted
	return connectors, err
}

// list accepts an answer only from a worker that had caught up and has not gone away since.
func list[T any](ctx context.Context, c *Client, expand ...string) (T, error) {
	for {
		var reply T
		if err := c.catchUp(ctx, false); err != nil {
			return reply, err
		}
		w, err := c.send(ctx, request{method: http.MethodGet, path: "/connectors", query: url.Values{"expand": expand}, reply: &reply})
		if err != nil || c.workers.isCaughtUp(w) {
			return reply, err
		}
	}
}

// Connector reads one connector. It returns ErrNotFound only when a worker
// that has caught up says so twice.
func (c *Client) Connector(ctx context.Context, name string) (*Info, error) {
	info, err := c.readConnector(ctx, name)
	if !errors.Is(err, ErrNotFound) {
		return info, err
	}
	if err := c.Sleep(ctx, lagAllowance); err != nil {
		return nil, err
	}
	if err := c.catchUp(ctx, false); err != nil {
		return nil, err
	}
	return c.readConnector(ctx, name)
}

// Exists reports whether a name is taken. A worker that still shows a connector
// just deleted is asked again.
func (c *Client) Exists(ctx context.Context, name string) (bool, error) {
	_, err := c.readConnector(ctx, name)
	if err == nil {
		if err = c.Sleep(ctx, lagAllowance); err == nil {
			_, err = c.readConnector(ctx, name)
		}
	}
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (c *Client) readConnector(ctx context.Context, name string) (*Info, error) {
	return get[*Info](ctx, c, path("connectors", name))
}

func get[T any](ctx context.Context, c *Client, path string) (T, error) {
	var reply T
	err := c.do(ctx, request{method: http.MethodGet, path: path, reply: &reply})
	return reply, err
}

// Sleep waits, or returns the error of Ended.
func (c *Client) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return c.Ended(ctx)
	case <-time.After(d):
		return nil
	}
}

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
	return c.writeConfig(ctx, write, request{method: http.MethodPost, path: "/connectors", body: body})
}

// UpdateConnector replaces a connector's config.
func (c *Client) UpdateConnector(ctx context.Context, write ConfigWrite) (*Info, error) {
	// A masked value reads the same before and after, so only the very values sent prove a write.
	matches := write.Matches
	write.Matches = func(stored map[string]string) bool {
		for key, value := range write.Config {
			if stored[key] != value {
				return false
			}
		}
		return matches(stored)
	}
	return c.writeConfig(ctx, write, request{method: http.MethodPut, path: path("connectors", write.Name, "config"), body: write.Config})
}

// writeConfig returns the stored connector whenever it is known to be stored,
// which includes ErrStoredButFailed.
func (c *Client) writeConfig(ctx context.Context, write ConfigWrite, req request) (*Info, error) {
	info := &Info{}
	req.reply, req.write, req.forLeader = info, true, true
	req.applied = func(ctx context.Context) bool {
		stored, err := c.readConnector(ctx, write.Name)
		if err != nil || !write.Matches(stored.Config) {
			return false
		}
		*info = *stored
		return true
	}
	err := c.do(ctx, req)
	if err == nil {
		return info, nil
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readBackTimeout)
	defer cancel()
	switch {
	case errors.Is(err, ErrStoredButFailed):
		req.applied(ctx)
		return info, err
	case errors.Is(err, ErrOutcomeUnknown) && c.Sleep(ctx, lagAllowance) == nil && req.applied(ctx):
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

// TaskConfigs returns the stored config of each task, by task ID.
func (c *Client) TaskConfigs(ctx context.Context, name string) (map[int]map[string]string, error) {
	tasks, err := get[[]struct {
		ID     TaskID            `json:"id"`
		Config map[string]string `json:"config"`
	}](ctx, c, path("connectors", name, "tasks"))
	if err != nil {
		return nil, fmt.Errorf("reading task configs: %w", err)
	}
	configs := make(map[int]map[string]string, len(tasks))
	for _, task := range tasks {
		configs[task.ID.Task] = task.Config
	}
	return configs, nil
}

// ActiveTopics returns the topics that a connector has used, or none if the worker does not track them.
func (c *Client) ActiveTopics(ctx context.Context, name string) ([]string, error) {
	reply, err := get[map[string]struct{ Topics []string }](ctx, c, path("connectors", name, "topics"))
	if errors.Is(err, ErrForbidden) {
		return nil, nil
	}
	return reply[name].Topics, err
}
