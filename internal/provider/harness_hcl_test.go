package provider_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// keys is a connector's config. In HCL its values are templates.
type keys map[string]string

func (k keys) with(more keys) keys {
	merged := keys{}
	maps.Copy(merged, k)
	maps.Copy(merged, more)
	return merged
}

func (k keys) hcl() string {
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(k)) {
		fmt.Fprintf(&b, "  %q = %q\n", key, k[key])
	}
	return "{\n" + b.String() + "}"
}

func block(header string, arguments ...string) string {
	return fmt.Sprintf("%s {\n%s\n}\n", header, strings.Join(arguments, "\n"))
}

func providerBlock(arguments ...string) string {
	return block(`provider "kafka-connect"`, arguments...)
}

func output(name, expression string) string {
	return block(fmt.Sprintf("output %q", name), "value = "+expression)
}

func dataSource(kind, label string, arguments ...string) string {
	return block(fmt.Sprintf(`data "kafka-connect_%s" %q`, kind, label), arguments...)
}

// nameOf is the HCL for the name of the test's connector with a label.
func nameOf(label string) string { return fmt.Sprintf(`"${local.id}-%s"`, label) }

func address(label string) string { return "kafka-connect_connector." + label }

// connector is named after its label, unless an argument gives a name.
func connector(label string, config keys, arguments ...string) string {
	if !slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "name ") }) {
		arguments = append(slices.Clone(arguments), "name = "+nameOf(label))
	}
	return block(fmt.Sprintf(`resource "kafka-connect_connector" %q`, label), append([]string{"config = " + config.hcl()}, arguments...)...)
}

// source is a fixture source that writes the test's topic.
func source(label string, extra keys, arguments ...string) string {
	return connector(label, keys{"connector.class": testcluster.FixtureSource, "topic": "${local.id}"}.with(extra), arguments...)
}

// fleet is that many sources, with the labels 0, 1 and so on.
func fleet(size int, extra keys, arguments ...string) string {
	return source("fleet", extra, append([]string{fmt.Sprintf("count = %d", size), "name = " + nameOf("${count.index}")}, arguments...)...)
}

// sink is a fixture sink that copies the test's topic to the file that delivered reads.
func (w *worker) sink(label string, extra keys, arguments ...string) string {
	w.t.Helper()
	return connector(label, keys{"connector.class": testcluster.FixtureSink, "topics": w.id, "file": w.file("delivered")}.with(extra), arguments...)
}

// keep leaves an update that fails in place.
const keep = `on_unhealthy = "keep"`

func triggers(n int) string { return fmt.Sprintf(`restart_triggers = { n = "%d" }`, n) }

// offsets moves the offsets of the connector with a label. Its own label is "move".
func offsets(label string, arguments ...string) string {
	return block(`resource "kafka-connect_connector_offsets" "move"`, append([]string{"connector = " + nameOf(label)}, arguments...)...)
}

// sinkAt is the argument for an offset in the test's topic.
func sinkAt(offset any) string {
	return fmt.Sprintf("sink = [{ topic = local.id, partition = 0, offset = %v }]", offset)
}

// sourceAt is the argument for the position of each task of a fixture source.
func sourceAt(positions ...any) string {
	entries := make([]string, len(positions))
	for task, position := range positions {
		entries[task] = fmt.Sprintf("{ partition = jsonencode({ task = %d }), offset = jsonencode({ position = %v }) }", task, position)
	}
	return "source = [" + strings.Join(entries, ", ") + "]"
}

// debezium is the config of a source that captures the table of ownPostgres, without its password.
func debezium(postgres *testcluster.Postgres) keys {
	return keys{
		"connector.class":                "io.debezium.connector.postgresql.PostgresConnector",
		"database.hostname":              postgres.Host,
		"database.port":                  fmt.Sprint(postgres.Port),
		"database.user":                  postgres.User,
		"database.dbname":                postgres.Database,
		"topic.prefix":                   "${local.id}",
		"plugin.name":                    "pgoutput",
		"publication.name":               "cdc",
		"publication.autocreate.mode":    "disabled",
		"table.include.list":             "public.orders",
		"value.converter":                "org.apache.kafka.connect.json.JsonConverter",
		"value.converter.schemas.enable": "false",
	}
}
