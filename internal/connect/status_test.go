package connect

import (
	"context"
	"reflect"
	"testing"
)

func TestStatus(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders + "/status": {
		refusal(404, "No status found for connector orders"),
		answer(200, `{"connector":{"state":"RUNNING","worker_id":"w1"},"tasks":[{"id":2,"state":"FAILED","worker_id":"w2","trace":"boom"}]}`),
	}})
	for _, want := range []*Status{nil, {InstanceStatus{Running, "w1", ""}, []TaskStatus{{InstanceStatus{Failed, "w2", "boom"}, 2}}}} {
		got, err := c.Status(bounded(t), "orders")
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	commands := map[string]func(context.Context, *Client) error{
		"PUT /connectors/orders/resume":           func(ctx context.Context, c *Client) error { return c.SetState(ctx, "orders", Running) },
		"PUT /connectors/orders/pause":            func(ctx context.Context, c *Client) error { return c.SetState(ctx, "orders", Paused) },
		"PUT /connectors/orders/stop":             func(ctx context.Context, c *Client) error { return c.SetState(ctx, "orders", Stopped) },
		"POST /connectors/orders/tasks/3/restart": func(ctx context.Context, c *Client) error { return c.RestartTask(ctx, "orders", 3) },
		"POST /connectors/orders/restart?includeTasks=true&onlyFailed=false": func(ctx context.Context, c *Client) error {
			return c.Restart(ctx, "orders", RestartScope{IncludeTasks: true})
		},
	}
	for line, command := range commands {
		// The first answer is that of a worker which has yet to hear of the connector.
		c, w := scripted(t, script{line: {refusal(404, "Unknown connector orders"), answer(202, "")}, getOrders: {found}})
		expectError(t, command(bounded(t), c), nil)
		w.expect(t, line, getOrders, line)
	}
}

func TestCommandOnAnAbsentConnector(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"PUT /connectors/orders/pause": {refusal(404, "Unknown connector orders")}, getOrders: {notFound}, getHealth: {healthy}})
	expectError(t, c.SetState(bounded(t), "orders", Paused), ErrNotFound)
}

func TestRestartBeforeTheFirstStatus(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{"POST /connectors/orders/restart?includeTasks=true&onlyFailed=true": {refusal(404, "Status for connector orders not found")}})
	expectError(t, c.Restart(bounded(t), "orders", RestartScope{IncludeTasks: true, OnlyFailed: true}), nil)
}
