package provider_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// upgrades holds a folder for each history, recorded with the build of that commit.
const upgrades = "testdata/upgrade/dee3d6d"

// history leads to a state that an upgrade must plan from as the old build did.
type history struct {
	// prepare is called before a recording and before each replay.
	prepare func(*scenario)
	// happen is called only to record.
	happen func(*scenario)
}

func withFirstSecret(s *scenario) { s.withSecretVariable("first-secret") }

var histories = map[string]history{
	"every-argument": {happen: func(s *scenario) {
		s.configure(source("a", keys{"batch.size": "1"}, `config_sensitive = { opaque = "kept-secret" }`, `ignore_config_keys = ["ops.*"]`,
			`state = "running"`, "wait_for_healthy = true", `settle_time = "1s"`, `restart_triggers = { rotated = "1" }`,
			"auto_restart = { max_attempts = 2 }", "initial_offsets = { "+sourceAt(1)+" }", "reset_offsets_on_destroy = false",
			`timeouts { create = "2m" }`)).apply()
		s.editByHand("a", keys{"ops.tier": "1"})
		s.becomes("a", "RUNNING RUNNING")
	}},
	"held-secrets": {happen: func(s *scenario) {
		s.createByHand("a", keys{"opaque": "typed-secret", "db.password": "named-secret"})
		s.becomes("a", "RUNNING RUNNING")
		s.configure(source("a", nil)).run("import", address("a"), s.name("a")).exits(0)
	}},
	"stray-secret": {happen: func(s *scenario) {
		s.configure(source("a", nil)).apply()
		s.editByHand("a", keys{"opaque": "typed-secret"})
		s.apply("-refresh-only")
	}},
	"write-only": {prepare: withFirstSecret, happen: func(s *scenario) {
		s.configure(source("a", nil, writeOnly)).apply()
	}},
	"write-only-drifted": {prepare: withFirstSecret, happen: func(s *scenario) {
		s.configure(source("a", nil, writeOnly)).apply()
		s.editByHand("a", keys{"opaque": "drifted-secret"})
	}},
	"red-update": {happen: func(s *scenario) {
		s.configure(source("a", nil)).apply()
		s.configure(source("a", taskFails)).applyFails()
	}},
	"interrupted-update": {happen: func(s *scenario) {
		s.configure(source("a", nil)).apply()
		s.configure(source("a", keys{"batch.size": "2"})).interruptAt("PUT /config$")
	}},
	"lost-tasks": {happen: func(s *scenario) {
		s.configure(source("a", nil)).apply()
		s.configure(source("a", nil, `state = "paused"`)).apply()
		s.configure(source("a", keys{"task.configs": "none"}, `state = "running"`)).applyFails()
	}},
	"offsets-moved": {happen: func(s *scenario) {
		s.configure(s.runningSource(), offsets("a", sourceAt(2))).apply()
	}},
	"offsets-not-resumed": {prepare: func(s *scenario) { needKafka(s.t, "3.6") }, happen: func(s *scenario) {
		deployed := s.runningSource()
		s.inject(http.MethodPut, "/resume$", 0, connectError(500, "Something unforeseen"))
		s.configure(deployed, offsets("a", sourceAt(2))).apply()
		s.proxy.Intercept(nil)
	}},
}

// recording is the connector "a" as the old build left it, and that build's plans by their flag.
type recording struct {
	ID     string                 `json:"id"`
	Config keys                   `json:"config"`
	States string                 `json:"states"`
	Plans  map[string]planSummary `json:"plans"`
}

type planSummary struct {
	// Changes has each resource's actions, and then the attributes that change.
	Changes  map[string][]string `json:"changes"`
	Warnings []string            `json:"warnings,omitempty"`
}

func TestAccUpgrade_plansAsTheOldBuildDid(t *testing.T) {
	acceptance(t)
	for name, history := range histories {
		t.Run(name, func(t *testing.T) {
			s, dir := newScenario(t), filepath.Join(upgrades, name)
			if history.prepare != nil {
				history.prepare(s)
			}
			if oldBuild := os.Getenv("KAFKA_CONNECT_TEST_RECORD"); oldBuild != "" {
				s.record(history, oldBuild, dir)
			} else {
				s.replay(dir)
			}
		})
	}
}

func (s *scenario) record(history history, oldBuild, dir string) {
	_, err := cli.NewWorkspace(s.workspace.Dir, map[string]string{providerAddress: oldBuild})
	must(s.t, err)
	history.happen(s)
	s.run("fmt").exits(0)
	plans := s.summarizePlans(s.attributeNames())
	recorded, err := json.MarshalIndent(recording{ID: s.id, Config: s.config("a"), States: s.states("a"), Plans: plans}, "", "  ")
	must(s.t, err)

	must(s.t, os.MkdirAll(dir, 0o750))
	for name, content := range map[string]string{"main.tf": s.read("main.tf"), "state.json": s.read("terraform.tfstate"), "recording.json": string(recorded)} {
		must(s.t, os.WriteFile(filepath.Join(dir, name), []byte(strings.TrimSpace(content)+"\n"), 0o600))
	}
}

