package connect

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
)

// Plugin is an installed class. From Kafka 4.1, a class appears once per version.
type Plugin struct {
	Class   string `json:"class"`
	Type    string `json:"type"`
	Version string `json:"version"`
}

// KeyDefinition is a config key that a plugin declares.
type KeyDefinition struct {
	Name          string  `json:"name"`
	Type          string  `json:"type"`
	Required      bool    `json:"required"`
	Default       *string `json:"default_value"`
	Documentation string  `json:"documentation"`
}

// IsPassword reports whether the plugin calls the key a secret.
func (d KeyDefinition) IsPassword() bool { return d.Type == "PASSWORD" }

// ValidatedKey is the worker's verdict on one key. Value and Errors hold resolved secrets.
type ValidatedKey struct {
	Definition KeyDefinition `json:"definition"`
	Value      struct {
		Name   string   `json:"name"`
		Value  string   `json:"value"`
		Errors []string `json:"errors"`
	} `json:"value"`
}

// Plugins lists connectors, converters, transforms and predicates, sorted by class.
func (c *Client) Plugins(ctx context.Context) ([]Plugin, error) {
	var plugins []Plugin
	err := c.do(ctx, request{method: http.MethodGet, path: "/connector-plugins", query: url.Values{"connectorsOnly": {"false"}}, reply: &plugins})
	slices.SortFunc(plugins, func(a, b Plugin) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Version, b.Version))
	})
	return plugins, err
}

// PluginKeys returns the keys that the newest version of a class declares, sorted by name.
func (c *Client) PluginKeys(ctx context.Context, class string) ([]KeyDefinition, error) {
	return c.PluginKeysAt(ctx, class, "")
}

// PluginKeysAt does so for a version or a range of versions. Workers before Kafka 4.1 have only one, and ignore it.
func (c *Client) PluginKeysAt(ctx context.Context, class, version string) ([]KeyDefinition, error) {
	var keys []KeyDefinition
	r := request{method: http.MethodGet, path: path("connector-plugins", class, "config"), reply: &keys}
	if version != "" {
		r.query = url.Values{"version": {version}}
	}
	err := c.do(ctx, r)
	if errors.Is(err, errNoRoute) {
		err = cmp.Or(c.Require(ctx, featurePluginKeys), err)
	}
	slices.SortFunc(keys, func(a, b KeyDefinition) int { return cmp.Compare(a.Name, b.Name) })
	return keys, err
}

// Validate asks the worker what it thinks of a config, and stores nothing.
func (c *Client) Validate(ctx context.Context, class string, config map[string]string) ([]ValidatedKey, error) {
	var reply struct {
		Configs []ValidatedKey `json:"configs"`
	}
	err := c.do(ctx, request{method: http.MethodPut, path: path("connector-plugins", class, "config", "validate"), body: config, reply: &reply, dispensable: true})
	return reply.Configs, err
}
