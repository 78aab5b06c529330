package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (s *simulation) apply(ctx context.Context, run *Cluster, name string, prior, next keys) (reconcile.Outcome, error) {
	u := reconcile.Stored{Config: declared(name, prior)}.
		UpdateTo(reconcile.Declaration{Config: declared(name, next), Wait: defaultWait, RollsBack: true})
	u.Wait.Progress = next["emits"] != ""
	return run.Connector(name, &warnings{}).Apply(ctx, u, 2*time.Minute)
}

func TestABadUpdateUndoesItself(t *testing.T) {
	old := keys{"size": "1", "password": "old"}
	for name, test := range map[string]struct {
		next keys
		// meanwhile happens 4 s into the update.
		meanwhile  func(*simulation, *simConnector)
		want       string
		rolledBack bool
		event      reconcile.Event
	}{
		"fails":            {keys{"fail": "0s"}, nil, "The old config runs again. Offsets are not", true, reconcile.Passed},
		"never starts":     {keys{"start": "1h"}, nil, "timed out\n\nThe old config runs again", true, reconcile.Passed},
		"old task configs": {keys{"size": "2", "tasks": "throw"}, nil, "runs again", true, reconcile.Passed},
		"no tasks":         {keys{"tasks": "none"}, nil, "runs again", true, reconcile.Passed},
		"only heartbeats":  {keys{"emits": "__debezium-heartbeat.shop"}, nil, "it has written only to __debezium-heartbeat.shop", true, reconcile.Passed},
		"records move":     {keys{"emits": "orders"}, nil, "", false, reconcile.Passed},
		"the old fails too": {
			keys{"fail": "0s"}, func(s *simulation, _ *simConnector) { s.revoked["old"] = true },
			"is not healthy either:\nTask 0", true, reconcile.Failed,
		},
		"someone else writes": {
			keys{"fail": "0s"}, func(s *simulation, c *simConnector) {
				s.store(c, declared("a", keys{"fail": "0s", "by": "hand"}).Merged())
			},
			"not rolled back: the stored config is not", false, reconcile.Failed,
		},
		"the old is refused": {
			keys{"fail": "0s"}, func(s *simulation, _ *simConnector) { s.intercept = refusing(http.MethodPut, http.StatusBadRequest) },
			"Writing the old config back failed too", false, reconcile.Failed,
		},
		"the cluster is gone": {
			keys{"fail": "0s"}, func(s *simulation, _ *simConnector) {
				s.intercept = refusing(http.MethodGet, http.StatusServiceUnavailable)
			},
			"not rolled back: the cluster does not answer", false, reconcile.Failed,
		},
	} {
		simulate(t, func(s *simulation) {
			c := s.deploy("a", "w2", old)
			if test.meanwhile != nil {
				time.AfterFunc(4*time.Second, func() { s.locked(func() { test.meanwhile(s, c) }) })
			}
			outcome, err := s.apply(s.ctx, s.newRun(), "a", old, test.next)
			expectError(t, name, err, test.want)
			restored := maps.Equal(c.config, declared("a", old).Merged())
			expectText(t, name, fmt.Sprint(outcome.RolledBack, restored, !outcome.Config, outcome.Event, s.works(c)),
				fmt.Sprint(test.rolledBack, test.rolledBack, test.rolledBack, test.event, test.event == reconcile.Passed))
		})
	}
}

func refusing(method string, status int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == method {
			refuse(w, status, "No")
		}
		return r.Method == method
	}
}

func TestNoRollbackAfterAnInterrupt(t *testing.T) {
	simulate(t, func(s *simulation) {
		c := s.deploy("a", "w1", nil)
		ctx, interrupt := context.WithCancel(s.ctx)
		time.AfterFunc(3*time.Second, interrupt)
		_, err := s.apply(ctx, s.newRun(), "a", nil, keys{"fail": "0s"})
		expectError(t, "interrupted", err, "interrupted")
		expectText(t, "the stored config", c.config["fail"], "0s")
	})
}

func TestCanaryGuardsAFleet(t *testing.T) {
	const size = 12
	for name, test := range map[string]struct {
		next            keys
		limit           int
		touched, failed int
	}{
		"bad":           {keys{"fail": "0s"}, 1, 1, size},
		"bad, with two": {keys{"fail": "0s"}, 2, 2, size},
		// The turns together take longer than one update may.
		"good, but slow": {keys{"start": "50s"}, 1, size, 0},
	} {
		simulate(t, func(s *simulation) {
			var connectors []*simConnector
			for i := range size {
				connectors = append(connectors, s.deploy(fmt.Sprint(i), "w1", nil))
			}
			run := s.newRun()
			run.LimitFailedUpdates(test.limit)
			var group sync.WaitGroup
			var failed, notBegun atomic.Int64
			for i := range size {
				group.Go(func() {
					if _, err := s.apply(s.ctx, run, fmt.Sprint(i), nil, test.next); errors.Is(err, ErrNotBegun) {
						notBegun.Add(1)
					} else if err != nil {
						failed.Add(1)
					}
				})
			}
			group.Wait()
			touched := len(slices.DeleteFunc(slices.Clone(connectors), func(c *simConnector) bool { return c.starts == 0 }))
			expectText(t, name, fmt.Sprint(touched, size-notBegun.Load(), failed.Load()+notBegun.Load()), fmt.Sprint(test.touched, test.touched, test.failed))
			if slices.ContainsFunc(connectors, func(c *simConnector) bool { return !s.works(c) }) {
				t.Errorf("%s: a connector is left broken", name)
			}
		})
	}
}

func TestARollbackLeavesSomeonesPauseOrStop(t *testing.T) {
	for _, mode := range []string{"incrementing", "bulk"} {
		for _, target := range []connect.State{paused, connect.Stopped} {
			simulate(t, func(s *simulation) {
				c := s.deploy("a", "w2", keys{"mode": mode})
				time.AfterFunc(4*time.Second, func() { s.locked(func() { s.setTarget(c, target) }) })
				_, err := s.apply(s.ctx, s.newRun(), "a", keys{"mode": mode}, keys{"mode": mode, "size": "2"})
				expectError(t, mode, err, "The old config is back")
				expectText(t, mode, fmt.Sprint(c.target, c.config["size"]), string(target))
			})
		}
	}
}

func TestARenameThatCannotBeginWritesNothing(t *testing.T) {
	for want, befall := range map[string]func(*simConnector){
		"to be assigned to a worker": func(c *simConnector) { c.own.State = unassigned },
		`Set state to "running"`:     func(c *simConnector) { c.own.State = connect.Stopped },
	} {
		simulate(t, func(s *simulation) {
			c := s.deploy("a", "w1", nil)
			s.locked(func() { befall(c) })
			u := reconcile.Update{Config: &connectorconfig.Change{Prior: declared("a", nil), Next: declared("b", nil)}, Wait: defaultWait}
			outcome, err := s.newRun().Connector("b", &warnings{}).Apply(s.ctx, u, 20*time.Second)
			expectError(t, "rename", err, want)
			expectText(t, want, fmt.Sprint(s.writes, outcome.RolledBack), "[] false")
		})
	}
}
