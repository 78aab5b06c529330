package connect

import (
	"fmt"
	"testing"
)

func TestLoggerLevels(t *testing.T) {
	t.Parallel()
	const getAll, getShop = "GET /admin/loggers", "GET /admin/loggers/shop"
	onlyRoot, noLogger := answer(200, `{"root":{"level":"INFO"}}`), refusal(404, "Logger shop not found.")
	tests := map[string]struct {
		script script
		want   string
		err    error
	}{
		"listed":            {script{getAll: {answer(200, `{"root":{"level":"INFO"},"shop":{"level":"WARN"}}`)}}, "map[root:INFO shop:WARN]", nil},
		"off, and unlisted": {script{getAll: {onlyRoot}, getShop: {answer(200, `{"level":"OFF","last_modified":17}`)}}, "map[root:INFO shop:OFF]", nil},
		"not yet used":      {script{getAll: {onlyRoot}, getShop: {noLogger}}, "map[root:INFO]", nil},
		"a gateway's lapse": {script{getAll: {answer(502, jettyPage), onlyRoot}, getShop: {noLogger}}, "map[root:INFO]", nil},
		"a worker stops":    {script{getAll: {stopping, onlyRoot}, getShop: {noLogger}}, "map[root:INFO]", nil},
		"admin.listeners":   {script{getAll: {noRoute}}, "map[]", errNoLoggers},
		"Log4j is missing":  {script{getAll: {answer(500, "")}}, "map[]", errNoLoggers},
		"another backend":   {script{getAll: {answer(200, `{}`)}, getShop: {answer(200, `{"level":"OFF","last_modified":0}`)}}, "map[]", errNoLoggers},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.script[getHealth] = append(test.script[getHealth], healthy)
			c, _ := scripted(t, test.script)
			levels, err := c.LoggerLevels(bounded(t), "shop")
			expectError(t, err, test.err)
			if got := fmt.Sprint(levels); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
