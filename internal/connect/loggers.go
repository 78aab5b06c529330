package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

// RootLogger is the ancestor of all loggers. Workers take its name in any letter case.
const RootLogger = "root"

// errNoLoggers is for a worker that serves /admin elsewhere, or that logs through something other than Log4j.
var errNoLoggers = errors.New("the worker does not offer its loggers. It must log through Log4j, " +
	"and serve /admin at this address: leave admin.listeners unset, and let any gateway pass that path")

type loggerLevel struct {
	Level string `json:"level"`
}

// CheckLoggerName refuses names that no logger has, or that would not reach the worker as they are.
func CheckLoggerName(name string) error {
	misrouted := func(c rune) bool {
		return unicode.IsSpace(c) || unicode.IsControl(c) || strings.ContainsRune(`/\%;{}*`, c)
	}
	if name == "" || strings.Trim(name, ".") != name || strings.ContainsFunc(name, misrouted) {
		return errors.New(`it must be "root" or the name of a package or class, such as io.debezium, which covers all below it. ` +
			`It cannot start or end with a dot, or hold white space or any of / \ % ; { } *`)
	}
	return nil
}

// LoggerLevels returns the levels of a worker's loggers, by name. Before Kafka 4.0 it lists
// only loggers with a level of their own; the named one is there if the worker has it at all.
func (c *Client) LoggerLevels(ctx context.Context, name string) (map[string]string, error) {
	var listed map[string]loggerLevel
	// A gateway's 404 would otherwise be waited out, as that of a starting worker.
	if err := c.catchUp(ctx, false); err != nil {
		return nil, err
	}
	r := request{method: http.MethodGet, path: "/admin/loggers", reply: &listed, gatewayMayAnswer: true}
	err := c.do(ctx, r)
	failure, _ := errors.AsType[*Error](err)
	if failure != nil && failure.StatusCode != http.StatusNotFound && failure.retry != retryNever {
		r.gatewayMayAnswer = false
		err = c.do(ctx, r)
		failure, _ = errors.AsType[*Error](err)
	}
	if failure != nil && (failure.StatusCode == http.StatusNotFound || failure.StatusCode == http.StatusInternalServerError) {
		return nil, fmt.Errorf("%s: HTTP %d: %w", failure.Request, failure.StatusCode, errNoLoggers)
	}
	if err != nil {
		return nil, err
	}
	levels := make(map[string]string, len(listed))
	for name, logger := range listed {
		levels[name] = logger.Level
	}
	// From Kafka 4.0, the list leaves out what is OFF.
	for _, name := range []string{name, RootLogger} {
		if levels[name] != "" {
			continue
		}
		logger, err := c.get[struct {
			loggerLevel
			Modified *int64 `json:"last_modified"`
		}](ctx, path("admin", "loggers", name))
		switch {
		case err == nil && logger.Modified != nil && *logger.Modified == 0: // the stand-in for Log4j says so of any logger
			return nil, errNoLoggers
		case err == nil:
			levels[name] = logger.Level
		case !errors.Is(err, errNoLogger):
			return nil, err
		}
	}
	return levels, nil
}

// SetLoggerLevel sets a logger and all below it. On the whole cluster, workers follow a moment later.
func (c *Client) SetLoggerLevel(ctx context.Context, name, level string, wholeCluster bool) error {
	r := request{method: http.MethodPut, path: path("admin", "loggers", name), body: loggerLevel{strings.ToUpper(level)}, write: true}
	if wholeCluster {
		r.query = url.Values{"scope": {"cluster"}}
	}
	return c.do(ctx, r)
}
