package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// pluginKeys are the keys that one version of a class declares. They are nil until they are known.
type pluginKeys struct {
	sync.Mutex
	definitions []connect.KeyDefinition
}

// PasswordKeys returns the keys of config that its plugins type as PASSWORD. It asks once per class and version.
func (c *Cluster) PasswordKeys(ctx context.Context, config map[string]string) (connectorconfig.PasswordKeys, error) {
	keys := connectorconfig.PasswordKeys{}
	for prefix, class := range connectorconfig.PluginClasses(config) {
		definitions, err := c.keysOf(ctx, class, connectorconfig.PinnedVersion(config, prefix))
		if err != nil {
			return keys, fmt.Errorf("asking which keys of %s are passwords: %w", class, err)
		}
		for _, definition := range definitions {
			keys[prefix+definition.Name] = keys[prefix+definition.Name] || definition.IsPassword()
		}
	}
	return keys, nil
}

func (c *Cluster) keysOf(ctx context.Context, class, version string) ([]connect.KeyDefinition, error) {
	cached, _ := c.pluginKeys.LoadOrStore([2]string{class, version}, &pluginKeys{})
	plugin, _ := cached.(*pluginKeys)
	plugin.Lock()
	defer plugin.Unlock()
	if plugin.definitions == nil && class != "" && !connectorconfig.HasPlaceholder(class) {
		definitions, err := c.client.PluginKeysAt(ctx, class, version)
		if isRefusal(err) && version != "" { // a pinned version that is gone has left its passwords in the config
			definitions, err = c.keysOf(ctx, class, "")
		}
		if err != nil && (!isRefusal(err) || errors.Is(err, connect.ErrForbidden)) { // a class that is missing or broken declares nothing
			return nil, err
		}
		plugin.definitions = append([]connect.KeyDefinition{}, definitions...)
	}
	return plugin.definitions, nil
}

// isRefusal reports whether the cluster answered, and the answer was no.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*connect.Error](err)
	return ok && failure.StatusCode >= http.StatusBadRequest && !errors.Is(err, connect.ErrAccess) && !errors.Is(err, connect.ErrUnreachable)
}

// learnSecrets teaches the redactor what only the worker knows. It reports
// whether a plugin's own messages are then safe to show.
func (c *Connector) learnSecrets(ctx context.Context, config map[string]string) bool {
	ctx, cancel := context.WithTimeout(ctx, PlanTimeout)
	defer cancel()
	passwords, err := c.cluster.PasswordKeys(ctx, config)
	c.redactor.AddConfig(config, passwords)
	if err != nil {
		return false
	}
	// A plugin keeps its passwords to itself, but prints other values freely.
	unknown := map[string]bool{}
	for key, value := range config {
		if connectorconfig.HasPlaceholder(value) && !passwords[key] && !connectorconfig.IsSecretKey(key) {
			unknown[key] = true
		}
	}
	if len(unknown) == 0 {
		return true
	}
	// Validation shows what placeholders resolve to, in the keys that the plugin declares.
	keys, _ := c.askWorker(ctx, config)
	for _, key := range keys {
		delete(unknown, key.Definition.Name)
	}
	return len(unknown) == 0
}

// askWorker validates a config, and teaches the redactor the secrets in the answer.
func (c *Connector) askWorker(ctx context.Context, config map[string]string) ([]connect.ValidatedKey, error) {
	keys, err := c.client.Validate(ctx, config[connectorconfig.ClassKey], config)
	for _, key := range keys {
		c.redactor.AddResolved(config[key.Value.Name], key.Value.Value)
	}
	c.redactor.AddConfig(config, passwordsAmong(keys))
	return keys, err
}

func passwordsAmong(keys []connect.ValidatedKey) connectorconfig.PasswordKeys {
	passwords := connectorconfig.PasswordKeys{}
	for _, key := range keys {
		passwords[key.Definition.Name] = key.Definition.IsPassword()
	}
	return passwords
}

// learnChange teaches the redactor the secrets on both sides. Only the cluster has the old write-only and held ones.
func (c *Connector) learnChange(change connectorconfig.Change, live map[string]string) {
	c.redactor.AddDeclaration(change.Prior)
	c.redactor.AddDeclaration(change.Next)
	for key, value := range live {
		if change.Prior.IsSecret(key) || slices.Contains(change.Held, key) {
			c.redactor.AddValues(value)
		}
	}
}
