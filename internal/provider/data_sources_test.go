package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

const ownConnectors = `name_regex = "^${local.id}"`

// reading is a data source, and an output of the same name. In expression, "it" is the data source.
func reading(kind, label, expression string, arguments ...string) string {
	return dataSource(kind, label, arguments...) +
		output(label, strings.ReplaceAll(expression, "it.", fmt.Sprintf("data.kafka-connect_%s.%s.", kind, label)))
}

func TestAccDataSource_connectorsAndTasks(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.createByHand("ok", keys{"tasks.max": "2"})
		s.createByHand("bad", taskFails)
		s.createByHand("resting", keys{"connector.class": "FixtureSink", "topics": s.id + "-z, " + s.id})
		s.becomes("ok", "RUNNING RUNNING RUNNING")
		s.becomes("bad", "RUNNING FAILED")
		s.becomes("resting", "RUNNING RUNNING")
		s.call(http.MethodPut, s.path("resting")+"/pause", nil, nil)
		s.becomes("resting", "PAUSED PAUSED")

		s.configure(
			reading("connectors", "all", "[it.names, it.healthy, it.failed_connector_count, it.failed_task_count]", ownConnectors),
			reading("connectors", "failed", "values(it.connectors)", ownConnectors, "failed_only = true"),
			reading("connectors", "sinks", "[it.names, it.healthy, values(it.connectors)[0].topics]", ownConnectors, `type = "sink"`),
			reading("connectors", "paused", "it.names", ownConnectors, `state = "paused"`),
			reading("connectors", "class", "it.names", ownConnectors, `class = "FixtureSource"`),
			reading("connectors", "named", "[it.names, it.missing_names, it.healthy]", "names = ["+nameOf("ok")+", "+nameOf("absent")+"]"),
			reading("connectors", "none", "[it.names, it.connectors, it.healthy]", "names = []"),
			reading("tasks", "every", `[for t in it.tasks : "${t.connector}/${t.id} ${t.state}" if startswith(t.connector, local.id)]`),
			reading("tasks", "cause", "[it.tasks[0].root_cause, it.stale_config_keys]", "connector = "+nameOf("bad"), `state = "failed"`),
			reading("tasks", "empty", "it.tasks", "connector = "+nameOf("ok"), `state = "failed"`),
		).apply().quietly().wrote()

		for name, want := range map[string]string{
			"all": `[["ID-bad","ID-ok","ID-resting"],false,1,1]`,
			"failed": fmt.Sprintf(`[{"class":%q,"failed_task_count":1,"healthy":false,"root_cause":%q,"running_task_count":0,"state":"RUNNING",`+
				`"task_count":1,"topics":["ID"],"type":"source","worker_id":%q}]`, testcluster.FixtureSource, rootCause, s.status("bad").Connector.WorkerID),
			"sinks":  `[["ID-resting"],true,["ID","ID-z"]]`,
			"paused": `["ID-resting"]`,
			"class":  `["ID-bad","ID-ok"]`,
			"named":  `[["ID-ok"],["ID-absent"],false]`,
			"none":   `[[],{},true]`,
			"every":  `["ID-bad/0 FAILED","ID-ok/0 RUNNING","ID-ok/1 RUNNING","ID-resting/0 PAUSED"]`,
			"cause":  fmt.Sprintf(`[%q,[]]`, rootCause),
			"empty":  `[]`,
		} {
			equal(t, name, s.output(name), want)
		}
	})
}

