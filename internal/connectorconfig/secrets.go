package connectorconfig

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// placeholder is a reference that a config provider resolves on the worker.
	placeholder = regexp.MustCompile(`\$\{[^{}:]+:[^{}]+\}`)

	keySeparators = strings.NewReplacer(".", "", "_", "", "-", "")
	// secretEnding matches a key, in lower case and without separators, that ends in a word for a secret.
	secretEnding = regexp.MustCompile(`(password|passwd|passphrase|pwd|secret|token|credential|jaasconfig|userinfo|authorization|connectionstring|` +
		`(private|api|app|access|account|shared|signing|encryption|secret|keystore|client|ssl|sas|auth|license|master|hmac|service|sse|customer)key|confluentlicense)` +
		`s?(json|value|base64|pem|data|string|content|\d+)?$`)
	// secretSegment matches keys such as db.password.primary, unless describing matches too.
	secretSegment = regexp.MustCompile(`(^|[._-])(password|secret)[._-]`)
	describing    = regexp.MustCompile(`^(transforms|predicates)\.|(url|uri|class|provider|source|type|mode|path|file|location|dir|name|id|arn|region|` +
		`ms|seconds|enabled?|disabled?|fields?|method|algorithm|properties|format|prefix|version|length|timeout|interval)$`)

	// The first group of each is a credential.
	credentialPatterns = []*regexp.Regexp{
		regexp.MustCompile(`://(?:\$\{[^{}]*\}|[^\s/:@{])*:((?:\$\{[^{}]*\}|[^\s/])+)@`),
		regexp.MustCompile(`(?i)jdbc:oracle:\w+:[^\s/:@]+/(\S+)@`),
		regexp.MustCompile(`(?i)\b(?:Bearer|Authorization:\s*Basic) +((?:\$\{[^{}]*\}|[\w.~+/=-]{8,})+)`),
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END|$)`),
	}
	// portAndParameter is what looks like a password in host:1433;user=me@corp.
	portAndParameter = regexp.MustCompile(`^\d+[;?]\w+=`)
	assignment       = regexp.MustCompile(`([\w.-]+)(?:\\?["']\s*:\s*|\s*=\s*)`)
	assignedValue    = regexp.MustCompile(`^(?:\\"((?s:.*?))\\"|"((?:[^"\\]|\\.)*)"|'([^']*)'|\{([^{}]*)\}|((?:\$\{[^{}]*\}|[^\s&;,"'])+))`)
)

// PasswordKeys are the keys that a connector's plugins type as PASSWORD.
type PasswordKeys map[string]bool

// IsSecret reports whether a config entry holds a secret in the clear. A
// reference to a config provider does not.
func (p PasswordKeys) IsSecret(key, value string) bool {
	credentials := findCredentials(value)
	if slices.ContainsFunc(credentials, func(s span) bool { return isLiteral(value[s.start:s.end]) }) {
		return true
	}
	// What is left of a JAAS line or URL whose passwords are all references is no secret.
	referenced := len(credentials) > 0 && HasPlaceholder(value)
	return (p[key] || IsSecretKey(key)) && isLiteral(value) && !referenced
}

// SecretKeys returns the sorted keys of config that hold a secret in the clear.
func (p PasswordKeys) SecretKeys(config map[string]string) []string {
	return slices.DeleteFunc(Keys(config), func(key string) bool { return !p.IsSecret(key, config[key]) })
}

// IsSecretKey reports whether a key's name says that its value is a secret.
func IsSecretKey(key string) bool {
	key = strings.ToLower(key)
	return secretEnding.MatchString(keySeparators.Replace(key)) || strings.HasSuffix(key, ".pass") ||
		(secretSegment.MatchString(key) && !describing.MatchString(key))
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

type span struct{ start, end int }

// findCredentials locates passwords in URLs, key material, and values assigned to secret keys.
func findCredentials(text string) []span {
	if !strings.ContainsAny(text, "=: ") {
		return nil
	}
	var spans []span
	for _, pattern := range credentialPatterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if !portAndParameter.MatchString(text[match[2]:match[3]]) {
				spans = append(spans, span{match[2], match[3]})
			}
		}
	}
	covered := 0 // reading each value only once keeps this linear
	for _, match := range assignment.FindAllStringSubmatchIndex(text, -1) {
		if key := text[match[2]:match[3]]; match[1] < covered || (key != "sig" && !IsSecretKey(key)) { // sig signs an Azure SAS URL
			continue
		}
		value := assignedValue.FindStringSubmatchIndex(text[match[1]:])
		for group := 2; group < len(value); group += 2 {
			if value[group] >= 0 {
				spans = append(spans, span{match[1] + value[group], match[1] + value[group+1]})
				covered = match[1] + value[group+1]
			}
		}
	}
	return spans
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
