package connect

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
)

// RestartScope says what a restart covers besides the connector itself.
type RestartScope struct {
	IncludeTasks bool
	OnlyFailed   bool
}

// Restart asks for a restart, which Connect carries out later. That of the connector
// alone goes to its owner instead, and fails with ErrNotForwarded if that is away.
func (c *Client) Restart(ctx context.Context, name string, scope RestartScope) error {
	query := url.Values{"includeTasks": {strconv.FormatBool(scope.IncludeTasks)}, "onlyFailed": {strconv.FormatBool(scope.OnlyFailed)}}
	err := c.command(ctx, name, request{method: http.MethodPost, path: path("connectors", name, "restart"), query: query, forOwner: scope == RestartScope{}})
	if errors.Is(err, ErrNoStatus) {
		return nil // Connect stores the request before it looks for a status
	}
	return err
}

// RestartTask has the owner of a task restart it, or fails with ErrNotForwarded. Success means only that its start has begun.
func (c *Client) RestartTask(ctx context.Context, name string, id int) error {
	return c.command(ctx, name, request{method: http.MethodPost, path: path("connectors", name, "tasks", strconv.Itoa(id), "restart"), forOwner: true})
}
