package provider_test

import (
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// largeSource has a value of 2 MB. It is sensitive, since a plan would print a plain one in full.
func (s *scenario) largeSource() string {
	s.write("large", strings.Repeat("x", 2_000_000))
	return source("a", nil, `config_sensitive = { schema = file("large") }`, block("timeouts", `create = "1m"`, `update = "1m"`))
}

func TestAccLimits_configTooLargeForKafka(t *testing.T) {
	s := newScenario(t)
	refuses := func(write string) {
		t.Helper()
		s.configure(s.largeSource()).applyFails().says("2.0 MB", `"schema"`, "max.request.size").omits("Timed out", "may have been applied").wrote(write)
		s.stateEqualsCluster()
	}
	refuses("POST")
	s.configure(source("a", nil)).apply()
	refuses("PUT a/config")
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccLimits_raisedForALargeConfig(t *testing.T) {
	slowSuite(t)
	// Compression stands in for a higher limit on the topic.
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Properties: map[string]string{"max.request.size": "4000000", "compression.type": "gzip"}}))
	s.configure(s.largeSource()).apply().wrote("POST")
	s.stateEqualsCluster()
}