func TestAccDataSource_connectorPluginsAndCluster(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.createByHand("a", keys{"records": "1", "opaque": "typed-as-password", "db.password": "named-as-password"})
		eventually(t, "active topics", func() bool {
			_, reply := s.send(http.MethodGet, s.path("a")+"/topics", nil)
			return strings.Contains(string(reply), `["`+s.id)
		}, true)

		s.configure(
			reading("connector", "a", "[it.state, it.healthy, it.active_topics, it.secret_keys, keys(nonsensitive(it.config))]", "name = "+nameOf("a"), "include_config = true"),
			reading("connector", "brief", "nonsensitive(it.config)", "name = "+nameOf("a")),
			reading("plugins", "all", fmt.Sprintf("[contains(it.plugins[*].class, %q), contains(it.plugins[*].type, \"converter\"), it.keys]", testcluster.FixtureSink)),
			reading("plugins", "one", `[it.plugins, [for k in it.keys : k if k.name == "batch.size"]]`, `class = "FixtureSource"`),
			reading("cluster", "this", `[it.version, it.kafka_cluster_id != "", it.workers[*].reachable, it.mismatched_plugins]`),
		).apply().quietly().wrote()
		equal(t, "connector", s.output("a"), `["RUNNING",true,["ID"],["db.password","opaque"],["connector.class","records","topic"]]`)
		equal(t, "config when not asked for", s.output("brief"), `{}`)
		equal(t, "plugins", s.output("all"), `[true,true,[]]`)
		equal(t, "one plugin", s.output("one"), `[[{"class":"`+testcluster.FixtureSource+`","type":"source","version":"2.0.0"}],`+
			`[{"default":"1000","documentation":"A number to get wrong.","name":"batch.size","required":false,"type":"INT"}]]`)
		equal(t, "cluster", s.output("this"), fmt.Sprintf(`[%q,true,[true],[]]`, s.cluster.Version()))

		s.configure(dataSource("connector", "a", "name = "+nameOf("absent"))).plan(refused).says("The connector does not exist")
		s.configure(dataSource("plugins", "a", `class = "FixtureSauce"`)).plan(refused).says("the most alike first: fixture.Fixture")
	})
}

func TestAccDataSource_healthGate(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		s.setenv("KAFKA_CONNECT_WAIT_FOR_HEALTHY=false")
		gate := func(arguments ...string) string {
			return reading("connectors", "gate", "[it.healthy, [for c in it.connectors : c.root_cause]]",
				append(arguments, ownConnectors, `settle_time = "1s"`, "depends_on = [kafka-connect_connector.fleet, kafka-connect_connector.last]")...)
		}
		s.configure(fleet(3, nil), source("last", keys{"task.start.delay.ms": "1500"}), gate()).apply()
		equal(t, "gate", s.output("gate"), `[true,["","","",""]]`)
		s.isNow("last", "RUNNING RUNNING")

		failing := source("last", taskFails, "name = "+nameOf("other"), "offsets_from = null")
		s.configure(fleet(3, nil), failing, gate()).apply()
		equal(t, "gate", s.output("gate"), fmt.Sprintf(`[false,["","","",%q]]`, rootCause))

		s.configure(fleet(3, nil), failing, gate(block("lifecycle", block("postcondition", "condition = self.healthy", `error_message = "The fleet is sick."`))))
		s.applyFails().says("The fleet is sick.")
	})
}

// withoutStatus makes the worker look as if it had not started a connector yet.
func withoutStatus(name string) faultproxy.Fault {
	drop := faultproxy.Rewrite(func(body []byte) []byte {
		var list map[string]map[string]json.RawMessage
		if json.Unmarshal(body, &list) != nil || list[name]["status"] == nil {
			return body
		}
		delete(list, name)
		body, _ = json.Marshal(list)
		return body
	})
	return faultproxy.On(http.MethodGet, "^/connectors$", 0, drop)
}

func TestAccDataSource_connectorWithoutStatus(t *testing.T) {
	s := newLoneScenario(t)
	deployed := source("a", nil)
	s.configure(deployed).apply()
	s.proxy.Intercept(withoutStatus(s.name("a")))

	s.plan(noChanges)
	const summary = "[it.healthy, values(it.connectors)[0].state, values(it.connectors)[0].root_cause]"
	s.configure(deployed, reading("connectors", "now", summary, ownConnectors),
		reading("connectors", "gate", summary, ownConnectors, `settle_time = "1s"`, `timeouts { read = "8s" }`)).apply()
	equal(t, "list", s.output("now"), `[false,"UNASSIGNED","no worker has started it yet"]`)
	equal(t, "gate that timed out", s.output("gate"), s.output("now"))
}

func TestAccDataSource_fixedNumberOfRequests(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	s.setenv("KAFKA_CONNECT_WAIT_FOR_HEALTHY=false")
	for _, size := range []int{2, 40} {
		s.configure(fleet(size, nil)).apply()
		for _, hcl := range []string{"", dataSource("connectors", "all"), dataSource("tasks", "all")} {
			plan := s.configure(fleet(size, nil), hcl).plan(noChanges)
			if len(plan.requests) > 5 {
				t.Errorf("%d connectors and %q took %d requests", size, hcl, len(plan.requests))
			}
		}
	}
}
