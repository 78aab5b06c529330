package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// describeLimit bounds how many failed connectors are asked about at once.
const describeLimit = 8

// Fleet is the connectors that a filter selects.
type Fleet struct {
	Connectors map[string]connect.Connector
	// Missing lists the filter's names that no connector has.
	Missing []string
	// Unsteady holds the connectors that were still changing when time ran out.
	Unsteady map[string]bool
	// wait says what counts as healthy.
	wait reconcile.Wait
}

// Names returns the connectors' names, sorted.
func (f Fleet) Names() []string { return slices.Sorted(maps.Keys(f.Connectors)) }

// Select lists the matching connectors, started or not. If wait is enabled, it
// first waits for them all to hold steady, or for ctx's deadline.
func (c *Cluster) Select(ctx context.Context, filter Filter, wait *reconcile.Wait) (Fleet, error) {
	var fleet Fleet
	if wait != nil {
		fleet.wait = *wait
	}
	err := c.refreshFleet(ctx, &fleet)
	if err == nil && fleet.wait.Enabled {
		err = c.awaitFleet(ctx, &fleet, filter)
	}
	if err != nil {
		return Fleet{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(filter.Names)) {
		if _, exists := fleet.Connectors[name]; !exists {
			fleet.Missing = append(fleet.Missing, name)
		}
	}
	maps.DeleteFunc(fleet.Connectors, func(name string, live connect.Connector) bool { return !filter.matches(name, live) })
	return fleet, nil
}

func (c *Cluster) awaitFleet(ctx context.Context, fleet *Fleet, filter Filter) error {
	watches := map[string]*reconcile.Watch{}
	for {
		fleet.Unsteady = map[string]bool{}
		for name, live := range fleet.Connectors {
			if !filter.identifies(name, live) {
				continue
			}
			if watches[name] == nil {
				watches[name] = &reconcile.Watch{Name: name}
			}
			watches[name].Goal = reconcile.Goal{State: reconcile.RunStateOf(live, c.asked(name)).Likely, Wait: fleet.wait}
			if watches[name].Step(fleet.Connectors, time.Now()).Condition == reconcile.Pending {
				fleet.Unsteady[name] = true
			}
		}
		if len(fleet.Unsteady) == 0 {
			return nil
		}
		err := c.refreshFleet(ctx, fleet)
		if errors.Is(err, context.DeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// asked returns the state that this run has asked for, unless work on the connector goes on.
func (c *Cluster) asked(name string) connect.State {
	shared := c.sharedFor(name)
	select {
	case shared.busy <- struct{}{}:
		defer func() { <-shared.busy }()
		return shared.asked
	default:
		return ""
	}
}

// refreshFleet asks for connectors without a status at first, and then only while it misses one.
func (c *Cluster) refreshFleet(ctx context.Context, fleet *Fleet) error {
	started, err := c.poller.next(ctx)
	var unstarted map[string]connect.Connector
	if err == nil && (fleet.Connectors == nil || slices.ContainsFunc(fleet.Names(), func(name string) bool { return started[name].Info == nil })) {
		unstarted, err = c.client.ListUnstarted(ctx, started)
	}
	if err == nil {
		fleet.Connectors = maps.Clone(started)
		maps.Copy(fleet.Connectors, unstarted)
	}
	return err
}

// Describe reports on each connector of a fleet, sorted by name.
func (c *Cluster) Describe(ctx context.Context, fleet Fleet) []Report {
	names := fleet.Names()
	reports := make([]Report, len(names))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), PlanTimeout) // a wait may have used up the timeout
	defer cancel()
	var group errgroup.Group
	group.SetLimit(describeLimit)
	for i, name := range names {
		group.Go(func() error {
			reports[i] = c.Connector(name, nil).DescribeBy(ctx, fleet.Connectors[name], fleet.wait)
			if fleet.Unsteady[name] && reports[i].Verdict.Condition == reconcile.Healthy {
				reports[i].Verdict = reconcile.Verdict{Condition: reconcile.Pending, Reason: fmt.Sprintf("it is %s, but did not hold steady before the timeout", reports[i].State)}
			}
			return nil
		})
	}
	_ = group.Wait()
	return reports
}
