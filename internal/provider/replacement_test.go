package provider_test

import (
	"net/http"
	"testing"
)

func TestAccReplace_keepsTheOnlyCopyOfASecret(t *testing.T) {
	s := newScenario(t)
	s.createByHand("a", keys{"opaque": "held-secret", "db.password": "ignored-secret"})
	const ignore, refusal = `ignore_config_keys = ["db.*"]`, "Only the old connector has the values of db.password, opaque"
	replace := "-replace=" + address("a")
	s.configure(source("a", nil, ignore)).run("import", address("a"), s.name("a")).exits(0)
	s.applyFails(replace).says(refusal).omits("-secret").wrote()
	s.applyFails(replace, "-refresh=false").says(refusal).wrote()

	s.run("taint", address("a")).exits(0)
	s.applyFails().says(refusal, "untaint", "-refresh=false").wrote()
	s.plan(changes, "-destroy", "-refresh=false")
	s.run("untaint", address("a")).exits(0)
	s.apply().wrote()

	s.run("taint", address("a")).exits(0)
	s.configure(source("a", nil, `config_sensitive = { opaque = "held-secret", "db.password" = "ignored-secret" }`)).apply().wrote("DELETE a", "POST")
	// A secret that the configuration had, and drops, is no reason to refuse.
	s.configure(source("a", nil)).apply(replace).wrote("DELETE a", "POST")
}

func TestAccReplace_refusedConfigSparesAHealthyConnector(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	missing, replace := keys{"connector.class": "fixture.Missing"}, "-replace="+address("a")
	s.configure(source("a", missing)).applyFails(replace).says("would delete", `plan_validation = "off"`).wrote()
	s.configure(source("a", missing, "name = "+nameOf("b"))).applyFails().says("would delete").wrote()

	s.inject(http.MethodPut, "/validate$", 0, connectError(http.StatusInternalServerError, "Something unforeseen"))
	s.plan(changes).says("gave no verdict")
	s.proxy.Intercept(nil)
	s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=off")
	s.plan(changes)
}

func TestAccReplace_typoIsFoundBesideUnknownValues(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	late, replace := block(`resource "terraform_data" "late"`, `input = "2"`), "-replace="+address("a")
	s.configure(late, source("a", keys{"batch.sise": "${terraform_data.late.output}"})).applyFails(replace).says(`did you mean "batch.size"?`).wrote()
	s.configure(late, source("a", keys{"batch.size": "${terraform_data.late.output}"}, "name = "+nameOf("b"))).apply().says("can give no verdict")
}
