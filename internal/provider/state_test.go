package provider_test

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

const mongeyAddress = "registry.terraform.io/mongey/kafka-connect"

// writeState fills in a state's NAME, CLASS and TOPIC for the connector "a", and any further pairs.
func (s *scenario) writeState(state string, pairs ...string) {
	s.t.Helper()
	s.write("terraform.tfstate", strings.NewReplacer(append(pairs, "NAME", s.name("a"), "CLASS", testcluster.FixtureSource, "TOPIC", s.id)...).Replace(state))
}

// mongeyState has the attributes and the private data that Mongey/kafka-connect 0.5.0 writes.
const mongeyState = `{
	"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "switch", "outputs": {},
	"resources": [{
		"mode": "managed", "type": "kafka-connect_connector", "name": "a",
		"provider": "provider[\"registry.terraform.io/mongey/kafka-connect\"]",
		"instances": [{
			"schema_version": 0,
			"attributes": {
				"id": "NAME", "name": "NAME",
				"config": {"name": "NAME", "connector.class": "CLASS", "topic": "TOPIC", "empty": ""},
				REST
			},
			"sensitive_attributes": [MARKS],
			"private": "eyJlMmJmYjczMC1lY2FhLTExZTYtOGY4OC0zNDM2M2JjN2M0YzAiOnsiY3JlYXRlIjoyMDAwMDAwMDAwMH19"
		}]
	}]
}`

func TestAccConnector_switchFromMongey(t *testing.T) {
	acceptance(t)
	marks := "" // Terraform 1.5 does not record what a schema marks
	if atLeast(cli.Version.String(), "1.6") {
		marks = `[{"type": "get_attr", "value": "config_sensitive"}]`
	}
	for name, test := range map[string]struct {
		attributes     string
		declared, live keys
		arguments      []string
	}{
		"after create":  {attributes: `"config_sensitive": null, "timeouts": null`},
		"after refresh": {attributes: `"config_sensitive": {}, "timeouts": null`},
		"before 0.5.0":  {attributes: `"config_sensitive": null`},
		"a key in both maps, and timeouts": {
			attributes: `"config_sensitive": {"opaque": "the-real-one"}, "timeouts": {"create": "20s", "update": null, "delete": null}`,
			declared:   keys{"opaque": "$${file:shadowed}"},
			live:       keys{"opaque": "the-real-one"},
			arguments:  []string{`config_sensitive = { opaque = "the-real-one" }`, `timeouts { create = "20s" }`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			s.createByHand("a", keys{"empty": ""}.with(test.live))
			s.writeState(mongeyState, "REST", test.attributes, "MARKS", marks)
			declared := keys{"name": s.name("a"), "empty": ""}.with(test.declared)
			s.configure(source("a", declared, test.arguments...))
			s.run("state", "replace-provider", "-auto-approve", mongeyAddress, providerAddress).exits(0)

			s.plan(noChanges).quietly()
			if test.live == nil {
				s.plan(noChanges, "-refresh=false")
			}
			s.configure(source("a", declared.with(keys{"batch.size": "2"}), test.arguments...)).apply().says("0 added, 1 changed")
			s.plan(noChanges)
		})
	}
}

func TestAccConnector_switchAndMoveAtOnce(t *testing.T) {
	s := newScenario(t)
	needTerraform(t, "1.8")
	// Terraform wants a schema from the provider that state names, and ours covers it.
	_, err := cli.NewWorkspace(s.workspace.Dir, map[string]string{providerAddress: binaryDir, mongeyAddress: binaryDir})
	must(t, err)
	s.createByHand("a", keys{"empty": ""})
	s.writeState(mongeyState, "REST", `"config_sensitive": null`, "MARKS", "")

	s.configure(source("a", keys{"empty": ""})).plan(noChanges)
	s.configure(source("b", keys{"empty": ""}, "name = "+nameOf("a")), block("moved", "from = "+address("a"), "to = "+address("b")))
	s.apply().says("0 added, 0 changed, 0 destroyed").wrote()
}

// stateVersion0 must open in every later release. Never edit it: add the next version beside it.
const stateVersion0 = `{
	"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "v0", "outputs": {},
	"resources": [{
		"mode": "managed", "type": "kafka-connect_connector", "name": "a", "provider": "provider[\"PROVIDER\"]",
		"instances": [{
			"schema_version": 0,
			"attributes": {
				"id": "NAME", "name": "NAME", "type": "source", "applied_at": "2027-01-04T12:00:00Z",
				"config": {"connector.class": "CLASS", "topic": "TOPIC"}, "config_sensitive": {}, "config_wo": null, "config_wo_version": null,
				"ignore_config_keys": null, "state": null, "wait_for_healthy": null, "settle_time": null, "restart_triggers": null,
				"auto_restart": {"grace_period": null, "max_attempts": 2}, "last_restart": {"at": "2027-01-04T12:00:00Z", "attempt": 1, "root_cause": "x"},
				"initial_offsets": null, "offsets_from": null, "reset_offsets_on_destroy": null, "timeouts": null
			},
			"private": "CONNECTOR_PRIVATE"
		}]
	}, {
		"mode": "managed", "type": "kafka-connect_connector_offsets", "name": "move", "provider": "provider[\"PROVIDER\"]",
		"instances": [{
			"schema_version": 0,
			"attributes": {
				"id": "NAME", "connector": "NAME", "applied_at": null, "sink": null, "source": null, "reset": null, "triggers": null,
				"previous": {"sink": [], "source": []}, "timeouts": null
			},
			"private": "OFFSETS_PRIVATE"
		}]
	}]
}`

func TestAccState_version0(t *testing.T) {
	s := newScenario(t)
	private := func(document string) string {
		encoded, err := json.Marshal(map[string][]byte{"kafka-connect": []byte(document)})
		must(t, err)
		return base64.StdEncoding.EncodeToString(encoded)
	}
	s.createByHand("a", keys{"opaque": "held-secret"})
	s.becomes("a", "RUNNING RUNNING")
	s.writeState(stateVersion0, "PROVIDER", providerAddress, "OFFSETS_PRIVATE", private(`{"imported":true}`),
		"CONNECTOR_PRIVATE", private(`{"held_keys":["opaque"],"unproven":true,"old_status":true,"restart_attempts":1}`))

	s.configure(source("a", nil, "auto_restart = { max_attempts = 2 }"), offsets("a", sourceAt(1)))
	s.apply().says("Secrets are not managed", "did not end healthy").wrote("POST a/restart")
	equal(t, "last_restart", s.attribute("a", "last_restart"), `{"at":"2027-01-04T12:00:00Z","attempt":1,"root_cause":"x"}`)
	s.plan(noChanges)
}

func TestAccState_unknownValueThatChangesNothing(t *testing.T) {
	s := newScenario(t)
	s.createByHand("a", nil)
	s.becomes("a", "RUNNING RUNNING")
	none := base64.StdEncoding.EncodeToString([]byte("{}"))
	s.writeState(stateVersion0, "PROVIDER", providerAddress, "OFFSETS_PRIVATE", none, "CONNECTOR_PRIVATE", none)
	late := block(`resource "terraform_data" "late"`, "input = local.id")
	s.configure(late, source("a", keys{"topic": "${terraform_data.late.output}"}, "auto_restart = { max_attempts = 2 }")).apply().wrote()
}
