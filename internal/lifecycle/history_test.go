package lifecycle

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// history is one user's configuration and state, taken through the rules as Terraform takes them.
type history struct {
	*simulation
	random *rand.Rand
	live   *simConnector
	next   reconcile.Declaration
	state  reconcile.Stored
	log    []string
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (h *history) note(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) require(holds bool, promise string) {
	h.t.Helper()
	if !holds {
		h.t.Fatalf("%s, after:\n%s", promise, strings.Join(h.log, "\n"))
	}
}

func (h *history) anyConfig() keys {
	config := keys{"size": fmt.Sprint(h.random.IntN(3)), "password": pick(h.random, "first", "second")}
	maps.Copy(config, pick(h.random, nil, nil, nil, keys{"fail": "0s"}, keys{"fail": "2s"}, keys{"tasks": "none"}))
	maps.Copy(config, pick(h.random, nil, nil, keys{"start": "20s"}, keys{"stop": "2s"}))
	return config
}

// something is an edit of the configuration, or what befalls the cluster.
func (h *history) something() {
	switch h.random.IntN(8) {
	case 0, 1:
		h.next.Config = declared("a", h.anyConfig())
		h.note("edit: %v", h.next.Config.Plain)
	case 2:
		h.next.State = pick(h.random, "", running, paused, connect.Stopped)
		h.note("edit: state %q", h.next.State)
	case 3:
		h.next.Triggers = keys{"n": fmt.Sprint(len(h.log))}
		h.note("edit: triggers")
	case 4:
		config := declared("a", h.anyConfig()).Merged()
		h.locked(func() { h.store(h.live, config) })
		h.note("by hand: %v", config)
	case 5:
		target := pick(h.random, running, paused)
		h.locked(func() { h.setTarget(h.live, target) })
		h.note("by hand: %s", target)
	case 7:
		h.next.Config = declared("a", h.anyConfig())
		h.locked(func() { h.store(h.live, h.next.Config.Merged()) })
		h.note("killed after writing: %v", h.next.Config.Plain)
		return
	case 6:
		h.locked(func() { h.revoked["first"] = !h.revoked["first"] })
		h.note("first password revoked: %t", h.revoked["first"])
	}
	time.Sleep(time.Minute)
}

func (h *history) plan() bool {
	connector := h.newRun().Connector("a", &warnings{})
	live, err := connector.Cached(h.ctx)
	if err == nil {
		h.state, err = connector.Refresh(h.ctx, h.state, live)
	}
	h.require(err == nil, fmt.Sprint("the refresh failed: ", err))
	prior := h.state.Declaration
	return reconcile.Plan{
		Stored: h.state, Next: h.next, Live: live.Info.Config,
		ConfigEdited:   !maps.Equal(prior.Config.Plain, h.next.Config.Plain),
		SettingsEdited: prior.State != h.next.State || !maps.Equal(prior.Triggers, h.next.Triggers),
	}.Decide().Updates
}

// apply presses Ctrl-C after the given time.
func (h *history) apply(interrupt time.Duration) error {
	ctx, cancel := context.WithCancel(h.ctx)
	defer time.AfterFunc(interrupt, cancel).Stop()
	update := h.state.UpdateTo(h.next)
	worked := h.works(h.live)
	outcome, err := h.newRun().Connector("a", &warnings{}).Apply(ctx, update, 2*time.Minute)
	h.note("apply, for at most %s: %+v, %v", interrupt, outcome, err)
	if outcome.RolledBack && outcome.Event == reconcile.Passed && worked {
		h.require(h.works(h.live), "rolled back, but it does not work")
	}
	if outcome.Config {
		h.state.Config = h.next.Config
	}
	if outcome.State {
		h.state.State = h.next.State
	}
	if outcome.Restart {
		h.state.Triggers = h.next.Triggers
	}
	h.state.Record = h.state.Record.After(*update.Config, outcome)
	return err
}

// isAsDeclared is the truth, which no status need show.
func (h *history) isAsDeclared() bool {
	var stored bool
	var target connect.State
	h.locked(func() { stored, target = maps.Equal(h.live.config, h.next.Config.Merged()), h.live.target })
	return stored && (h.next.State == "" || h.next.State == target) && (target != running || h.works(h.live))
}

func TestRandomHistories(t *testing.T) {
	for seed := range uint64(30) {
		simulate(t, func(s *simulation) {
			h := &history{simulation: s, random: rand.New(rand.NewPCG(seed, 0)), next: reconcile.Declaration{Config: declared("a", nil), Wait: defaultWait}}
			taskOwner := pick(h.random, "w1", "w2")
			h.live, h.state.Declaration = s.deploy("a", taskOwner, nil), h.next
			h.next.RollsBack, s.showsStops = seed%2 == 0, seed%3 == 0
			h.note("seed %d, task on %s", seed, taskOwner)
			for range 8 {
				h.something()
				written := !maps.Equal(h.state.Config.Plain, h.next.Config.Plain)
				if h.plan() {
					h.applyAndCheck()
				} else {
					h.require(!written || h.isAsDeclared(), "no changes, though the config was never proven")
				}
			}
		})
	}
}

func (h *history) applyAndCheck() {
	writes := len(h.writes)
	err := h.apply(pick(h.random, time.Hour, time.Hour, 50*time.Millisecond, 400*time.Millisecond, 3*time.Second))
	touched := len(h.writes) > writes
	if err != nil && h.plan() {
		err = h.apply(time.Hour)
		h.require(err == nil || IsUnhealthy(err), "the second apply reached no verdict")
	}
	if err == nil {
		h.require(!touched || h.isAsDeclared(), "green without evidence")
		h.require(!h.plan(), "the plan after a green apply is not empty")
	} else if IsUnhealthy(err) {
		h.require(!h.isAsDeclared(), "red, though it works")
		h.require(h.plan(), "the plan after a red apply is empty")
	}
}

// Each way of getting there leaves tasks on size 1, because the plugin makes no new task configs.
func TestOldTaskConfigsAreNeverGreen(t *testing.T) {
	stuck := declared("a", keys{"size": "2", "tasks": "throw"})
	for name, before := range map[string]func(*history){
		"written while paused": func(h *history) {
			h.next.State = paused
			h.require(h.plan() && h.apply(time.Hour) == nil, "the paused update is red")
			h.next.State = running
		},
		"written by a run that was killed": func(h *history) { h.locked(func() { h.store(h.live, stuck.Merged()) }) },
		"kept after a red update, and then added to": func(h *history) {
			h.require(h.plan() && h.apply(time.Hour) != nil, "the first update is green")
			h.next.Config = declared("a", keys{"size": "2", "tasks": "throw", "more": "1"})
		},
	} {
		simulate(t, func(s *simulation) {
			h := &history{simulation: s, live: s.deploy("a", "w2", keys{"size": "1"}), next: reconcile.Declaration{Config: stuck, Wait: defaultWait}}
			h.state.Declaration = reconcile.Declaration{Config: declared("a", keys{"size": "1"}), Wait: defaultWait}
			before(h)
			for range 2 {
				h.require(h.plan(), name+": no changes")
				expectError(t, name, h.apply(time.Hour), "still run on the old values of: size")
			}
			h.next.Config = declared("a", keys{"size": "2"})
			h.require(h.plan() && h.apply(time.Hour) == nil && !h.plan(), name+": the repair does not end it")
		})
	}
}

func TestARollbackDoesNotClearADoubtAboutProgress(t *testing.T) {
	simulate(t, func(s *simulation) {
		wait := defaultWait
		wait.Progress = true
		h := &history{simulation: s, live: s.deploy("a", "w1", nil), next: reconcile.Declaration{Config: declared("a", keys{"fail": "0s"}), Wait: wait, RollsBack: true}}
		h.state = reconcile.Stored{Config: declared("a", nil), Record: reconcile.Record{Proof: reconcile.OldStatus}}
		expectError(t, "a failed repair", h.apply(2*time.Hour), "is not healthy either")
		expectText(t, "proof", string(h.state.Record.Proof), string(reconcile.OldStatus))
	})
}
