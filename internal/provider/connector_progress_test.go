package provider_test

import (
	"fmt"
	"strconv"
	"testing"
)

const awaitsProgress = "wait_for_progress = true"

func TestAccHealth_waitForProgress(t *testing.T) {
	acceptance(t)
	const limit = `timeouts { update = "30s" }`
	t.Run("source", func(t *testing.T) {
		s := newScenario(t)
		s.configure(source("a", keys{"records": "1"}, awaitsProgress)).apply()
		s.configure(source("a", steadyFlow, awaitsProgress)).apply()
		if fullSuite() {
			s.configure(source("a", nil, awaitsProgress, limit, keep)).applyFails().says("it is RUNNING, but it has written no record")
			s.plan(changes)
		}
	})
	t.Run("sink", func(t *testing.T) {
		s := newScenario(t)
		needKafka(t, "3.5")
		s.produce("0")
		s.configure(source("feed", steadyFlow), s.sink("a", nil, awaitsProgress)).apply()
		s.configure(s.sink("a", nil, awaitsProgress)).apply()
		s.commits("a", strconv.Itoa(len(s.records())))
		changed := s.sink("a", keys{"batch.size": "2"}, awaitsProgress, limit)
		if fullSuite() {
			s.configure(changed).applyFails().says("no committed offset has advanced", runsAgain)
		}
		s.configure(providerBlock(fmt.Sprintf("kafka = { bootstrap_servers = [%q] }", s.broker().Addr)), changed).apply()
	})
}
