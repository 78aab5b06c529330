package connect

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"
)

// completionLimit bounds how many connectors are asked at once about what a list has left out.
const completionLimit = 8

// ListStarted returns every connector that has a status. That takes one request, unless the reply has gaps.
func (c *Client) ListStarted(ctx context.Context) (map[string]Connector, error) {
	connectors, err := c.list[map[string]Connector](ctx, "info", "status")
	if err == nil {
		err = c.addHidden(ctx, connectors)
	}
	if err == nil {
		err = c.completeAll(ctx, connectors)
	}
	if err != nil {
		return nil, err
	}
	c.pauseLock.noteWorkers(connectors)
	return connectors, nil
}

// ListUnstarted returns the connectors that are missing from started, which have no status.
func (c *Client) ListUnstarted(ctx context.Context, started map[string]Connector) (map[string]Connector, error) {
	// Names cost the worker far less than configs, and usually show that none is missing.
	names, err := c.list[[]string](ctx)
	if err != nil || !slices.ContainsFunc(names, func(name string) bool { return started[name].Info == nil }) {
		return nil, err
	}
	all, err := c.list[map[string]Connector](ctx, "info")
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all, func(name string, _ Connector) bool { return started[name].Info != nil })
	return all, c.completeAll(ctx, all)
}

// list accepts an answer only from a worker that had caught up and has not gone away since.
func (c *Client) list[T any](ctx context.Context, expand ...string) (T, error) {
	for {
		var reply T
		if err := c.catchUp(ctx, false); err != nil {
			return reply, err
		}
		w, err := c.send(ctx, request{method: http.MethodGet, path: "/connectors", query: url.Values{"expand": expand}, reply: &reply})
		if err != nil || c.workers.isCaughtUp(w) {
			return reply, err
		}
	}
}

// addHidden adds the status of each connector that was found by its name, but that a gateway keeps out of lists.
func (c *Client) addHidden(ctx context.Context, connectors map[string]Connector) error {
	var unlisted []string
	for key := range c.foundByName.Range {
		name, _ := key.(string)
		if _, listed := connectors[name]; listed {
			c.foundByName.Delete(name)
		} else {
			unlisted = append(unlisted, name)
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	names, err := c.list[[]string](ctx)
	if err != nil {
		return err
	}
	for _, name := range unlisted {
		if slices.Contains(names, name) { // it only has yet to start
			c.foundByName.Delete(name)
			continue
		}
		status, err := c.Status(ctx, name)
		if status != nil {
			connectors[name] = Connector{Status: status}
		} else if err != nil && !isWithheld(err) {
			return err
		}
	}
	return nil
}

// completeAll fills the gaps in a list, and drops the connectors that turn out to be gone or closed to these credentials.
func (c *Client) completeAll(ctx context.Context, connectors map[string]Connector) error {
	var names []string
	for name, connector := range connectors {
		if info := connector.Info; info == nil || (connector.Status != nil && (info.Config == nil || info.Tasks == nil)) {
			names = append(names, name)
		}
	}
	completed := make([]Connector, len(names))
	var group errgroup.Group
	group.SetLimit(completionLimit)
	for i, name := range names {
		group.Go(func() (err error) {
			completed[i], err = c.complete(ctx, name, connectors[name])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, name := range names {
		if connectors[name] = completed[i]; completed[i].Info == nil {
			delete(connectors, name)
			c.foundByName.Delete(name)
		}
	}
	return nil
}

// complete asks for what a list's entry lacks, since a connector with no tasks to judge would pass for healthy.
func (c *Client) complete(ctx context.Context, name string, listed Connector) (_ Connector, err error) {
	if listed.Info == nil || listed.Info.Config == nil {
		if listed.Info, err = c.readConnector(ctx, name); errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) {
			return Connector{}, nil
		}
	}
	if err != nil || listed.Info.Tasks != nil {
		return listed, err
	}
	configs, err := c.TaskConfigs(ctx, name)
	switch {
	case err == nil:
		for _, id := range slices.Sorted(maps.Keys(configs)) {
			listed.Info.Tasks = append(listed.Info.Tasks, TaskID{id})
		}
	case errors.Is(err, ErrNotFound):
		return Connector{}, nil
	case !isWithheld(err):
		return Connector{}, err
	case listed.Status != nil && listed.Status.Tasks != nil:
		for _, task := range listed.Status.Tasks {
			listed.Info.Tasks = append(listed.Info.Tasks, TaskID{task.ID})
		}
	default:
		listed.Status = nil // it cannot be judged
	}
	return listed, nil
}

// isWithheld reports whether the server will not answer such a request, however often it is asked.
func isWithheld(err error) bool { return errors.Is(err, ErrForbidden) || errors.Is(err, errNoRoute) }
