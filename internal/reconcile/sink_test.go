package reconcile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestSinkReads(t *testing.T) {
	topics := []string{"old-orders", "orders", "orders-eu", "refunds"}
	for _, test := range []struct {
		config keys
		want   []string
	}{
		{keys{"topics": " orders , refunds,"}, []string{"orders", "refunds"}},
		{keys{"topics": "orders", "topics.regex": " "}, []string{"orders"}},
		{keys{"topics.regex": "orders"}, []string{"orders"}},
		{keys{"topics.regex": "orders|refunds"}, []string{"orders", "refunds"}},
		{keys{"topics.regex": "(?i)ORDERS.*"}, []string{"orders", "orders-eu"}},
		{keys{}, nil},
	} {
		sink := SinkOf("a", test.config)
		expect(t, fmt.Sprint(test.config), slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return !sink.Reads(topic) }), test.want)
	}
}

func TestSinkSkipsBacklog(t *testing.T) {
	for value, want := range map[string]bool{"": false, "earliest": false, "latest": true} {
		expect(t, value, SinkOf("a", keys{resetKey: value}).SkipsBacklog, want)
	}
}

func TestSinkOutOfView(t *testing.T) {
	for _, test := range []struct{ key, value, want string }{
		{consumerServersKey, "spare:9092, SASL_SSL://Kafka:9092", ""},
		{"producer.override.bootstrap.servers", "dead-letters:9092", ""},
		{consumerServersKey, "other:9092", consumerServersKey + " points to another cluster"},
		{adminServersKey, "kafka:9093", adminServersKey + " points to another cluster"},
		{consumerServersKey, "${env:BROKERS}", "another cluster"},
		{groupKey, "${env:GROUP}", "group.id holds a reference"},
		{topicsKey, "${file:/topics:orders}", "topics holds a reference"},
		{patternKey, "(?!old).*", "RE2"},
		{patternKey, "[a-z&&[^x]]+", "RE2"},
	} {
		sink := SinkOf("a", keys{test.key: test.value})
		expectError(t, test.value, cmp.Or(sink.CheckOn([]string{"kafka:9092"}), sink.Opaque), test.want)
	}
}

func TestSinkOnOneCluster(t *testing.T) {
	own := []string{"kafka:9092"}
	for name, test := range map[string]struct {
		consumer, admin string
		own             []string
		want            string
	}{
		"no overrides":            {},
		"twins":                   {consumer: "a:1,b:1", admin: "b:1"},
		"twin references":         {consumer: "${env:K}", admin: "${env:K}"},
		"no admin twin":           {consumer: "kafka:9092", want: "same value in both"},
		"no consumer twin":        {admin: "kafka:9092", want: "same value in both"},
		"unlike twins":            {consumer: "a:1", admin: "b:1", want: "same value in both"},
		"shown to be our own":     {consumer: "kafka:9092", own: own},
		"not shown to be our own": {consumer: "a:1", own: own, want: "same value in both"},
	} {
		expectError(t, name, SinkOf("a", keys{consumerServersKey: test.consumer, adminServersKey: test.admin}).CheckOneCluster(test.own), test.want)
	}
}

func TestGroupmates(t *testing.T) {
	in := func(connectorType, group string) connect.Connector {
		return connect.Connector{Info: &connect.Info{Type: connectorType, Config: keys{groupKey: group}}}
	}
	fleet := Snapshot{
		"alone": in("sink", ""), "host": in("sink", ""), "guest": in("sink", "connect-host"),
		"a": in("sink", "shared"), "b": in("sink", " shared"), "no plugin": in("unknown", "shared"), "source": in("source", "shared"),
	}
	for name, want := range map[string][]string{"alone": nil, "host": {"guest"}, "guest": {"host"}, "a": {"b", "no plugin"}} {
		expect(t, name, slices.Sorted(maps.Keys(SinkOf(name, fleet[name].Info.Config).Groupmates(name, fleet))), want)
	}
}
