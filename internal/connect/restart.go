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
