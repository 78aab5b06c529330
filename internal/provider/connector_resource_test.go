package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func TestAccConnector_recordsArrive(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.configure(source("in", keys{"records": "3"}), s.sink("out", nil)).apply().quietly()
		settlesAt(t, "records", s.delivered, count(0, 3))

		s.plan(noChanges).quietly()

		s.destroy().quietly()
		equal(t, "connectors", s.names(), nil)
	})
}

func TestAccConnector_oneListServesAPlan(t *testing.T) {
	s := newLoneScenario(t)
	s.configure(fleet(10, nil)).apply()
	plan := s.plan(noChanges).quietly()
	equal(t, "lists", plan.count(http.MethodGet, "/connectors"), 1)
	equal(t, "validations", plan.count(http.MethodPut, "/validate"), 0)
	equal(t, "reads of one connector", plan.count(http.MethodGet, s.path("0")), 0)

	s.deleteByHand("0")
	equal(t, "confirmations of the 404", s.plan(changes).says("1 to add").count(http.MethodGet, s.path("0")), 2)
}

func TestAccConnector_changedOutside(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.configure(source("a", keys{"batch.size": "1"})).apply()
		s.editByHand("a", keys{"batch.size": "2"})
		s.apply().says(`"batch.size" = "2" -> "1"`)
		equal(t, "batch.size", s.config("a")["batch.size"], "1")

		s.deleteByHand("a")
		s.plan(changes).says("will be created")
		s.destroy("-refresh=false").wrote("DELETE a")
		equal(t, "instances", len(s.instances("")), 0)
	})
}

func TestAccConnector_neverTakesOver(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.createByHand("a", nil)
		s.becomes("a", "RUNNING RUNNING")

		// An equal config is the hard case: it looks like our own write.
		s.configure(source("a", nil)).applyFails().says("Connector already exists", `id = "ID-a"`, "untaint").wrote()
		equal(t, "instances", len(s.instances("")), 0)

		// Without a status, only the 409 shows that the name is taken.
		s.inject(http.MethodGet, "/status$", 0, connectError(404, "No status found for connector "+s.name("a")))
		s.applyFails().says("Connector already exists").wrote("POST")
		equal(t, "instances", len(s.instances("")), 0)
		s.proxy.Intercept(nil)

		s.configure(source("a", nil), block("import", "to = "+address("a"), fmt.Sprintf("id = %q", s.name("a"))))
		s.apply().says("1 imported, 0 added, 0 changed").wrote()
		s.plan(noChanges)
	})
}

func TestAccConnector_equivalentConfigs(t *testing.T) {
	s := newScenario(t)
	withConfig := func(entries string, arguments ...string) *scenario {
		config := fmt.Sprintf(`config = { "connector.class" = %q, topic = local.id, empty = "", %s }`, testcluster.FixtureSource, entries)
		return s.configure(block(`resource "kafka-connect_connector" "a"`, append(arguments, "name = "+nameOf("a"), config)...))
	}
	withConfig(`"tasks.max" = 1, flag = true, absent = null`).apply()
	equal(t, "config", s.config("a"), keys{
		"name": s.name("a"), "connector.class": testcluster.FixtureSource, "topic": s.id, "empty": "", "tasks.max": "1", "flag": "true",
	})
	s.plan(noChanges)
	withConfig(`"tasks.max" = "1", flag = "true"`, "config_sensitive = {}").plan(noChanges)
	withConfig(`"tasks.max" = 1, flag = true, name = `+nameOf("a"), "config_sensitive = { other = null }").plan(noChanges)

	// An update of something else must not trip over the equivalent map, nor send it.
	withConfig(`"tasks.max" = 1, flag = true, name = `+nameOf("a"), `settle_time = "1h"`).apply().wrote()
	s.plan(noChanges)
}

func TestAccConnector_unknownValues(t *testing.T) {
	s := newScenario(t)
	config := func(revision string) *scenario {
		return s.configure(
			block(`resource "terraform_data" "later"`, `input = { size = "7", password = "only-known-at-apply", revision = "`+revision+`" }`),
			source("a", keys{"batch.size": "${terraform_data.later.output.size}"}, "config_sensitive = { password = terraform_data.later.output.password }"),
		)
	}
	equal(t, "validations", config("1").plan(changes).count(http.MethodPut, "/validate"), 0)
	s.apply().wrote("POST")
	equal(t, "batch.size", s.config("a")["batch.size"], "7")
	config("2").apply().wrote()
	s.plan(noChanges)
}

func TestAccConnector_rename(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil)).apply()
	s.configure(source("a", nil, "name = "+nameOf("b"))).apply().says("must be replaced", "Offsets stay with the old name", `offsets_from = "ID-a"`)
	equal(t, "connectors", s.names(), []string{s.name("b")})
}

