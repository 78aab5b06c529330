package provider_test

import (
	"net/http"
	"testing"
)

// These tests are about Terraform's own lifecycle arguments and flags.

func TestAccLifecycle_ignoreChanges(t *testing.T) {
	s := newScenario(t)
	config := func(size, trigger string) *scenario {
		return s.configure(source("a", keys{"batch.size": size, "tuned": "initial", "db.password": "initial"},
			`config_sensitive = { opaque = "initial" }`, `state = "running"`, "restart_triggers = { a = "+trigger+" }",
			block("lifecycle", `ignore_changes = [config["tuned"], config["db.password"], config_sensitive, state, restart_triggers]`)))
	}
	config("1", "1").apply()
	s.editByHand("a", keys{"tuned": "by-hand", "opaque": "by-hand", "db.password": "by-hand"})
	s.becomes("a", "RUNNING RUNNING")
	s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
	s.becomes("a", "PAUSED PAUSED")
	s.apply("-refresh-only")

	config("2", "2").apply().wrote("PUT a/config")
	live := s.config("a")
	equal(t, "values", []string{live["batch.size"], live["tuned"], live["opaque"], live["db.password"]}, []string{"2", "by-hand", "by-hand", "by-hand"})
	s.plan(noChanges)
}

func TestAccLifecycle_sameNameCannotBeCreatedFirst(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil, block("lifecycle", "create_before_destroy = true"))).apply()
	s.applyFails("-replace=" + address("a")).says("remove create_before_destroy").wrote()
	s.stateEqualsCluster()
}

func TestAccLifecycle_unknownResolvesToEquivalentMap(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", keys{"batch.size": "7"})).apply()
	s.configure(block(`resource "terraform_data" "later"`, `input = "7"`), source("a", keys{"name": s.name("a"), "batch.size": "${terraform_data.later.output}"}))
	s.apply().wrote()
	s.plan(noChanges)
}
