package reconcile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-kafka-connect/internal/connect"
)

const (
	topicsKey  = "topics"
	patternKey = "topics.regex"
	groupKey   = "consumer.override.group.id"
	resetKey   = "consumer.override.auto.offset.reset"
	// A sink consumes from the first, but Connect reads and writes its offsets on the second.
	consumerServersKey = "consumer.override.bootstrap.servers"
	adminServersKey    = "admin.override.bootstrap.servers"
)

var (
	// ErrOtherCluster means that a sink's client override names brokers that are out of the provider's view.
	ErrOtherCluster = errors.New("points to another cluster")
	// ErrSplitClusters means that a sink's offsets may not be where Connect reads and writes them.
	ErrSplitClusters = errors.New("the offsets may be on another Kafka cluster than Connect looks at")
)

// Sink is how a sink connector consumes.
type Sink struct {
	Group string
	// Topics are those that it names, which need not exist. Pattern is set in their place.
	Topics  []string
	Pattern *regexp.Regexp
	// SkipsBacklog is set if it does not begin at the start of a partition that has no committed offset.
	SkipsBacklog bool
	// Opaque is set if only a worker can tell its group or its topics.
	Opaque error

	consumerServers, adminServers []string
}

// SinkOf reads a sink connector's config.
func SinkOf(name string, config map[string]string) Sink {
	sink := Sink{
		Group:           groupOf(name, config),
		Topics:          splitList(config[topicsKey]),
		SkipsBacklog:    strings.EqualFold(strings.TrimSpace(config[resetKey]), "latest"),
		consumerServers: bareAddresses(config[consumerServersKey]),
		adminServers:    bareAddresses(config[adminServersKey]),
	}
	if pattern := strings.TrimSpace(config[patternKey]); pattern != "" {
		var err error
		// Java matches the whole name. It also intersects classes by &&, which Go would take literally.
		if sink.Pattern, err = regexp.Compile(`^(?:` + pattern + `)$`); err != nil || strings.Contains(pattern, "&&") {
			sink.Opaque = fmt.Errorf("%s uses syntax that Java has and RE2 lacks, such as a lookahead", patternKey)
		}
	}
	for _, key := range []string{topicsKey, patternKey, groupKey} {
		if strings.Contains(config[key], "${") {
			sink.Opaque = fmt.Errorf("%s holds a reference that only a worker can resolve", key)
		}
	}
	return sink
}

func groupOf(name string, config map[string]string) string {
	return cmp.Or(strings.TrimSpace(config[groupKey]), "connect-"+name)
}

// Reads reports whether the sink subscribes to a topic.
func (s Sink) Reads(topic string) bool {
	return slices.Contains(s.Topics, topic) || (s.Pattern != nil && s.Pattern.MatchString(topic))
}

// CheckOn refuses a sink that may use other brokers than those with these addresses.
// Asking its servers for their cluster ID would send our credentials wherever a config says.
func (s Sink) CheckOn(addresses []string) error {
	key := consumerServersKey
	for _, servers := range [][]string{s.consumerServers, s.adminServers} {
		if len(servers) > 0 && !overlap(servers, addresses) {
			return fmt.Errorf("%s %w: the provider's brokers advertise none of its addresses. "+
				"If it is the same cluster, add one of them to bootstrap_servers in kafka", key, ErrOtherCluster)
		}
		key = adminServersKey
	}
	return nil
}

// CheckOneCluster refuses a sink whose offsets Connect may look for on another cluster than it consumes from.
// own, if known, are the addresses of the workers' brokers.
func (s Sink) CheckOneCluster(own []string) error {
	if overlap(s.consumerServers, s.adminServers) || s.CheckOn(own) == nil {
		return nil
	}
	return fmt.Errorf("%w: the sink consumes by %s, but Connect reaches its offsets by %s. "+
		"First apply the same value in both keys, and the same security settings under both prefixes", ErrSplitClusters, consumerServersKey, adminServersKey)
}

// Groupmates returns the other connectors that are in the named sink's consumer group.
func (s Sink) Groupmates(name string, connectors Snapshot) Snapshot {
	mates := Snapshot{}
	for other, live := range connectors {
		if other != name && live.Info.Type != connect.TypeSource && groupOf(other, live.Info.Config) == s.Group {
			mates[other] = live
		}
	}
	return mates
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// splitList reads a list as Kafka's settings write it.
func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// bareAddresses drops the protocol that Java clients allow before an address.
func bareAddresses(list string) []string {
	servers := splitList(strings.ToLower(list))
	for i, server := range servers {
		if _, address, found := strings.Cut(server, "://"); found {
			servers[i] = address
		}
	}
	return servers
}