func (s *scenario) replay(dir string) {
	load := func(name string) string {
		content, err := os.ReadFile(filepath.Join(dir, name))
		must(s.t, err)
		return string(content)
	}
	var old, want recording
	decodeJSON(s.t, []byte(load("recording.json")), &old)
	ownID := strings.NewReplacer(old.ID, s.id).Replace
	decodeJSON(s.t, []byte(ownID(load("recording.json"))), &want)
	s.call(http.MethodPut, s.path("a")+"/config", want.Config, nil)
	if want.States == "STOPPED" {
		s.becomes("a", "RUNNING RUNNING")
		s.call(http.MethodPut, s.path("a")+"/stop", nil, nil)
	}
	s.becomes("a", want.States)

	s.configure(load("main.tf")).write("terraform.tfstate", ownID(load("state.json")))
	s.editInstances(func(instance map[string]any) {
		if private, ok := instance["private"].(string); ok {
			instance["private"] = s.editPrivate(private, ownID)
		}
		if !atLeast(cli.Version.String(), "1.6") { // Terraform 1.5 does not record what a schema marks
			delete(instance, "sensitive_attributes")
		}
	})
	if plan := want.Plans["-refresh=true"]; want.States == "RUNNING" { // a warning that the old build did not have
		plan.Warnings = append([]string{"Connector lacks tasks: " + s.name("a")}, plan.Warnings...)
		want.Plans["-refresh=true"] = plan
	}
	known := s.attributeNames()
	equal(s.t, "plans", s.summarizePlans(known), want.Plans)

	// To a later schema, the attributes that it adds are missing from state.
	s.editInstances(func(instance map[string]any) {
		attributes, _ := instance["attributes"].(map[string]any)
		maps.DeleteFunc(attributes, func(_ string, value any) bool { return value == nil })
	})
	equal(s.t, "plans from a subset of the attributes", s.summarizePlans(known), want.Plans)
}

// attributeNames returns the sorted attributes that state has, by the label of each resource.
func (s *scenario) attributeNames() map[string][]string {
	names := map[string][]string{}
	for _, resource := range s.state().Resources {
		names[resource.Name] = slices.Sorted(maps.Keys(resource.Instances[0].Attributes))
	}
	return names
}

func (s *scenario) editInstances(edit func(instance map[string]any)) {
	var state map[string]any
	decodeJSON(s.t, []byte(s.read("terraform.tfstate")), &state)
	resources, _ := state["resources"].([]any)
	for _, resource := range resources {
		fields, _ := resource.(map[string]any)
		instances, _ := fields["instances"].([]any)
		instance, _ := instances[0].(map[string]any)
		edit(instance)
	}
	edited, err := json.Marshal(state)
	must(s.t, err)
	s.write("terraform.tfstate", string(edited))
}

// editPrivate edits the documents under both layers of base64.
func (s *scenario) editPrivate(encoded string, edit func(string) string) string {
	private, err := base64.StdEncoding.DecodeString(encoded)
	must(s.t, err)
	var documents map[string][]byte
	decodeJSON(s.t, private, &documents)
	for key, document := range documents {
		documents[key] = []byte(edit(string(document)))
	}
	private, err = json.Marshal(documents)
	must(s.t, err)
	return base64.StdEncoding.EncodeToString(private)
}

// summarizePlans looks only at the known attributes, so that a schema can gain others.
func (s *scenario) summarizePlans(known map[string][]string) map[string]planSummary {
	plans := map[string]planSummary{}
	for _, flag := range []string{"-refresh=true", "-refresh=false"} {
		warnings := s.run("plan", "-json", "-out=saved", flag).exits(0).wrote().warnings()
		var shown struct {
			Resources []struct {
				Name   string
				Change struct {
					Actions       []string
					Before, After map[string]any
					Unknown       map[string]any `json:"after_unknown"`
				}
			} `json:"resource_changes"`
		}
		decodeJSON(s.t, []byte(s.run("show", "-json", "saved").exits(0).Stdout), &shown)
		changes := map[string][]string{}
		for _, resource := range shown.Resources {
			change := resource.Change
			changes[resource.Name] = slices.Concat(change.Actions, slices.DeleteFunc(slices.Clone(known[resource.Name]), func(name string) bool {
				return change.Unknown[name] != true && reflect.DeepEqual(change.Before[name], change.After[name])
			}))
		}
		plans[flag] = planSummary{Changes: changes, Warnings: warnings}
	}
	return plans
}

// warnings returns the sorted summaries of the provider's warnings, from the output of -json.
func (r result) warnings() (summaries []string) {
	for line := range strings.Lines(r.Stdout) {
		var message struct {
			Diagnostic struct{ Severity, Summary string }
		}
		decodeJSON(r.s.t, []byte(line), &message)
		if d := message.Diagnostic; d.Severity == "warning" && !strings.HasPrefix(d.Summary, "Provider development overrides") {
			summaries = append(summaries, d.Summary)
		}
	}
	slices.Sort(summaries)
	return summaries
}
