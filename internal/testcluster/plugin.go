package testcluster

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Plugin is a connector plugin that a worker can load.
type Plugin string

const (
	// Fixture holds [FixtureSource] and [FixtureSink] at version 2.0.0. Every
	// worker has it unless it has FixtureOld.
	Fixture Plugin = "fixture"
	// FixtureOld is the same classes at version 1.0.0, which leaves keys that
	// start with "new." out of its task configs.
	FixtureOld Plugin = "fixture-old"
	// Debezium is Debezium's PostgreSQL source.
	Debezium Plugin = "debezium"
	// Iceberg is the Apache Iceberg sink, with S3 storage and a PostgreSQL catalog.
	Iceberg Plugin = "iceberg"
)

// pluginPath installs the plugins and returns the worker's plugin.path.
func pluginPath(ctx context.Context, plugins []Plugin, kafkaJars string) (string, error) {
	if !slices.Contains(plugins, FixtureOld) {
		plugins = slices.Concat(plugins, []Plugin{Fixture})
	}
	var parents []string
	for _, plugin := range slices.Compact(slices.Sorted(slices.Values(plugins))) {
		location, err := plugin.install(ctx, kafkaJars)
		if err != nil {
			return "", err
		}
		parents = append(parents, filepath.Dir(location))
	}
	return strings.Join(parents, ","), nil
}

// install returns the plugin's jar or folder of jars, alone in its parent.
func (p Plugin) install(ctx context.Context, kafkaJars string) (string, error) {
	jars := bundle{name: string(p), withoutGroups: []string{"org.apache.kafka", "org.slf4j"}}
	switch p {
	case Fixture, FixtureOld:
		return buildFixture(ctx, p, kafkaJars)
	case Debezium:
		jars.artifacts = []string{"io.debezium:debezium-connector-postgres:3.8.0.Final"}
	case Iceberg:
		jars.artifacts = []string{
			"org.apache.iceberg:iceberg-kafka-connect:1.12.0",
			"org.apache.iceberg:iceberg-aws:1.12.0",
			"org.apache.iceberg:iceberg-aws-bundle:1.12.0",
			"org.apache.iceberg:iceberg-parquet:1.12.0",
			"org.apache.iceberg:iceberg-orc:1.12.0",
			"org.apache.hadoop:hadoop-client-api:3.5.0",
			"org.apache.hadoop:hadoop-client-runtime:3.5.0",
			"org.postgresql:postgresql:42.7.15",
		}
	default:
		return "", fmt.Errorf("unknown plugin %q", p)
	}
	return jars.fetch(ctx)
}
