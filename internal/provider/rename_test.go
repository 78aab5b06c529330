package provider_test

import (
	"net/http"
	"slices"
	"testing"
)

func renamedTo(label string, more ...string) []string {
	return append(more, "name = "+nameOf(label), "offsets_from = "+nameOf("a"))
}

func TestAccRename_failureLeavesTheOldOneRunning(t *testing.T) {
	acceptance(t)
	for name, arguments := range map[string]string{"plain": "", "create first and reset": "reset_offsets_on_destroy = true\nlifecycle { create_before_destroy = true }"} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			needKafka(t, "3.7")
			const ignore = `ignore_config_keys = ["owner"]`
			s.createByHand("a", steadyFlow.with(keys{"opaque": "held-secret", "owner": "ops"}))
			s.configure(source("a", steadyFlow, ignore, arguments)).run("import", address("a"), s.name("a")).exits(0)
			s.apply()
			eventually(t, "partitions with offsets", func() int { return len(s.positions("a")) }, 1)

			failing := steadyFlow.with(taskFails).with(keys{"fail.echo.key": "opaque"})
			s.configure(source("a", failing, renamedTo("b", ignore, arguments)...)).applyFails().says(rootCause, `"ID-a" runs again`).omits("held-secret")
			equal(t, "id", s.attribute("a", "id"), `"ID-a"`)
			s.stateEqualsCluster()
			s.flowsWithoutGapOrDuplicate()

			renamed := s.configure(source("a", steadyFlow, renamedTo("b", ignore, arguments)...)).apply().says("0 added, 1 changed, 0 destroyed")
			equal(t, "offsets were reset", slices.Contains(renamed.writes(), "DELETE a/offsets"), false)
			equal(t, "kept values", s.config("b")["opaque"]+" "+s.config("b")["owner"], "held-secret ops")
			s.stateEqualsCluster()
			s.stateOmits("held-secret")
			s.flowsWithoutGapOrDuplicate()
			s.plan(noChanges)
		})
	}
}

func TestAccRename_newAddressAfterAResettingDestroy(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	s.runningSource("reset_offsets_on_destroy = true")
	successor := source("b", keys{"records": "3"}, "offsets_from = "+nameOf("a"))
	s.configure(successor).applyFails().says("delete the offsets that", "moved block").wrote()
	s.configure(successor, block("moved", "from = "+address("a"), "to = "+address("b"))).apply()
	s.stateEqualsCluster()
	settlesAt(t, "records", s.records, count(0, 3))
}

func TestAccSeed_donorsSecretsAreRedacted(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	s.createByHand("a", keys{"opaque": "typed-secret", "db.password": "named-secret"})
	s.becomes("a", "RUNNING RUNNING")
	s.inject(http.MethodPut, "/stop$", 0, connectError(http.StatusInternalServerError, "Refused named-secret and typed-secret"))
	s.configure(source("b", nil, "offsets_from = "+nameOf("a"))).applyFails().says("Refused [redacted] and [redacted]")
}
