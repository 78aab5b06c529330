package provider_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// storedConnector is what state says about a connector.
type storedConnector struct {
	Name            string
	Config          map[string]*string
	ConfigSensitive map[string]*string `json:"config_sensitive"`
	Ignored         []string           `json:"ignore_config_keys"`
	State           string

	// From private state.
	WriteOnly []string `json:"write_only_keys"`
	Held      []string `json:"held_keys"`
}

func (s *scenario) storedConnector(instance stateInstance) (stored storedConnector) {
	s.t.Helper()
	attributes, err := json.Marshal(instance.Attributes)
	must(s.t, err)
	decodeJSON(s.t, attributes, &stored)
	var private map[string][]byte
	if len(instance.Private) > 0 {
		decodeJSON(s.t, instance.Private, &private)
	}
	if own := private["kafka-connect"]; len(own) > 0 {
		decodeJSON(s.t, own, &stored)
	}
	return stored
}

func (c storedConnector) config() keys {
	config := keys{"name": c.Name}
	for _, layer := range []map[string]*string{c.Config, c.ConfigSensitive} {
		for key, value := range layer {
			if value != nil {
				config[key] = *value
			}
		}
	}
	for _, key := range slices.Concat(c.WriteOnly, c.Held) {
		config[key] = ""
	}
	return config
}

// normalize drops the keys that someone else owns, and the values that state says it does not keep.
func (c storedConnector) normalize(config keys) keys {
	maps.DeleteFunc(config, func(key, _ string) bool {
		return slices.ContainsFunc(c.Ignored, func(pattern string) bool {
			prefix, isPrefix := strings.CutSuffix(pattern, "*")
			return key == pattern || isPrefix && strings.HasPrefix(key, prefix)
		})
	})
	for _, key := range slices.Concat(c.WriteOnly, c.Held) {
		if _, ok := config[key]; ok {
			config[key] = "(not in state)"
		}
	}
	return config
}

// stateEqualsCluster checks that there is no orphan, nothing lost and nothing
// tainted, and that each connector has the config and run state that state records.
func (s *scenario) stateEqualsCluster() {
	s.t.Helper()
	connectors := map[string]storedConnector{}
	for _, instance := range s.instances("") {
		equal(s.t, "status in state", instance.Status, "")
		if name, ok := instance.Attributes["name"].(string); ok {
			equal(s.t, "earlier resource with the same name", connectors[name].Name, "")
			connectors[name] = s.storedConnector(instance)
		}
	}
	eventually(s.t, "connectors on the cluster", s.names, slices.Sorted(maps.Keys(connectors)))

	for name, stored := range connectors {
		label := strings.TrimPrefix(name, s.name(""))
		eventually(s.t, "config of "+label, func() keys { return stored.normalize(s.config(label)) }, stored.normalize(stored.config()))
		if stored.State != "" {
			eventually(s.t, "run state of "+label, func() string { return s.status(label).Connector.State }, strings.ToUpper(stored.State))
		}
	}
}
