package connect

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
)

// State is the state of a connector or task.
type State string

// States. Only Running, Paused and Stopped can be asked for.
const (
	Running    State = "RUNNING"
	Paused     State = "PAUSED"
	Stopped    State = "STOPPED"
	Failed     State = "FAILED"
	Restarting State = "RESTARTING"
	Unassigned State = "UNASSIGNED"
)

// Status is what workers last reported. Nothing ties it to a config, and it
// may include tasks that no longer exist.
type Status struct {
	Connector InstanceStatus `json:"connector"`
	Tasks     []TaskStatus   `json:"tasks"`
}

// InstanceStatus is the status of a connector or a task. Trace can hold secrets.
type InstanceStatus struct {
	State    State  `json:"state"`
	WorkerID string `json:"worker_id"`
	Trace    string `json:"trace"`
}

// TaskStatus is the status of one task.
type TaskStatus struct {
	InstanceStatus
	ID int `json:"id"`
}

// Status returns a connector's status, or nil if it has none.
func (c *Client) Status(ctx context.Context, name string) (*Status, error) {
	status, err := get[*Status](ctx, c, path("connectors", name, "status"))
	if errors.Is(err, ErrNoStatus) || errors.Is(err, ErrNotFound) {
		err = nil
	}
	return status, err
}

// SetState asks for Running, Paused or Stopped. Connect gets there later.
func (c *Client) SetState(ctx context.Context, name string, state State) error {
	verb := map[State]string{Running: "resume", Paused: "pause", Stopped: "stop"}[state]
	req := request{method: http.MethodPut, path: path("connectors", name, verb)}
	if state != Stopped {
		req.alone = path("connectors", name)
	}
	return c.command(ctx, name, req)
}

// RestartScope says what a restart covers besides the connector itself.
type RestartScope struct {
	IncludeTasks bool
	OnlyFailed   bool
}

// Restart asks for a restart. Connect carries it out later.
func (c *Client) Restart(ctx context.Context, name string, scope RestartScope) error {
	query := url.Values{"includeTasks": {strconv.FormatBool(scope.IncludeTasks)}, "onlyFailed": {strconv.FormatBool(scope.OnlyFailed)}}
	err := c.command(ctx, name, request{method: http.MethodPost, path: path("connectors", name, "restart"), query: query})
	if errors.Is(err, ErrNoStatus) {
		return nil // Connect stores the request before it looks for a status
	}
	return err
}

// RestartTask restarts one task. Success does not mean that it started.
func (c *Client) RestartTask(ctx context.Context, name string, id int) error {
	return c.command(ctx, name, request{method: http.MethodPost, path: path("connectors", name, "tasks", strconv.Itoa(id), "restart")})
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
