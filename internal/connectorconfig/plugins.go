package connectorconfig

import (
	"cmp"
	"slices"
	"strings"
)

// Alias is the shortest name that Connect takes for a class: the simple name without "Connector".
func Alias(class string) string {
	return strings.TrimSuffix(class[strings.LastIndex(class, ".")+1:], "Connector")
}

// says reports whether a key has a value, as Kafka's parsers would read it.
func says(config map[string]string, key, value string) bool {
	return strings.EqualFold(strings.TrimSpace(config[key]), value)
}

// MayIdle reports whether the plugin is known to have no tasks while it has no work.
func MayIdle(config map[string]string) bool {
	alias := Alias(strings.TrimSpace(config[ClassKey]))
	return slices.Contains([]string{"MirrorCheckpoint", "MirrorSource"}, alias) ||
		(alias == "MirrorHeartbeat" && says(config, "emit.heartbeats.enabled", "false"))
}

// EmitsAnew reports whether each start of a task emits all its data again, as Debezium and the JDBC source can.
func EmitsAnew(config map[string]string) bool {
	return says(config, "snapshot.mode", "always") || says(config, "mode", "bulk")
}

// CarriesData reports whether records that a source writes to the topic are more than signs of life.
func CarriesData(config map[string]string, topic string) bool {
	if Alias(config[ClassKey]) == "MirrorSource" {
		return !strings.HasSuffix("."+topic, ".heartbeats")
	}
	// Debezium writes schema changes to the topic named by its prefix.
	prefix := config["topic.prefix"]
	heartbeats := cmp.Or(config["topic.heartbeat.prefix"], config["heartbeat.topics.prefix"], "__debezium-heartbeat")
	own := []string{prefix, prefix + "." + cmp.Or(config["topic.transaction"], "transaction"), config["notification.sink.topic.name"]}
	isDebezium := strings.HasPrefix(config[ClassKey], "io.debezium.") || has(config, "database.hostname")
	return !strings.Contains(topic, heartbeats+".") && topic != config["topic.heartbeat.name"] && (!isDebezium || !slices.Contains(own, topic))
}