func TestAccConnector_rejectedUpdate(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=off")
		good := source("a", keys{"batch.size": "1"}, `config_sensitive = { password = "first-secret" }`)
		s.configure(good).apply()
		before := s.instances("a")

		s.configure(source("a", keys{"batch.size": "many"}, `config_sensitive = { password = "second-secret" }`))
		s.applyFails().says("Cannot update connector", "batch.size", "Not a number").omits("first-secret", "second-secret")
		equal(t, "state", s.instances("a"), before)
		s.configure(good).plan(noChanges)
	})
}

func TestAccConnector_runStates(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		needKafka(t, "3.7")
		s.produce("first")
		inState := func(state string) *scenario { return s.configure(s.sink("a", nil, fmt.Sprintf("state = %q", state))) }
		inState("paused").apply().wrote("POST")
		settlesAt(t, "records while paused", s.delivered, nil)

		// This walk takes each of the six changes once.
		for _, step := range []struct{ state, write, want string }{
			{"stopped", "PUT a/stop", "STOPPED"},
			{"PAUSED", "PUT a/pause", "PAUSED"},
			{"Running", "PUT a/resume", "RUNNING RUNNING"},
			{"stopped", "PUT a/stop", "STOPPED"},
			{"running", "PUT a/resume", "RUNNING RUNNING"},
			{"paused", "PUT a/pause", "PAUSED PAUSED"},
		} {
			inState(step.state).apply().quietly().wrote(step.write)
			s.isNow("a", step.want)
			s.plan(noChanges)
		}
		inState("running").apply()
		settlesAt(t, "records", s.delivered, []string{"first"})
	})
}

func TestAccConnector_pausedByHand(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *scenario) {
		s.configure(source("a", nil)).apply()
		s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
		s.becomes("a", "PAUSED PAUSED")
		s.plan(noChanges)

		s.configure(source("a", keys{"batch.size": "2"})).apply().says("Config is unverified").wrote("PUT a/config")
		s.becomes("a", "PAUSED PAUSED")

		s.configure(source("a", keys{"batch.size": "2"}, `state = "running"`)).apply()
		s.isNow("a", "RUNNING RUNNING")
		s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
		s.becomes("a", "PAUSED PAUSED")
		s.apply().says(`"paused" -> "running"`).wrote("PUT a/resume")
	})
}

func TestAccConnector_unusualNames(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Workers: 2}))
	follower, err := s.cluster.Follower(t.Context())
	must(t, err)
	s.proxy.SetTarget(follower.URL)
	s.setenv("KAFKA_CONNECT_WAIT_FOR_HEALTHY=false")
	labels := []string{`"q" & <b>`, "a b", "a+b", "a->b.MirrorSourceConnector", "a?b#c", "größe-日本"}
	config := func(size string) *scenario {
		var blocks []string
		for i, label := range labels {
			blocks = append(blocks, source(fmt.Sprint("c", i), keys{"batch.size": size}, fmt.Sprintf("name = %q", s.name(label))))
		}
		return s.configure(blocks...)
	}

	config("1").apply()
	config("2").apply()
	for _, label := range labels {
		equal(t, "batch.size of "+label, s.config(label)["batch.size"], "2")
	}
	s.stateEqualsCluster()
	s.destroy()
	s.stateEqualsCluster()
}

func TestAccConnector_badInput(t *testing.T) {
	s := newScenario(t)
	for _, test := range []struct{ hcl, summary, line string }{
		{source("a", nil, `name = "a/b"`), "Invalid connector name", `name = "a/b"`},
		{source("a", nil, `name = "a;b"`), "Invalid connector name", `name = "a;b"`},
		{source("a", nil, `name = " a"`), "white space", `name = " a"`},
		{source("a", keys{"name": "other"}), "Connector names differ", "name = "},
		{connector("a", keys{"topic": "t"}), "Missing connector.class", "config = {"},
		{source("a", nil, `settle_time = "5"`), "Invalid duration", `settle_time = "5"`},
		{source("a", nil, `applied_at = "now"`), "Read-Only", `applied_at = "now"`},
		{source("a", nil, "auto_restart = { max_attempts = 0 }"), "at least 1", "auto_restart.max_attempts"},
		{source("a", nil, `state = "asleep"`), "must be one of", `state = "asleep"`},
		{source("a", nil, `timeouts { create = "soon" }`), "Duration", `create = "soon"`},
		{source("a", nil, `ignore_config_keys = ["a*b"]`), "Invalid key or prefix", "ignore_config_keys"},
		{source("a", nil, `offsets_from = "b"`, "initial_offsets = { "+sourceAt(1)+" }"), "Conflicting offsets", "offsets_from"},
	} {
		s.configure(test.hcl).applyFails().says(test.summary, test.line).wrote()
		// A good connector that is validated first must not vouch for it.
		after := strings.Replace(test.hcl, "{\n", "{\ndepends_on = ["+address("good")+"]\n", 1)
		s.configure(source("good", nil), after).run("validate").exits(1).says(test.summary, test.line)
	}
}
