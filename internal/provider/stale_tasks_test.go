package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

const staleWarning = "Tasks lack new keys"

// staleKeys is the output "stale", read after the resource "a" is applied.
func staleKeys(label string) string {
	return reading("tasks", "stale", "it.stale_config_keys", "connector = "+nameOf(label), "depends_on = ["+address("a")+"]")
}

func TestAccStale_halfFinishedUpgrade(t *testing.T) {
	slowSuite(t)
	cluster := ownCluster(t, testcluster.Options{
		Workers: 3, Plugins: []testcluster.Plugin{testcluster.FixtureOld},
		Properties: map[string]string{"scheduled.rebalance.max.delay.ms": "60000"},
	})
	s := scenarioOn(t, cluster)
	workers := cluster.Workers()
	report := providerBlock(fmt.Sprintf("failover_urls = [%q, %q]", workers[1].URL, workers[2].URL)) +
		reading("cluster", "mismatched", "it.mismatched_plugins") + staleKeys("a")
	config := keys{"tasks.max": "25"}
	s.configure(source("a", config), report).apply().quietly()
	allRunning := "RUNNING" + strings.Repeat(" RUNNING", 25)

	upgrade := func(owner bool) {
		ownerID := s.status("a").Connector.WorkerID
		for _, w := range workers {
			if (w.ID == ownerID) == owner {
				must(t, w.Stop())
				w.SetPlugins(testcluster.Fixture)
				must(t, w.Start(t.Context()))
				return
			}
		}
	}
	upgrade(false)
	s.becomes("a", allRunning)

	config["new.feature"] = "on"
	s.configure(source("a", config), report).apply().says(staleWarning, "new.feature", "older version of the plugin")
	s.isNow("a", allRunning)
	equal(t, "stale keys", s.output("stale"), `["new.feature"]`)
	equal(t, "mismatched plugins", s.output("mismatched"), fmt.Sprintf("[%q,%q]", testcluster.FixtureSink, testcluster.FixtureSource))
}

func TestAccStale_taskConfigsNotRenewed(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", keys{"batch.size": "1"})).apply()
	const outdated = `The tasks of connector "ID-a" still run on the old values of: batch.size`
	stuck := source("a", keys{"batch.size": "2", "task.configs": "throw"}, keep)
	s.configure(stuck).applyFails().says(outdated, "None of the update has reached them").wrote("PUT a/config")
	if fullSuite() {
		s.applyFails().says(outdated).wrote("POST a/restart")
	}
	s.configure(source("a", keys{"batch.size": "2", "task.configs": "throw"}, "wait_for_healthy = false"), staleKeys("a")).apply().wrote()
	equal(t, "stale keys", s.output("stale"), `["batch.size","task.configs"]`)
}

func TestAccStale_noFalseAlarm(t *testing.T) {
	acceptance(t)
	for name, config := range map[string]func(s *scenario) (base, edit keys){
		"constant task configs": func(s *scenario) (base, edit keys) {
			return keys{"connector.class": testcluster.FixtureSource, "topic": s.id, "task.configs": "constant"}, keys{"batch.size": "2"}
		},
		"file source": func(s *scenario) (base, edit keys) {
			return keys{"connector.class": "FileStreamSource", "topic": s.id, "file": s.put("in", "")}, keys{"batch.size": "2", "errors.tolerance": "all"}
		},
		"file sink": func(s *scenario) (base, edit keys) {
			return keys{"connector.class": "FileStreamSink", "topics": s.id, "file": s.file("out")}, keys{"errors.tolerance": "all"}
		},
		"MirrorMaker": func(s *scenario) (base, edit keys) {
			s.produce("0")
			return keys{
				"connector.class": "MirrorSourceConnector", "topics": s.id, "source.cluster.alias": s.id + "-from", "target.cluster.alias": "to",
				"source.cluster.bootstrap.servers": s.broker().Addr, "target.cluster.bootstrap.servers": s.broker().Addr,
				"replication.factor": "1", "offset-syncs.topic.replication.factor": "1", "sync.topic.acls.enabled": "false",
			}, keys{"offset.lag.max": "50"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			needLauncher(t)
			base, edit := config(s)
			s.configure(connector("a", base)).apply()
			s.configure(connector("a", base.with(edit)), staleKeys("a")).apply().quietly()
			equal(t, "stale keys", s.output("stale"), "[]")
		})
	}
}
