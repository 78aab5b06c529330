package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func TestAccValidation_auto(t *testing.T) {
	s := newScenario(t)
	s.configure(connector("a", keys{"connector.class": "FixtureSource"})).plan(refused).says("Invalid connector config", `topic: Missing required configuration`)
	s.configure(connector("a", keys{"connector.class": "FixtureSink"})).plan(refused).says("Must configure one of")
	s.configure(source("a", keys{"batch.size": "many"})).plan(refused).says(`"batch.size" = "many"`, "Not a number")
	s.configure(source("a", keys{"producer.override.linger.ms": "soon"})).plan(refused).says("producer.override.linger.ms: Invalid value soon")

	s.configure(source("a", keys{"connector.class": "fixture.FixtureSauce"})).plan(changes).says("may be refused", "the most alike first: fixture.FixtureS")
	s.applyFails().says("Cannot create connector", "the most alike first").omits("PluginDesc")

	s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=strict")
	s.plan(refused).says("Invalid connector config")
	s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=off")
	equal(t, "validations", s.plan(changes).quietly().count(http.MethodPut, "/validate"), 0)
}

func TestAccValidation_notRepeatedAtApply(t *testing.T) {
	s := newScenario(t)
	needTerraform(t, "1.15")
	apply := s.configure(source("a", keys{"opaque": "t0ps3cret"})).apply()
	equal(t, "warnings", strings.Count(apply.Output, "Warning: Secret in config"), 1)
	equal(t, "validations", apply.count(http.MethodPut, "/validate"), 2)
}

func TestAccValidation_boundedInTime(t *testing.T) {
	s := newScenario(t)
	// A plan that waited for this verdict would be refused.
	s.inject(http.MethodPut, "/validate$", 0, faultproxy.Delay(20*time.Second))
	s.configure(source("a", keys{"batch.size": "many"})).plan(changes).says("The worker gave no verdict: timed out").omits("Not a number")
}

func TestAccValidation_databaseDown(t *testing.T) {
	acceptance(t)
	needKafka(t, "3.7")
	postgres := ownPostgres(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Plugins: []testcluster.Plugin{testcluster.Debezium}}))
	password := fmt.Sprintf(`config_sensitive = { "database.password" = %q }`, postgres.Password)

	incomplete := debezium(postgres)
	delete(incomplete, "topic.prefix")
	s.configure(connector("a", incomplete, password)).plan(refused).says("topic.prefix")

	must(t, postgres.Stop())
	s.configure(connector("a", debezium(postgres), password)).plan(changes, "-out=saved").says("may be refused", "database.hostname", "refused")
	must(t, postgres.Start(t.Context()))
	s.apply("saved")

	// A change of state sends no config, so the worker does not ask the database.
	must(t, postgres.Stop())
	s.configure(connector("a", debezium(postgres), password, `state = "stopped"`)).apply().wrote("PUT a/stop")
}

func TestAccValidation_typos(t *testing.T) {
	s := newScenario(t)
	typos := keys{
		"errors.tolerence": "all", "task.max": "2", "Errors.Log.Enable": "true", "value_converter": "x", "no.such.key": "x",
		"transforms": "m", "transforms.m.type": "org.apache.kafka.connect.transforms.ReplaceField$Value", "transforms.m.exlude": "ssn",
	}
	s.configure(source("a", typos)).plan(refused).says(`did you mean "errors.tolerance"?`, `"tasks.max"?`, `"errors.log.enable"?`, `"value.converter"?`,
		`"transforms.m.exclude"?`, "allow_unknown_keys").omits(`declares "no.such.key"`)
	s.configure(source("a", typos, `allow_unknown_keys = ["task.max", "errors.*", "Errors.*", "value*", "transforms.*"]`)).apply()
	s.configure(source("a", typos.with(keys{"batch.size": "2"}))).plan(changes)
	s.apply("-replace="+address("a")).wrote("DELETE a", "POST")

	s.configure(source("a", typos.with(keys{"batch.sise": "2"}))).plan(refused).says(`did you mean "batch.size"?`)
	s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=off")
	s.plan(changes)
}
