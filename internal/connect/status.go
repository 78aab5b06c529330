package connect

import (
	"context"
	"errors"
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
