package provider_test

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/testcluster"
)

// declaredKeys returns the keys that the worker knows for a config.
func (w *worker) declaredKeys(config keys) (known []string) {
	w.t.Helper()
	type named struct{ Name string }
	var validated struct {
		Configs []struct{ Definition, Value named }
	}
	w.call(http.MethodPut, "/connector-plugins/"+config["connector.class"]+"/config/validate", config, &validated)
	for _, key := range validated.Configs {
		known = append(known, cmp.Or(key.Definition.Name, key.Value.Name))
	}
	// Older workers leave converters out of validation.
	for prefix, class := range connectorconfig.PluginClasses(config) {
		if strings.HasSuffix(prefix, ".converter.") {
			var definitions []named
			w.call(http.MethodGet, "/connector-plugins/"+class+"/config", nil, &definitions)
			for _, definition := range definitions {
				known = append(known, prefix+definition.Name)
			}
		}
	}
	slices.Sort(known)
	return slices.Compact(known)
}

// mistype inserts, replaces, drops or swaps a character.
func mistype(random *rand.Rand, key string) string {
	const keyboard = "abcdefghijklmnopqrstuvwxyz._-"
	at, typed := random.IntN(len(key)), string(keyboard[random.IntN(len(keyboard))])
	switch random.IntN(4) {
	case 0:
		return key[:at] + typed + key[at:]
	case 1:
		return key[:at] + typed + key[at+1:]
	case 2:
		return key[:at] + key[at+1:]
	}
	at = max(at, 1)
	return key[:at-1] + key[at:at+1] + key[at-1:at] + key[at+1:]
}

func TestAccTypos_realPlugins(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	closed, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	host, port, _ := strings.Cut(closed, ":")

	common := keys{
		"name": "typos", "tasks.max": "1", "errors.tolerance": "all",
		"value.converter": "org.apache.kafka.connect.json.JsonConverter", "value.converter.schemas.enable": "false", "key.converter.schemas.enable": "false",
		"transforms": "mask", "transforms.mask.type": "org.apache.kafka.connect.transforms.ReplaceField$Value", "transforms.mask.exclude": "ssn",
		"transforms.mask2.type": "org.apache.kafka.connect.transforms.ReplaceField$Key", "transforms.mask2.exclude": "ssn",
		"predicates": "orders", "predicates.orders.type": "org.apache.kafka.connect.transforms.predicates.TopicNameMatches", "predicates.orders.pattern": "orders.*",
	}
	mirror := keys{
		"source.cluster.alias": "east", "source.cluster.bootstrap.servers": closed, "source.cluster.security.protocol": "PLAINTEXT",
		"target.cluster.alias": "west", "target.cluster.bootstrap.servers": closed, "source.consumer.auto.offset.reset": "latest",
		"topics": "orders.*", "groups": ".*", "replication.factor": "1", "offset-syncs.topic.replication.factor": "1",
		"checkpoints.topic.replication.factor": "1", "heartbeats.topic.replication.factor": "1", "emit.heartbeats.enabled": "true",
	}
	configs := map[string]keys{
		"FileStreamSource": {"file": "in", "topic": "orders", "producer.override.linger.ms": "5", "topic.creation.default.partitions": "1",
			"topic.creation.default.replication.factor": "1"},
		"FileStreamSink":            {"file": "out", "topics": "orders", "topic": "orders", "consumer.override.max.poll.records": "5"},
		"MirrorSourceConnector":     mirror,
		"MirrorCheckpointConnector": mirror,
		"MirrorHeartbeatConnector":  mirror,
		"PostgresConnector": {
			"database.hostname": host, "database.port": port, "database.user": "cdc", "database.dbname": "shop", "database.ssl": "false",
			"database.connectTimeout": "5", "driver.loginTimeout": "5", "topic.prefix": "shop", "plugin.name": "pgoutput",
			"table.include.list": "public.orders", "column.mask.with.8.chars": "public.orders.card", "converters": "money", "money.type": "shop.Money",
			"snapshot.select.statement.overrides": "public.orders", "snapshot.select.statement.overrides.public.orders": "SELECT 1",
		},
	}
	plugins := []testcluster.Plugin{testcluster.Debezium}
	if fullSuite() {
		plugins = append(plugins, testcluster.Iceberg)
		configs["IcebergSinkConnector"] = keys{
			"topics": "orders", "iceberg.tables": "db.orders", "iceberg.table.db.orders.id-columns": "id", "iceberg.tables.write-props.write.format.default": "orc",
			"iceberg.catalog.type": "rest", "iceberg.catalog.uri": "http://" + closed, "iceberg.kafka.linger.ms": "5", "iceberg.hadoop.fs.s3a.path.style.access": "true",
		}
	}
	w := newWorker(t, ownCluster(t, testcluster.Options{Version: testcluster.DefaultVersion, Plugins: plugins, Standalone: true}))

	for class, own := range configs {
		config := common.with(own).with(keys{"connector.class": class})
		known := w.declaredKeys(config)
		equal(t, "false alarms for "+class, connectorconfig.Misspelt(config, known), nil)

		random := rand.New(rand.NewPCG(1, 2))
		var seeded, caught int
		for _, key := range slices.Repeat(known, 3) {
			typo := mistype(random, key)
			if slices.Contains(known, typo) {
				continue
			}
			mistyped := config.with(keys{typo: config[key]})
			delete(mistyped, key)
			seeded++
			if slices.Contains(connectorconfig.Misspelt(mistyped, known), connectorconfig.Typo{Key: typo, Meant: key}) {
				caught++
			}
		}
		t.Logf("%s: %d of %d typos in %d keys caught", class, caught, seeded, len(known))
		if seeded == 0 || caught*100 < seeded*95 {
			t.Errorf("%s: fewer than 95%% of typos were caught", class)
		}
	}
}
