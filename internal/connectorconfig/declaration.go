// Package connectorconfig holds the pure logic for connector configs: merging,
// comparing, finding and redacting secrets, and parsing files.
package connectorconfig

import (
	"maps"
	"slices"
	"strings"
)

// Keys that mean something to Connect itself.
const (
	NameKey  = "name"
	ClassKey = "connector.class"
)

// internalPrefix starts the keys that some workers add for their own use.
const internalPrefix = "__internal."

// Declaration is what a user says about a connector's config.
type Declaration struct {
	Name      string
	Plain     map[string]string
	Sensitive map[string]string
	// WriteOnly has only its keys when the declaration comes from state.
	WriteOnly map[string]string
	// Ignored lists keys, or prefixes that end in "*", that someone else owns.
	Ignored []string
	// Masking is set only when the declaration comes from state.
	Masking *Masking
}

// Merged is the config to send: write-only values win over sensitive ones, and those over plain ones.
func (d Declaration) Merged() map[string]string {
	merged := map[string]string{}
	for _, layer := range []map[string]string{d.Plain, d.Sensitive, d.WriteOnly, {NameKey: d.Name}} {
		maps.Copy(merged, layer)
	}
	return merged
}

// Declares reports whether any of the maps has the key.
func (d Declaration) Declares(key string) bool {
	return key == NameKey || has(d.Plain, key) || has(d.Sensitive, key) || has(d.WriteOnly, key)
}

// Ignores reports whether someone else owns the key.
func (d Declaration) Ignores(key string) bool { return key == bundleKey || MatchesAny(d.Ignored, key) }

// IsSecret reports whether the key is declared in one of the maps for secrets.
func (d Declaration) IsSecret(key string) bool { return has(d.Sensitive, key) || has(d.WriteOnly, key) }

// HasSecrets reports whether any key is declared as a secret, or named like one.
func (d Declaration) HasSecrets() bool {
	return len(d.Sensitive)+len(d.WriteOnly) > 0 || slices.ContainsFunc(Keys(d.Plain), IsSecretKey)
}

// MatchesAny takes keys, and prefixes that end in "*".
func MatchesAny(patterns []string, key string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return key == pattern || (isPrefix && strings.HasPrefix(key, prefix))
	})
}

// Undeclared returns the sorted keys of live that are neither declared nor ignored.
func (d Declaration) Undeclared(live map[string]string) []string {
	return slices.DeleteFunc(Keys(live), func(key string) bool {
		return d.Declares(key) || d.Ignores(key) || isInternal(key)
	})
}

// Equivalent reports whether two maps say the same, given that the name inside is optional.
func Equivalent(a, b map[string]string) bool {
	a, b = maps.Clone(a), maps.Clone(b)
	delete(a, NameKey)
	delete(b, NameKey)
	return maps.Equal(a, b)
}

// Matches reports whether a stored config could be the result of sending sent.
// Workers may mask values and add keys of their own.
func (d Declaration) Matches(sent, stored map[string]string) bool {
	for key, value := range sent {
		if got, ok := stored[key]; !d.Ignores(key) && (!ok || (got != value && !MayHide(got))) {
			return false
		}
	}
	return !slices.ContainsFunc(d.Undeclared(stored), func(key string) bool { return !has(sent, key) })
}

func isInternal(key string) bool { return strings.HasPrefix(key, internalPrefix) }

func has(m map[string]string, key string) bool {
	_, ok := m[key]
	return ok
}

// Keys returns the keys of a config, sorted.
func Keys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
