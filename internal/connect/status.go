package connect

import (
	"context"
	"errors"
	"net/http"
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
	status, err := c.get[*Status](ctx, path("connectors", name, "status"))
	if errors.Is(err, ErrNoStatus) || errors.Is(err, ErrNotFound) {
		err = nil
	}
	return status, err
}

// Glance is Status by a single attempt, whose failure counts for nothing and gives nil.
func (c *Client) Glance(ctx context.Context, name string) (status *Status) {
	if c.getOnce(ctx, c.workers.inUse.Load(), path("connectors", name, "status"), &status) != nil {
		return nil
	}
	return status
}

// ResetActiveTopics empties the list that ActiveTopics gives. It fails with ErrForbidden if workers do not track topics, or allow no reset.
func (c *Client) ResetActiveTopics(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodPut, path: path("connectors", name, "topics", "reset")})
}
