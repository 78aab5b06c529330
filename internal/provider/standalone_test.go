package provider_test

import (
	"fmt"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func TestAccStandalone_failedStartKeepsConfig(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	s.configure(source("a", connectorFails)).applyFails().says(rootCause)
	equal(t, "status in state", s.instances("a")[0].Status, "tainted")
	s.configure(source("a", nil)).apply()

	s.configure(source("a", connectorFails)).applyFails().says(rootCause)
	s.applyFails().says(rootCause)
	s.configure(source("a", nil)).apply()
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccStandalone_restartForgetsConnectors(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	s.configure(source("a", keys{"records": "3"})).apply()
	eventually(t, "records", s.records, count(0, 3))

	only := s.cluster.Workers()[0]
	must(t, only.Stop())
	must(t, only.Launch())
	s.apply().says("1 added")
	settlesAt(t, "records", s.records, count(0, 3))
}

func TestAccStandalone_pausesAmongWritesDoNotDeadlock(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	s.setenv("KAFKA_CONNECT_WAIT_FOR_HEALTHY=false")
	for round := range 5 {
		state := fmt.Sprintf(`state = (count.index + %d) %% 2 == 0 || %[1]d == 0 ? "running" : "paused"`, round)
		s.configure(fleet(12, keys{"batch.size": fmt.Sprint(round)}, state, `timeouts { update = "1m" }`)).apply()
	}
	s.becomes("0", "RUNNING RUNNING")
	s.becomes("1", "PAUSED PAUSED")
}
