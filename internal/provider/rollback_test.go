package provider_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

const runsAgain = "The old config runs again. Offsets are not rolled back"

func TestAccRollback_badUpdate(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	const ignore = `ignore_config_keys = ["owner"]`
	s.createByHand("a", keys{"opaque": "first-secret", "db.password": "held-secret", "owner": "ops"})
	good := source("a", nil, writeOnly, ignore)
	s.configure(good).run("import", address("a"), s.name("a")).exits(0)
	s.apply().wrote()
	before := s.config("a")

	s.withSecretVariable("second-secret").configure(source("a", taskFails.with(keys{"fail.echo.key": "db.password"}), writeOnly, ignore))
	for range 2 {
		s.applyFails().says("Update was rolled back", rootCause, runsAgain).omits("-secret").wrote("PUT a/config", "PUT a/config")
		equal(t, "config", s.config("a"), before)
		s.isNow("a", "RUNNING RUNNING")
		s.stateEqualsCluster()
	}
	s.stateOmits("-secret")
	s.withSecretVariable("first-secret").configure(good).plan(noChanges)
}

func TestAccRollback_restoresTheRunState(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	resting := source("a", nil, `state = "paused"`)
	s.configure(resting).apply()
	s.configure(source("a", taskFails, `state = "running"`)).applyFails().says(rootCause, "The old config is back, and the connector is paused")
	s.stateEqualsCluster()
	s.configure(resting).plan(noChanges)
	s.configure(source("a", nil, `state = "running"`)).apply()
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccRollback_oldConfigFailsToo(t *testing.T) {
	s := newScenario(t)
	old := source("a", s.failsWhileBroken().with(keys{"fail.message": "the password is revoked"}))
	s.configure(old).apply()
	s.inject(http.MethodPut, "/config$", 1, faultproxy.BeforeReply(func() { s.put("broken", "") }))
	s.configure(source("a", taskFails)).applyFails().says(rootCause, "is not healthy either", "the password is revoked")
	s.configure(old).applyFails().says("the password is revoked")
	s.configure(source("a", taskFails)).applyFails().says("not rolled back: the old config was not healthy either").wrote("PUT a/config")
	s.remove("broken")
	s.configure(old).apply()
}

func TestAccRollback_neverWritesAMask(t *testing.T) {
	s := newScenario(t).withSecretVariable("first-secret")
	s.proxy.Intercept(masking("********"))
	s.configure(source("a", nil, `config_sensitive = { opaque = "first-secret" }`)).apply()
	s.configure(source("a", taskFails, `config_sensitive = { opaque = "second-secret" }`)).applyFails().says(runsAgain)
	equal(t, "secret", s.config("a")["opaque"], "first-secret")

	s.configure(source("a", nil, writeOnly, "config_wo_version = 1")).apply()
	s.configure(source("a", taskFails, writeOnly, "config_wo_version = 1")).applyFails().says("not rolled back: the worker masks the old value of opaque").wrote("PUT a/config")
}

func TestAccRollback_canary(t *testing.T) {
	s := newScenario(t)
	const size = 6
	limit := providerBlock("max_failed_updates = 1")
	s.configure(limit, fleet(size, nil)).apply()
	red := s.configure(limit, fleet(size, taskFails)).applyFails().says(runsAgain, "max_failed_updates is reached: see connector")
	equal(t, "updates not begun", strings.Count(red.Output, "Error: Update was not begun"), size-1)
	equal(t, "writes", len(red.writes()), 2)
	s.configure(limit, fleet(size, nil)).plan(noChanges).quietly()
	s.configure(limit, fleet(size, keys{"batch.size": "2"})).apply()
	s.stateEqualsCluster()
}
