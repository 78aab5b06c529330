package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// describeLimit bounds how many failed connectors are asked about at once.
const describeLimit = 8

// Filter selects connectors. Its zero value selects all.
type Filter struct {
	// Names, unless nil, lists the only names that match.
	Names      map[string]bool
	NameRegex  *regexp.Regexp
	Type       string
	Class      string
	State      connect.State
	FailedOnly bool
}

// identifies checks what does not change while a connector starts.
func (f Filter) identifies(name string, live connect.Connector) bool {
	class := live.Info.Config[connectorconfig.ClassKey]
	return (f.Names == nil || f.Names[name]) &&
		(f.NameRegex == nil || f.NameRegex.MatchString(name)) &&
		(f.Type == "" || f.Type == live.Info.Type) &&
		(f.Class == "" || sameClass(f.Class, class))
}

func (f Filter) matches(name string, live connect.Connector) bool {
	return f.identifies(name, live) && (f.State == "" || f.State == shownState(live)) && (!f.FailedOnly || HasFailure(live))
}

// Fleet is the connectors that a filter selects.
type Fleet struct {
	Connectors map[string]connect.Connector
	// Missing lists the filter's names that no connector has.
	Missing []string
	// Unsteady holds the connectors that were still changing when time ran out.
	Unsteady map[string]bool
}

// Names returns the connectors' names, sorted.
func (f Fleet) Names() []string { return slices.Sorted(maps.Keys(f.Connectors)) }

// Select lists the matching connectors, started or not. With a settle time it
// first waits for them all to hold steady, or for ctx's deadline.
func (c *Cluster) Select(ctx context.Context, filter Filter, settle *time.Duration) (Fleet, error) {
	started, err := c.poller.next(ctx)
	if err != nil {
		return Fleet{}, err
	}
	unstarted, err := c.client.ListUnstarted(ctx, started)
	if err != nil {
		return Fleet{}, err
	}
	fleet := Fleet{Connectors: map[string]connect.Connector{}}
	maps.Copy(fleet.Connectors, started)
	maps.Copy(fleet.Connectors, unstarted)
	if settle != nil {
		if err := c.awaitFleet(ctx, &fleet, filter, *settle); err != nil {
			return Fleet{}, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(filter.Names)) {
		if _, exists := fleet.Connectors[name]; !exists {
			fleet.Missing = append(fleet.Missing, name)
		}
	}
	maps.DeleteFunc(fleet.Connectors, func(name string, live connect.Connector) bool { return !filter.matches(name, live) })
	return fleet, nil
}

func (c *Cluster) awaitFleet(ctx context.Context, fleet *Fleet, filter Filter, settle time.Duration) error {
	watches := map[string]*watch{}
	for {
		fleet.Unsteady = map[string]bool{}
		for name, live := range fleet.Connectors {
			if !filter.identifies(name, live) {
				continue
			}
			if watches[name] == nil {
				watches[name] = &watch{name: name}
			}
			if !watches[name].settled(fleet.Connectors, c.expectedState(name, live), settle, time.Now()) {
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

// expectedState prefers what this run asked for to a status that may predate the asking.
func (c *Cluster) expectedState(name string, live connect.Connector) connect.State {
	m := c.memory(name)
	select {
	case m.busy <- struct{}{}:
		defer func() { <-m.busy }()
		if m.asked != "" {
			return m.asked
		}
	default:
	}
	return RunState(live)
}

func (c *Cluster) refreshFleet(ctx context.Context, fleet *Fleet) error {
	started, err := c.poller.next(ctx)
	if err != nil {
		return err
	}
	connectors := maps.Clone(started)
	for name := range fleet.Connectors {
		if _, listed := started[name]; !listed { // not started yet, or deleted since
			unstarted, err := c.client.ListUnstarted(ctx, started)
			if err != nil {
				return err
			}
			maps.Copy(connectors, unstarted)
			break
		}
	}
	fleet.Connectors = connectors
	return nil
}

// Describe reports on each connector of a fleet, sorted by name.
func (c *Cluster) Describe(ctx context.Context, fleet Fleet) []Report {
	names := fleet.Names()
	reports := make([]Report, len(names))
	ctx, cancel := context.WithTimeout(ctx, PlanTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(describeLimit)
	for i, name := range names {
		group.Go(func() error {
			reports[i] = c.Connector(name, nil).Describe(ctx, fleet.Connectors[name])
			if fleet.Unsteady[name] && reports[i].Verdict.Condition == Healthy {
				reports[i].Verdict = Verdict{Pending, fmt.Sprintf("it is %s, but did not hold steady before the timeout", reports[i].State)}
			}
			return nil
		})
	}
	_ = group.Wait()
	return reports
}
