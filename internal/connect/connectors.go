package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// lagAllowance separates two reads that must agree, since a follower can lag behind the leader.
const lagAllowance = 300 * time.Millisecond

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

// Connector reads one connector. It returns ErrNotFound only when a worker
// that has caught up says so twice.
func (c *Client) Connector(ctx context.Context, name string) (info *Info, err error) {
	defer func() {
		if err == nil {
			c.foundByName.Store(name, nil)
		}
	}()
	if info, err = c.readConnector(ctx, name); !errors.Is(err, ErrNotFound) {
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
	info, err := c.get[*Info](ctx, path("connectors", name))
	if err != nil {
		return nil, err
	}
	if info.Config == nil { // an update would take it for empty, and lose the values that only the connector has
		return nil, fmt.Errorf("%s gave no config for connector %q. Check what stands between here and the worker", c.URL(), name)
	}
	return info, nil
}

// TaskConfigs returns the stored config of each task, by task ID.
func (c *Client) TaskConfigs(ctx context.Context, name string) (map[int]map[string]string, error) {
	tasks, err := c.get[[]struct {
		ID     TaskID            `json:"id"`
		Config map[string]string `json:"config"`
	}](ctx, path("connectors", name, "tasks"))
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
	reply, err := c.get[map[string]struct{ Topics []string }](ctx, path("connectors", name, "topics"))
	if errors.Is(err, ErrForbidden) {
		return nil, nil
	}
	return reply[name].Topics, err
}
