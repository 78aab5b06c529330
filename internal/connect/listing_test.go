package connect

import (
	"fmt"
	"testing"
)

const (
	getNames        = "GET /connectors"
	getOrdersTasks  = getOrders + "/tasks"
	getOrdersStatus = getOrders + "/status"

	failedStatus = `{"connector":{"state":"RUNNING"},"tasks":[{"id":0,"state":"FAILED"}]}`
)

// summary shows the config and tasks that a list has for orders, and whether it has a status.
func summary(connectors map[string]Connector) string {
	orders, listed := connectors["orders"]
	if !listed {
		return "unlisted"
	}
	return fmt.Sprintf("topics=%s tasks=%v status=%t", orders.Info.Config["topics"], orders.Info.Tasks, orders.Status != nil)
}

func TestWhatAListLeavesOutIsAskedFor(t *testing.T) {
	t.Parallel()
	const (
		tasklessInfo   = `"info":{"config":{"topics":"a"}}`
		tasklessStatus = `"status":{"connector":{"state":"RUNNING"}}`
		status         = `"status":` + failedStatus
		whole          = "topics=a tasks=[{0}] status=true"
	)
	oneTask, forbidden := answer(200, `[{"id":{"task":0},"config":{}}]`), refusal(403, "No")
	tests := map[string]struct {
		entry  string
		script script
		want   string
	}{
		"nothing":                   {`"info":` + ordersInfo + "," + status, script{}, whole},
		"info":                      {status, script{getOrders: {found}}, whole},
		"config":                    {`"info":{"tasks":[]},` + status, script{getOrders: {found}}, whole},
		"info, during a delete":     {`"info":null,` + status, script{getOrders: {notFound}}, "unlisted"},
		"info, which is forbidden":  {status, script{getOrders: {forbidden}}, "unlisted"},
		"tasks":                     {tasklessInfo + "," + status, script{getOrdersTasks: {oneTask}}, whole},
		"tasks, of the status too":  {tasklessInfo + "," + tasklessStatus, script{getOrdersTasks: {oneTask}}, whole},
		"tasks, as there are none":  {tasklessInfo + "," + status, script{getOrdersTasks: {answer(200, `[]`)}}, "topics=a tasks=[] status=true"},
		"tasks, which are refused":  {tasklessInfo + "," + status, script{getOrdersTasks: {forbidden}}, whole},
		"tasks, and nothing has it": {tasklessInfo + "," + tasklessStatus, script{getOrdersTasks: {noRoute}}, "topics=a tasks=[] status=false"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.script[getHealth] = append(test.script[getHealth], healthy)
			test.script[getList] = append(test.script[getList], answer(200, `{"orders":{`+test.entry+`}}`))
			c, _ := scripted(t, test.script)
			connectors, err := c.ListStarted(bounded(t))
			expectError(t, err, nil)
			if got := summary(connectors); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAConnectorWithoutAConfigIsNoAnswer(t *testing.T) {
	t.Parallel()
	c, _ := scripted(t, script{getOrders: {answer(200, `{"name":"orders"}`)}})
	_, err := c.Connector(bounded(t), "orders")
	expectText(t, err, `no config for connector "orders"`)
}

func TestAConnectorThatListsHideIsFollowedByName(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		names, want string
		seen        []string
	}{
		"hidden":          {`[]`, "topics=a tasks=[{0}] status=true", []string{getList, getNames, getOrdersStatus, getOrders, getList, getNames, getOrdersStatus, getOrders}},
		"not yet started": {`["orders"]`, "unlisted", []string{getList, getNames, getList}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c, w := scripted(t, script{
				getHealth: {healthy}, getList: {answer(200, `{}`)}, getNames: {answer(200, test.names)},
				getOrders: {found}, getOrdersStatus: {answer(200, failedStatus)},
			})
			_, err := c.Connector(bounded(t), "orders")
			expectError(t, err, nil)
			for range 2 {
				connectors, err := c.ListStarted(bounded(t))
				expectError(t, err, nil)
				if got := summary(connectors); got != test.want {
					t.Errorf("got %s, want %s", got, test.want)
				}
			}
			w.expect(t, append([]string{getOrders, getHealth}, test.seen...)...)
		})
	}
}
