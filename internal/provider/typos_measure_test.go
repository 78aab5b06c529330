package provider_test

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/testcluster"
)

// validator returns what a plan calls to have a config validated.
func validator(t *testing.T, cluster *testcluster.Cluster) func(keys) lifecycle.Validation {
	t.Helper()
	address, err := connect.ParseURL(cluster.URL())
	must(t, err)
	connector := lifecycle.NewCluster(connect.New(connect.Config{URLs: []*url.URL{address}}), nil).Connector("typos", nil)
	return func(config keys) lifecycle.Validation { return connector.Validate(t.Context(), config) }
}

func TestAccTypos_ofEveryKind(t *testing.T) {
	acceptance(t)
	validation := validator(t, env.Connect)(keys{
		"name": "typos", "connector.class": testcluster.FixtureSink, "topics": "orders",
		"errors.tolerence": "all", "task.max": "2", "Errors.Log.Enable": "true", "value_converter": "org.apache.kafka.connect.json.JsonConverter",
		"transforms": "m", "transforms.m.type": "org.apache.kafka.connect.transforms.ReplaceField$Value", "transforms.m.exlude": "ssn",
		"key.converter": "org.apache.kafka.connect.json.JsonConverter", "key.converter.schema.enable": "false",
		"consumer.override.max.pol.records": "5", "consumer.overide.group.id": "g", "consumer.override.check.crcs": "true", "consumer.override.vendor.option": "x",
	})
	equal(t, "typos", validation.Typos, []connectorconfig.Typo{
		{Key: "Errors.Log.Enable", Meant: "errors.log.enable"},
		{Key: "consumer.overide.group.id", Meant: "consumer.override.group.id"},
		{Key: "consumer.override.max.pol.records", Meant: "consumer.override.max.poll.records"},
		{Key: "errors.tolerence", Meant: "errors.tolerance"},
		{Key: "key.converter.schema.enable", Meant: "key.converter.schemas.enable"},
		{Key: "task.max", Meant: "tasks.max"},
		{Key: "transforms.m.exlude", Meant: "transforms.m.exclude"},
		{Key: "value_converter", Meant: "value.converter"},
	})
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
	slowSuite(t)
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
	plugins := []testcluster.Plugin{testcluster.Debezium, testcluster.Iceberg}
	configs["IcebergSinkConnector"] = keys{
		"topics": "orders", "iceberg.tables": "db.orders", "iceberg.table.db.orders.id-columns": "id", "iceberg.tables.write-props.write.format.default": "orc",
		"iceberg.catalog.type": "rest", "iceberg.catalog.uri": "http://" + closed, "iceberg.kafka.linger.ms": "5", "iceberg.hadoop.fs.s3a.path.style.access": "true",
	}
	validate := validator(t, ownCluster(t, testcluster.Options{Version: testcluster.DefaultVersion, Plugins: plugins, Standalone: true}))

	for class, own := range configs {
		config := common.with(own).with(keys{"connector.class": class})
		validation := validate(config)
		known := validation.Declared
		equal(t, "false alarms for "+class, validation.Typos, nil)

		// The overrides that every plugin shares would drown its own keys, and a config without a class is never validated.
		seeds := slices.DeleteFunc(slices.Clone(known), func(key string) bool {
			_, overrides := connectorconfig.OverriddenSetting(key)
			return key == connectorconfig.ClassKey || (overrides && config[key] == "")
		})
		random := rand.New(rand.NewPCG(1, 2))
		var seeded, caught int
		for _, key := range slices.Repeat(seeds, 3) {
			typo := mistype(random, key)
			if slices.Contains(known, typo) {
				continue
			}
			mistyped := config.with(keys{typo: config[key]})
			delete(mistyped, key)
			seeded++
			found := connectorconfig.Misspelt(mistyped, known)
			if _, wasSet := config[key]; wasSet { // without that key, the worker may declare fewer
				found = validate(mistyped).Typos
			}
			if slices.Contains(found, connectorconfig.Typo{Key: typo, Meant: key}) {
				caught++
			} else {
				t.Logf("%s: missed %s for %s", class, typo, key)
			}
		}
		t.Logf("%s: %d of %d typos in %d keys caught", class, caught, seeded, len(seeds))
		if seeded == 0 || caught*100 < seeded*95 {
			t.Errorf("%s: fewer than 95%% of typos were caught", class)
		}
	}
}
