package lifecycle

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type keys = map[string]string

var defaultWait = reconcile.Wait{Enabled: true, Settle: 5 * time.Second}

func declared(name string, config keys) connectorconfig.Declaration {
	return connectorconfig.Declaration{Name: name, Plain: connectorconfig.Declaration{Name: name, Plain: keys{"connector.class": "Sim"}, Sensitive: config}.Merged()}
}

// warnings collects the summaries.
type warnings struct{ summaries []string }

func (w *warnings) Warn(summary, _ string) { w.summaries = append(w.summaries, summary) }
func (*warnings) Progress(string)          {}

func rewrite(prior, next keys) reconcile.Update {
	return reconcile.Update{Config: &connectorconfig.Change{Prior: declared("a", prior), Next: declared("a", next)}, Wait: defaultWait}
}

var restartAll = reconcile.Update{Restart: &reconcile.RestartAll, Wait: defaultWait}

func (s *simulation) update(run *Cluster, name string, u reconcile.Update) error {
	ctx, cancel := context.WithTimeout(s.ctx, 140*time.Second)
	defer cancel()
	_, err := run.Connector(name, &warnings{}).Update(ctx, u)
	return err
}

func TestUpdateIsJudgedOnTheNewConfig(t *testing.T) {
	for name, test := range map[string]struct {
		prior, next keys
		want        string
	}{
		"good":                       {nil, keys{"size": "2"}, ""},
		"fails at once":              {nil, keys{"fail": "0s"}, "broken"},
		"fails within the settling":  {nil, keys{"fail": "4s"}, "broken"},
		"fails after a long start":   {nil, keys{"start": "1m", "fail": "0s"}, "broken"},
		"stops slowly, then fails":   {keys{"stop": "5s"}, keys{"fail": "0s"}, "broken"},
		"keeps its old task configs": {keys{"size": "1"}, keys{"size": "2", "tasks": "throw"}, "still run on the old values of: size"},
		"loses its last task":        {nil, keys{"tasks": "none"}, "has 0 tasks"},
		"mended, with a long start":  {keys{"fail": "0s"}, keys{"start": "1m"}, ""},
		"still broken in a same way": {keys{"fail": "0s"}, keys{"fail": "0s", "size": "2"}, "broken"},
	} {
		for i, taskOwner := range []string{"w1", "w2", "w1", "w2"} {
			simulate(t, func(s *simulation) {
				c := s.deploy("a", taskOwner, test.prior)
				s.showsStops = i >= 2
				start := time.Now()
				err := s.update(s.newRun(), "a", rewrite(test.prior, test.next))
				if took := time.Since(start); took > time.Minute && test.next["start"] == "" {
					t.Errorf("%s on %s: the verdict took %s", name, taskOwner, took)
				}
				expectError(t, name+" on "+taskOwner, err, test.want)
				if err == nil && !s.works(c) {
					t.Errorf("%s on %s: green, but it does not work", name, taskOwner)
				}
			})
		}
	}
}

func TestRestartsQueueOnTheirWorker(t *testing.T) {
	for i, taskOwner := range []string{"w1", "w2", "w1", "w2"} {
		simulate(t, func(s *simulation) {
			for i := range 10 {
				s.deploy(fmt.Sprint(i), taskOwner, keys{"stop": "5s", "password": "old"})
			}
			s.locked(func() { s.revoked["old"], s.hidesMarks = true, i >= 2 })
			run := s.newRun()
			var group sync.WaitGroup
			for i := range 10 {
				group.Go(func() {
					err := s.update(run, fmt.Sprint(i), restartAll)
					expectError(t, fmt.Sprint("connector ", i, " on ", taskOwner), err, "broken")
				})
			}
			group.Wait()
		})
	}
}

func TestARebalanceInTheMiddleStartsTheSettlingAgain(t *testing.T) {
	for password, want := range map[string]string{"": "", "revoked meanwhile": "broken"} {
		simulate(t, func(s *simulation) {
			c := s.deploy("a", "w1", nil)
			go s.locked(func() {
				s.sleep(4 * time.Second)
				s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
					blocked := r.URL.Path != "/connectors"
					if blocked {
						refuse(w, http.StatusInternalServerError, "Request cannot be completed because a rebalance is expected")
					}
					return blocked
				}
				s.stopTask(c)
				c.task.State, c.taskOwner, s.revoked["revoked meanwhile"] = unassigned, "w2", true
				s.sleep(20 * time.Second)
				s.intercept = nil
				s.startTask(c)
			})
			start := time.Now()
			err := s.update(s.newRun(), "a", rewrite(nil, keys{"password": password}))
			expectError(t, password, err, want)
			if took := time.Since(start); took < 24*time.Second+defaultWait.Settle {
				t.Errorf("the verdict came after %s, before the moved task had settled", took)
			}
		})
	}
}

func TestAStatusThatFlapsIsNeverGreen(t *testing.T) {
	for flaps, want := range map[int]string{3: "", 50: "IOException: flapping"} {
		simulate(t, func(s *simulation) {
			c := s.deploy("a", "w1", nil)
			go s.locked(func() {
				for range flaps {
					s.sleep(2 * time.Second)
					c.fail("java.io.IOException: flapping")
					s.sleep(time.Second)
					s.startTask(c)
				}
			})
			err := s.update(s.newRun(), "a", restartAll)
			expectError(t, fmt.Sprint(flaps, " flaps"), err, want)
		})
	}
}

func TestAConnectorThatIsToRestNeverRunsTheNewConfig(t *testing.T) {
	simulate(t, func(s *simulation) {
		c := s.deploy("a", "w2", nil)
		u := rewrite(nil, keys{"size": "2"})
		u.State = paused
		err := s.update(s.newRun(), "a", u)
		expectError(t, "pause", err, "")
		expectText(t, "writes", fmt.Sprint(strings.Join(s.writes, ", "), "; starts: ", c.starts), "PUT a/pause, PUT a/config; starts: 0")
	})
}
