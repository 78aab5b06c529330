package connectorconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// placeholder is a reference that a config provider resolves on the worker.
var placeholder = regexp.MustCompile(`\$\{[^{}:]+:[^{}]+\}`)

// PasswordKeys are the keys that a connector's plugins type as PASSWORD.
type PasswordKeys map[string]bool

// IsSecret reports whether a config entry holds a secret in the clear. A
// reference to a config provider does not.
func (p PasswordKeys) IsSecret(key, value string) bool {
	credentials := findCredentials(value)
	if isHeaderKey(key) {
		credentials = append(credentials, findInHeaders(value, func(string) bool { return true })...)
	}
	if strings.Contains(strings.ToLower(key), "webhook") {
		credentials = append(credentials, findInURLs(value, true)...)
	}
	if slices.ContainsFunc(credentials, func(s span) bool { return isLiteral(s.in(value)) }) {
		return true
	}
	// What is left of a JAAS line or URL whose passwords are all references is no secret.
	if !isLiteral(value) || (len(credentials) > 0 && HasPlaceholder(value)) {
		return false
	}
	return p[key] || (IsSecretKey(key) && !namesKeyFile(key, value)) || (isGenerated(value) && mayBeSecretKey(key))
}

// namesKeyFile recognises the path of a key or of credentials. A password is never taken for one.
func namesKeyFile(key, value string) bool {
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	return (strings.HasSuffix(key, "key") || strings.HasSuffix(key, "credential")) && filePath.MatchString(value)
}

// SecretKeys returns the sorted keys of config that hold a secret in the clear.
func (p PasswordKeys) SecretKeys(config map[string]string) []string {
	return slices.DeleteFunc(Keys(config), func(key string) bool { return !p.IsSecret(key, config[key]) })
}

// HasPlaceholder reports whether a worker will substitute something into the value.
func HasPlaceholder(value string) bool {
	return strings.Contains(value, "${") && placeholder.MatchString(value)
}

func isLiteral(value string) bool {
	if HasPlaceholder(value) {
		value = placeholder.ReplaceAllString(value, "")
	}
	rest := strings.Trim(value, ": \t\r\n")
	return rest != "" && rest != "true" && rest != "false" && rest != Redacted && rest != "[hidden]"
}

// PluginClasses returns the plugin classes that a config names, by the prefix of their keys.
func PluginClasses(config map[string]string) map[string]string {
	classes := map[string]string{}
	for key, value := range config {
		switch parts := strings.Split(key, "."); {
		case key == ClassKey:
			classes[""] = value
		case key == "key.converter", key == "value.converter", key == "header.converter":
			classes[key+"."] = value
		case len(parts) == 3 && parts[2] == "type" && (parts[0] == "transforms" || parts[0] == "predicates"):
			classes[strings.TrimSuffix(key, "type")] = value
		}
	}
	return classes
}

// PinnedVersion returns the version, or range of versions, that a config asks of
// the plugin whose keys have that prefix. It is empty if the config does not say.
func PinnedVersion(config map[string]string, prefix string) string {
	version := config[cmp.Or(prefix, "connector.")+"plugin.version"]
	if HasPlaceholder(version) {
		return ""
	}
	return strings.TrimSpace(version)
}
