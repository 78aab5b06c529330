package connectorconfig

import (
	"slices"
	"strings"
)

const commonClientKeys = `bootstrap.servers client.id request.timeout.ms retry.backoff.ms security.protocol sasl.mechanism sasl.jaas.config
	ssl.truststore.location ssl.truststore.password ssl.keystore.location ssl.keystore.password ssl.key.password `

// clientKeys holds, by prefix, the settings of Kafka's clients that connectors most often override.
// A worker names only those that a config spells correctly.
var clientKeys = map[string]string{
	"admin.override.": commonClientKeys,
	"consumer.override.": commonClientKeys + `group.id auto.offset.reset isolation.level max.poll.records max.poll.interval.ms session.timeout.ms
		heartbeat.interval.ms fetch.min.bytes fetch.max.bytes fetch.max.wait.ms max.partition.fetch.bytes partition.assignment.strategy`,
	"producer.override.": commonClientKeys + `acks batch.size linger.ms buffer.memory compression.type max.request.size max.block.ms
		delivery.timeout.ms enable.idempotence max.in.flight.requests.per.connection`,
}

// OverriddenSetting returns the setting of a Kafka client that a key overrides, if it is such a key.
func OverriddenSetting(key string) (setting string, ok bool) {
	for prefix := range clientKeys {
		if setting, ok = strings.CutPrefix(key, prefix); ok {
			return setting, true
		}
	}
	return "", false
}

// UsualOverrides returns the keys that most often override a client's settings, sorted.
func UsualOverrides() (keys []string) {
	for prefix, settings := range clientKeys {
		for setting := range strings.FieldsSeq(settings) {
			keys = append(keys, prefix+setting)
		}
	}
	slices.Sort(keys)
	return keys
}
