package kafka

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

type config = map[string]string

var ownAddresses = map[string]bool{"kafka:9092": true}

func TestSinkReads(t *testing.T) {
	topics := []string{"old-orders", "orders", "orders-eu", "refunds"}
	for _, test := range []struct {
		config config
		want   []string
	}{
		{config{"topics": " orders , refunds,"}, []string{"orders", "refunds"}},
		{config{"topics": "orders", "topics.regex": " "}, []string{"orders"}},
		{config{"topics.regex": "orders"}, []string{"orders"}},
		{config{"topics.regex": "orders|refunds"}, []string{"orders", "refunds"}},
		{config{"topics.regex": "(?i)ORDERS.*"}, []string{"orders", "orders-eu"}},
		{config{}, nil},
	} {
		sink, err := parseSink("a", test.config, ownAddresses)
		got := slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return !sink.Reads(topic) })
		if err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%q reads %q (%v), want %q", test.config, got, err, test.want)
		}
	}
}

func TestSinkConsumer(t *testing.T) {
	for _, test := range []struct {
		config config
		group  string
		skips  bool
	}{
		{config{}, "connect-a", false},
		{config{"consumer.override.group.id": "shared"}, "shared", false},
		{config{"consumer.override.auto.offset.reset": "earliest"}, "connect-a", false},
		{config{"consumer.override.auto.offset.reset": "latest"}, "connect-a", true},
		{config{"consumer.override.bootstrap.servers": "spare:9092, SASL_SSL://Kafka:9092"}, "connect-a", false},
		{config{"producer.override.bootstrap.servers": "dead-letters:9092"}, "connect-a", false},
	} {
		sink, err := parseSink("a", test.config, ownAddresses)
		if err != nil || sink.Group != test.group || sink.SkipsBacklog != test.skips {
			t.Errorf("%q gives %+v (%v)", test.config, sink, err)
		}
	}
}

func TestSinkOutOfView(t *testing.T) {
	for _, test := range []struct{ key, value, want string }{
		{"consumer.override.bootstrap.servers", "other:9092", "another cluster"},
		{"admin.override.bootstrap.servers", "kafka:9093", "another cluster"},
		{"consumer.override.bootstrap.servers", "${env:BROKERS}", "reference"},
		{"consumer.override.group.id", "${env:GROUP}", "reference"},
		{"topics", "${file:/topics:orders}", "reference"},
		{"topics.regex", "(?!old).*", "RE2"},
		{"topics.regex", "[a-z&&[^x]]+", "RE2"},
	} {
		_, err := parseSink("a", config{test.key: test.value}, ownAddresses)
		if !errors.Is(err, ErrOutOfView) || !strings.Contains(err.Error(), test.key) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s=%s gives %v, want a refusal with %q", test.key, test.value, err, test.want)
		}
	}
}
