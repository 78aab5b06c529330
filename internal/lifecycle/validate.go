package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// PlanTimeout bounds what a plan asks the worker beyond the refresh.
const PlanTimeout = 10 * time.Second

var (
	missingKey = regexp.MustCompile(`(?i)Missing required configuration|value is required|Must configure one of`)
	// wrongValue matches the messages of Kafka's own parsers and range checks.
	wrongValue = regexp.MustCompile(`(?i)Not a number of type|Expected value to be|Expected a comma separated list|Value must be (at least|no more than)|` +
		`String must be (one of|non-empty)|mutually exclusive|An? (positive |non-negative )?(integer|long value) is expected|Either 'true' or 'false'|Value must be one of`)
)

// Finding is something wrong with a config. Key is empty if it is about no one key.
type Finding struct {
	Key     string
	Message string
	// Incurable means that only a change to the config can cure it.
	Incurable bool
	// Undecided means that the worker gave no verdict.
	Undecided bool
}

// Validation is what the worker says of a config.
type Validation struct {
	Findings  []Finding
	Passwords connectorconfig.PasswordKeys
	// Declared lists the keys that the config's plugins declare, and Typos the config's near misses of them.
	Declared []string
	Typos    []connectorconfig.Typo
}

// Validate asks the worker about a config. Not being able to ask is a finding too.
func (c *Connector) Validate(ctx context.Context, config map[string]string) Validation {
	ctx, cancel := context.WithTimeout(ctx, PlanTimeout)
	defer cancel()
	if err := c.client.RequireWritable(ctx); err != nil {
		return Validation{Findings: []Finding{{Message: fmt.Sprintf("The %s. Upgrade the workers.", err), Incurable: true}}}
	}
	keys, err := c.askWorker(ctx, config)
	switch {
	case errors.Is(err, connect.ErrUnknownPlugin):
		return Validation{Findings: []Finding{{Key: connectorconfig.ClassKey, Message: c.unknownClass(ctx, config[connectorconfig.ClassKey])}}}
	case err != nil:
		return Validation{Findings: []Finding{findingIn(config, err)}}
	}
	validation := Validation{Findings: findings(config, keys), Passwords: passwordsAmong(keys)}
	// Without the pinned version, the worker lists only its own keys.
	if !slices.ContainsFunc(validation.Findings, func(f Finding) bool { return f.Key == connectorconfig.ClassKey }) {
		validation.Declared = c.declaredKeys(ctx, config, keys)
		validation.Typos = connectorconfig.Misspelt(config, validation.Declared)
	}
	return validation
}

// findingIn reads a validation that failed as a whole, as some faults in a config make it do.
func findingIn(config map[string]string, err error) Finding {
	if failure, _ := errors.AsType[*connect.Error](err); isRefusal(err) {
		if missingKey.MatchString(failure.Message) { // a sink without topics, before Kafka 3.7
			return Finding{Message: failure.Message, Incurable: true}
		}
		for _, key := range connectorconfig.Keys(config) {
			setting, overrides := connectorconfig.OverriddenSetting(key)
			complaint := fmt.Sprintf("Invalid value %s for configuration %s:", config[key], setting)
			if _, reason, found := strings.Cut(failure.Message, complaint); found && overrides && !connectorconfig.HasPlaceholder(config[key]) {
				return Finding{Key: key, Message: complaint + reason, Incurable: wrongValue.MatchString(reason)}
			}
		}
	}
	return Finding{Message: fmt.Sprintf("The worker gave no verdict: %s", err), Undecided: true}
}

// declaredKeys adds what a validation leaves out: the keys of Kafka's clients, and on older workers those of converters.
func (c *Connector) declaredKeys(ctx context.Context, config map[string]string, validated []connect.ValidatedKey) []string {
	names := connectorconfig.UsualOverrides()
	for _, key := range validated {
		// A worker echoes every override, but gives a definition only for those that its client knows.
		if _, overrides := connectorconfig.OverriddenSetting(key.Value.Name); !overrides || key.Definition.Name != "" {
			names = append(names, cmp.Or(key.Definition.Name, key.Value.Name))
		}
	}
	for prefix, class := range connectorconfig.PluginClasses(config) {
		if strings.HasSuffix(prefix, ".converter.") {
			definitions, _ := c.cluster.keysOf(ctx, class, connectorconfig.PinnedVersion(config, prefix)) // without them, only fewer typos are found
			for _, definition := range definitions {
				names = append(names, prefix+definition.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func findings(config map[string]string, keys []connect.ValidatedKey) []Finding {
	var found []Finding
	for _, key := range keys {
		name, messages := key.Value.Name, key.Value.Errors
		if len(messages) == 0 {
			continue
		}
		value, given := config[name]
		incurable := slices.IndexFunc(messages, func(message string) bool {
			return (!given || value == "") && missingKey.MatchString(message) ||
				given && !connectorconfig.HasPlaceholder(value) && wrongValue.MatchString(message)
		})
		// Later messages about a key only follow from the first.
		finding := Finding{Key: name, Message: messages[max(incurable, 0)], Incurable: incurable >= 0}
		// A message that names several keys is given for each of them.
		if !strings.Contains(finding.Message, name) || !slices.ContainsFunc(found, func(f Finding) bool { return f.Message == finding.Message }) {
			found = append(found, finding)
		}
	}
	return found
}
