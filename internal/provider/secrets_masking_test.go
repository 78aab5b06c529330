package provider_test

import (
	"regexp"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func TestAccSecrets_maskedWriteOnlyNeedsAVersion(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	s.proxy.Intercept(masking("********"))
	s.configure(source("a", nil, writeOnly)).apply()
	s.withSecretVariable("second-secret").plan(refused).says("opaque", "Set config_wo_version")
	s.configure(source("a", nil, writeOnly, "config_wo_version = 1")).apply()
	equal(t, "secret", s.config("a")["opaque"], "second-secret")
	s.plan(noChanges)
}

func TestAccSecrets_starsSavedByHandAreDrift(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil, `config_sensitive = { opaque = "real-secret" }`)).apply()
	s.editByHand("a", keys{"opaque": "******"})
	s.apply().says("1 changed")
	equal(t, "secret", s.config("a")["opaque"], "real-secret")
	s.plan(noChanges)
}

func TestAccSecrets_workerThatStoresReferences(t *testing.T) {
	s := newScenario(t)
	secret := regexp.MustCompile(`"opaque":"[^"]*"`)
	s.inject("", "^/connectors", 0, faultproxy.Rewrite(func(body []byte) []byte {
		return secret.ReplaceAllLiteral(body, []byte(`"opaque":"${secret:bundle/a:opaque}","secret.bundle.id":"bundle"`))
	}))
	s.configure(source("a", nil, `config_sensitive = { opaque = "first-secret" }`)).apply()
	s.plan(noChanges).quietly()
	s.configure(source("a", nil, `config_sensitive = { opaque = "second-secret" }`)).apply().quietly()
	equal(t, "secret", s.config("a")["opaque"], "second-secret")
	s.plan(noChanges)
}

func TestAccSecrets_savedPlanNamesThoseThatChange(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	s.configure(source("a", nil, writeOnly)).apply()
	s.configure(source("a", keys{"batch.size": "2"}, writeOnly)).plan(changes, "-out=saved")

	// The CLI's own check stops it, and blames the provider.
	s.withSecretVariable("second-secret").proxy.Reset()
	swapped, err := s.workspace.Run(t.Context(), "apply", "saved")
	must(t, err)
	result{Result: swapped, s: s, requests: s.proxy.Requests()}.exits(1).says("changed_secret_keys").wrote()

	s.configure(source("a", nil, writeOnly, `config_sensitive = { password = "other-secret" }`)).plan(changes, "-out=saved")
	s.run("show", "-json", "saved").says(`"changed_secret_keys":["opaque","password"]`)
	s.apply("saved")
	equal(t, "secret", s.config("a")["opaque"], "second-secret")
	s.plan(noChanges)
}
