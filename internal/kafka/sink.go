package kafka

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	topicsKey  = "topics"
	patternKey = "topics.regex"
	groupKey   = "consumer.override.group.id"
	resetKey   = "consumer.override.auto.offset.reset"
)

// serverKeys say where a sink consumes, and where Connect reads and writes its offsets.
var serverKeys = []string{"consumer.override.bootstrap.servers", "admin.override.bootstrap.servers"}

// Sink is how a sink connector consumes.
type Sink struct {
	Group string
	// Topics are those that it names, which need not exist. Pattern is set in their place.
	Topics  []string
	Pattern *regexp.Regexp
	// SkipsBacklog is set if it does not begin at the start of a partition that has no committed offset.
	SkipsBacklog bool
}

// Reads reports whether the sink subscribes to a topic.
func (s Sink) Reads(topic string) bool {
	return slices.Contains(s.Topics, topic) || (s.Pattern != nil && s.Pattern.MatchString(topic))
}

// Sink reads a sink connector's config. Its error wraps ErrOutOfView if the
// sink uses another cluster, or if only a worker can understand the config.
func (c *Client) Sink(ctx context.Context, name string, config map[string]string) (Sink, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return Sink{}, err
	}
	return parseSink(name, config, conn.addresses)
}

func parseSink(name string, config map[string]string, addresses map[string]bool) (Sink, error) {
	for _, key := range slices.Concat(serverKeys, []string{topicsKey, patternKey, groupKey}) {
		if strings.Contains(config[key], "${") {
			return Sink{}, fmt.Errorf("%w: %s holds a reference that only a worker can resolve", ErrOutOfView, key)
		}
	}
	// Asking those servers for their cluster ID would send our credentials wherever a config says.
	for _, key := range serverKeys {
		servers := SplitList(config[key])
		if len(servers) > 0 && !slices.ContainsFunc(servers, func(server string) bool { return addresses[bareAddress(server)] }) {
			return Sink{}, fmt.Errorf("%w: %s points to another cluster. None of its addresses is in the provider's bootstrap_servers "+
				"or advertised by those brokers", ErrOutOfView, key)
		}
	}

	reset := strings.TrimSpace(config[resetKey])
	sink := Sink{
		Group:        cmp.Or(strings.TrimSpace(config[groupKey]), "connect-"+name),
		Topics:       SplitList(config[topicsKey]),
		SkipsBacklog: strings.EqualFold(reset, "latest"),
	}
	if pattern := strings.TrimSpace(config[patternKey]); pattern != "" {
		var err error
		// Java matches the whole name. It also intersects classes by &&, which Go would take literally.
		if sink.Pattern, err = regexp.Compile(`^(?:` + pattern + `)$`); err != nil || strings.Contains(pattern, "&&") {
			return Sink{}, fmt.Errorf("%w: %s uses syntax that Java has and RE2 lacks, such as a lookahead", ErrOutOfView, patternKey)
		}
	}
	return sink, nil
}

// SplitList reads a list as Kafka's settings write it.
func SplitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// bareAddress drops the protocol that Java clients allow before an address.
func bareAddress(server string) string {
	if _, address, found := strings.Cut(server, "://"); found {
		server = address
	}
	return strings.ToLower(server)
}
