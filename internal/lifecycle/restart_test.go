package lifecycle

import (
	"fmt"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/reconcile"
)

func TestSettlingCountsFromTheNewTasksStart(t *testing.T) {
	for _, hidesMarks := range []bool{false, true} {
		simulate(t, func(s *simulation) {
			c := s.deploy("a", "w2", keys{"stop": "4500ms"})
			s.locked(func() { c.taskConfig, s.hidesMarks = keys{"stop": "4500ms", "fail": "2s"}, hidesMarks }) // as a rotated secret would
			s.locked(func() { c.config = c.taskConfig })
			err := s.update(s.newRun(), "a", restartAll)
			expectError(t, fmt.Sprint("marks hidden: ", hidesMarks), err, "broken")
		})
	}
}

func TestEachTaskStartsNoMoreThanTheEvidenceNeeds(t *testing.T) {
	for name, test := range map[string]struct {
		update     reconcile.Update
		showsStops bool
		starts     int
	}{
		"a restart":                   {restartAll, false, 1},
		"an update that shows":        {rewrite(nil, keys{"size": "2"}), true, 1},
		"an update that does not":     {rewrite(nil, keys{"size": "2"}), false, 2},
		"a start that emits all anew": {rewrite(nil, keys{"snapshot.mode": "always"}), false, 1},
	} {
		for _, taskOwner := range []string{"w1", "w2"} {
			simulate(t, func(s *simulation) {
				c := s.deploy("a", taskOwner, nil)
				s.locked(func() { s.showsStops = test.showsStops })
				err := s.update(s.newRun(), "a", test.update)
				expectError(t, name, err, "")
				expectText(t, name+" on "+taskOwner, fmt.Sprint(s.works(c), c.starts), fmt.Sprint(true, test.starts))
			})
		}
	}
}

func TestADeadWorkerIsWaitedFor(t *testing.T) {
	for name, update := range map[string]reconcile.Update{
		"restart": restartAll, "update": rewrite(nil, keys{"size": "2"}), "task": {Restart: &reconcile.Restart{Task: new(0)}, Wait: defaultWait},
	} {
		for reassigned, want := range map[time.Duration]string{time.Minute: "", 5 * time.Minute: "waiting for worker w2"} {
			simulate(t, func(s *simulation) {
				c := s.deploy("a", "w2", nil)
				s.locked(func() { s.workers["w2"].dead = true })
				time.AfterFunc(reassigned, func() {
					s.locked(func() { c.taskOwner = "w1"; s.startTask(c) })
				})
				err := s.update(s.newRun(), "a", update)
				if expectError(t, name, err, want); err == nil && !s.works(c) {
					t.Errorf("%s: green, but it does not work", name)
				} else if err != nil {
					expectError(t, name, err, "scheduled.rebalance.max.delay.ms")
				}
			})
		}
	}
}
