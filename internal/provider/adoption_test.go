package provider_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func TestAccList_adoptsWholeCluster(t *testing.T) {
	acceptance(t)
	needTerraform(t, "1.14")
	needKafka(t, "3.7")
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true}))
	const size = 200
	for i := range size - 1 {
		config := keys{"connector.class": testcluster.FixtureSource, "topic": s.id, "opaque": canary("typed"), "db.password": canary("named")}
		s.call(http.MethodPost, "/connectors", map[string]any{"name": s.name(fmt.Sprint(i)), "config": config, "initial_state": "STOPPED"}, nil)
	}
	s.createByHand(`a->b "odd" $`, keys{"template": "${vault:a:b} %{if} \"quoted\"\n\\", "json": `{"b": 1,  "a": 2}`, "number": "1.0"})
	s.configure(providerBlock())
	query := func(arguments ...string) {
		s.write("main.tfquery.hcl", block(`list "kafka-connect_connector" "all"`, append(arguments, "provider = kafka-connect")...))
	}

	query()
	s.run("query").exits(0).says("Not all connectors are listed")
	query(block("config", `name_regex = "-19[78]$"`, `state = "stopped"`))
	s.run("query").exits(0).says("ID-197", "ID-198").omits("ID-196")

	query("limit = 1000")
	s.run("query", "-generate-config-out=generated.tf").exits(0).omits(canaryMark).wrote()
	equal(t, "generated file has a secret", strings.Contains(s.read("generated.tf"), canaryMark), false)
	s.apply().says(fmt.Sprintf("%d imported, 0 added, 0 changed", size)).wrote()
	s.plan(noChanges)
	s.stateOmits(canaryMark)
}

// connectorFiles are saved as people save them. The worker reads properties as ISO 8859-1, so they hold ASCII only.
var connectorFiles = map[string]string{
	"windows.properties": "# A comment\r\nname=ID-windows\r\nconnector.class : CLASS\r\ntopic ID\r\n" +
		"list = a,\\\r\n    b,\\\r\n    c\r\nempty=\r\nbare\r\n! another comment\r\n" +
		"escaped=caf\\u00e9 \\ud83d\\ude00 \\t \\= \\\\ \\q\r\nkey\\ with\\:odd=x \r\n" +
		"retention.ms=7776000000\r\nreference=${vault:a:b} ${HOME} %{if}\r\ntwice=1\r\ntwice=2\r\nlast=end\\",
	"flat.json": `{"name": "ID-flat", "connector.class": "CLASS", "topic": "ID", "tasks.max": "1", "reference": "${vault:a:b} %{if}"}`,
	"wrapped.json": "{\r\n\"name\": \"ID-wrapped\",\r\n\"config\": {\"name\": \"ID-wrapped\", \"connector.class\": \"CLASS\", \"topic\": \"ID\", " +
		`"retention.ms": 7776000000, "largest": 9223372036854775807, "smallest": -9223372036854775808, "ratio": 1.50, "big": 1e3, ` +
		`"flag": true, "empty": "", "escaped": "caf\u00e9 \ud83d\ude00 é"}}`,
}

func TestAccFunctions_agreeWithTheWorker(t *testing.T) {
	acceptance(t)
	needCLI(t, "1.8")
	needKafka(t, "3.7")
	id, dir := uniqueID(), t.TempDir()
	var paths []string
	files := map[string]string{}
	for name, content := range connectorFiles {
		files[name] = strings.NewReplacer("ID", id, "CLASS", testcluster.FixtureSource).Replace(content)
		paths = append(paths, filepath.Join(dir, name))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(files[name]), 0o600))
	}
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true, Files: paths}))
	s.id = id

	for name, content := range files {
		label, format, _ := strings.Cut(name, ".")
		s.write("clean", content)
		s.write("marked", "\uFEFF"+content)
		decode := "provider::kafka-connect::decode_" + format
		s.configure(output("clean", decode+`(file("clean"))`), output("marked", decode+`(file("marked"))`)).apply()
		want := s.compactJSON(map[string]any{"name": s.name(label), "config": s.config(label)})
		equal(t, name, s.output("clean"), want)
		equal(t, name+" with a byte-order mark", s.output("marked"), want)
	}
}

func TestAccFunctions_errors(t *testing.T) {
	s := newScenario(t)
	needCLI(t, "1.8")
	for _, test := range []struct{ format, content, message string }{
		{"json", "{\n  \"password\": \"" + canaryMark + "\",\n}", "line 3, column 1"},
		{"json", "{\n  \"topics\": [\"" + canaryMark + "\"]\n}", `line 2, column 13: the value of "topics" is nested`},
		{"properties", "a=b\npassword=" + canaryMark + `\user`, "line 2, column 16"},
		{"properties", strings.Repeat("a=b\n", 4<<20+1), "over the limit of 16 MiB"},
	} {
		s.write("input", test.content)
		s.configure(output("file", "provider::kafka-connect::decode_"+test.format+`(file("input"))`)).plan(refused).says(test.message).omits(canaryMark)
	}
}
