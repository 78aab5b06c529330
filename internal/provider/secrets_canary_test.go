package provider_test

import (
	"archive/zip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Every canary holds this word, which no encoding that a worker or the provider uses can alter.
const canaryMark = "CaNaRy"

// canary is a secret with characters that JSON and URLs escape.
func canary(kind string) string { return kind + `"<&` + canaryMark + `/+ %é` + canaryMark }

// canaryRun runs commands with every log at TRACE, and searches all that they leave behind.
type canaryRun struct {
	*scenario
	// inState are the secrets that state and plans may hold.
	inState string
}

func (c canaryRun) clean(r result) result {
	c.t.Helper()
	places := map[string]string{"output": r.Output, "provider log": c.read("trace.log")}
	stored := map[string]string{"state": c.read("terraform.tfstate"), "generated config": c.read("generated.tf")}
	for _, match := range regexp.MustCompile(`"private": "(.*)"`).FindAllStringSubmatch(stored["state"], -1) {
		private, err := base64.StdEncoding.DecodeString(match[1])
		must(c.t, err)
		places["private state"] += privateText(c.t, private)
	}
	maps.Copy(stored, c.savedPlan())
	for place, text := range stored {
		places[place] = strings.ReplaceAll(text, c.inState, "")
	}
	for place, text := range places {
		if at := strings.Index(text, canaryMark); at >= 0 {
			c.t.Fatalf("a canary is in the %s: …%s…", place, text[max(0, at-300):min(len(text), at+100)])
		}
	}
	return r
}

// privateText undoes the second layer of base64 in private state.
func privateText(t *testing.T, private []byte) string {
	t.Helper()
	var values map[string][]byte
	must(t, json.Unmarshal(private, &values))
	return fmt.Sprintf("%s", values)
}

func (c canaryRun) savedPlan() map[string]string {
	c.t.Helper()
	files := map[string]string{}
	if c.read("saved") == "" {
		return files
	}
	archive, err := zip.OpenReader(filepath.Join(c.workspace.Dir, "saved"))
	must(c.t, err)
	defer archive.Close()
	for _, file := range archive.File {
		reader, err := file.Open()
		must(c.t, err)
		content, err := io.ReadAll(reader)
		must(c.t, err)
		files["saved plan's "+file.Name] = string(content)
	}
	return files
}

func (c canaryRun) planAndApply(exitCode int) result {
	c.t.Helper()
	c.clean(c.plan(changes, "-out=saved"))
	return c.clean(c.run("apply", "saved").exits(exitCode))
}

func TestAccSecrets_canary(t *testing.T) {
	c := canaryRun{scenario: newScenario(t), inState: "kept-in-state-" + canaryMark}
	needKafka(t, "3.5")
	secrets := func(generation string) keys {
		plain := generation + canaryMark
		return keys{
			"opaque":                             canary("typed" + generation),
			"innocent":                           canary("untyped" + generation),
			"connection.url":                     "jdbc:postgresql://db/app?user=app&password=" + url.QueryEscape(canary("jdbc"+generation)),
			"connection.uri":                     "mongodb://app:" + url.PathEscape("mongo/"+plain) + "@db/app",
			"producer.override.sasl.jaas.config": `org.apache.kafka.common.security.plain.PlainLoginModule required username="app" password="jaas-` + plain + `";`,
		}
	}
	useSecrets := func(generation string) {
		encoded, err := json.Marshal(secrets(generation))
		must(t, err)
		c.withSecretVariable(string(encoded))
	}
	useSecrets("1")
	c.setenv("TF_LOG_PROVIDER=TRACE", "TF_LOG_SDK=TRACE", "TF_LOG_PATH="+filepath.Join(c.workspace.Dir, "trace.log"),
		"KAFKA_CONNECT_BEARER_TOKEN=bearer-"+canaryMark, "KAFKA_CONNECT_ON_UNHEALTHY=keep")
	file := c.put("secrets", "word=resolved-"+canaryMark)
	reference := "$${file:" + file + ":word}"
	deploy := func(extra keys, more ...string) {
		sensitive := fmt.Sprintf("config_sensitive = { kept = %q }", c.inState)
		c.configure(append(more, source("a", extra, "config_wo = jsondecode(var.secret)", sensitive))...)
	}

	deploy(nil)
	c.planAndApply(0)
	equal(t, "the provider logged", strings.Contains(c.read("trace.log"), "Kafka Connect request"), true)
	useSecrets("2")
	c.planAndApply(0)
	c.editByHand("a", secrets("drifted").with(keys{"added.password": canary("added")}))
	c.planAndApply(0)

	// The plugin declares topic, so validation shows what it resolves to.
	references := map[string]keys{"topic": {"topic": "orders-" + reference}, "undeclared": {"undeclared": reference}}
	for _, key := range []string{"opaque", "innocent", "connection.url", "connection.uri", "producer.override.sasl.jaas.config", "kept", "topic", "undeclared"} {
		deploy(references[key].with(keys{"validate.echo.key": key}))
		c.clean(c.applyFails()).says("Invalid value", "[redacted]")

		shown := rootCause
		if key == "undeclared" {
			shown = "java.lang.IllegalStateException (message withheld"
		}
		deploy(references[key].with(taskFails).with(keys{"fail.echo.key": key}))
		c.planAndApply(1).says(shown)

		// Only the resource knows that a value under an innocent key is secret.
		if key != "innocent" && key != "kept" {
			c.withoutState(func() {
				c.configure(everyDataSource("a")...)
				c.clean(c.apply()).says(shown)
			})
		}
	}

	// A rollback handles the old secrets as well as the new.
	c.setenv("KAFKA_CONNECT_ON_UNHEALTHY=")
	deploy(nil)
	c.planAndApply(0)
	useSecrets("3")
	deploy(taskFails.with(keys{"fail.echo.key": "innocent"}))
	c.planAndApply(1).says(runsAgain)

	deploy(nil, everyDataSource("a")...)
	c.clean(c.destroy())
}

// withoutState runs commands as a user would who only watches the cluster.
func (c canaryRun) withoutState(run func()) {
	c.t.Helper()
	state := c.read("terraform.tfstate")
	c.write("terraform.tfstate", "")
	run()
	c.write("terraform.tfstate", state)
}

func everyDataSource(label string) []string {
	name := nameOf(label)
	return []string{
		reading("connectors", "all", "it.connectors", ownConnectors),
		reading("tasks", "one", "nonsensitive(sensitive(it.tasks))[*].root_cause", "connector = "+name),
		reading("connector", "the", "it.root_cause", "name = "+name),
		dataSource("connector_offsets", "the", "connector = "+name),
		dataSource("plugins", "all"),
		dataSource("cluster", "the"),
	}
}

func TestAccSecrets_canaryOnImport(t *testing.T) {
	c := canaryRun{scenario: newScenario(t), inState: "nothing may be"}
	c.setenv("TF_LOG_PROVIDER=TRACE", "TF_LOG_SDK=TRACE", "TF_LOG_PATH="+filepath.Join(c.workspace.Dir, "trace.log"))
	c.createByHand("a", taskFails.with(keys{
		"fail.echo.key":    "opaque",
		"opaque":           canary("typed"),
		"aws.secret.key":   canary("named"),
		"connection.url":   "jdbc:sqlserver://db;user=app;password=jdbc-" + canaryMark,
		"connection.uri":   "mongodb+srv://app:mongo-" + canaryMark + "@db/app",
		"sasl.jaas.config": `module required password="jaas-` + canaryMark + `";`,
	}))
	c.becomes("a", "RUNNING FAILED")

	c.configure(providerBlock(), block("import", "to = "+address("a"), fmt.Sprintf("id = %q", c.name("a"))))
	c.clean(c.plan(changes, "-generate-config-out=generated.tf"))
	c.configure(block("import", "to = "+address("a"), fmt.Sprintf("id = %q", c.name("a"))), dataSource("connector", "copy", "name = "+nameOf("a"), "include_config = true"))
	c.planAndApply(0).wrote()
	c.clean(c.plan(noChanges)).says(rootCause + " [redacted]")
	c.clean(c.destroy())
}
