package connectorconfig

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// reference is a placeholder inside a longer pattern.
	reference = `\$\{[^{}]*\}`
	// generatedLength is the least length of a key or token that a service has issued.
	generatedLength = 16
	// hookTokenLength is the least for a part of a webhook's path, where ordinary words are few.
	hookTokenLength = 6
)

var (
	// The first group of each is a credential.
	credentialPatterns = []*regexp.Regexp{
		regexp.MustCompile(`://(?:` + reference + `|[^\s/:@{])*:((?:` + reference + `|[^\s/])+)@`),
		regexp.MustCompile(`(?i)jdbc:oracle:\w+:[^\s/:@]+/(\S+)@`),
		regexp.MustCompile(`(?i)\b(?:Bearer|Authorization:\s*Basic) +((?:` + reference + `|[\w.~+/=-]{8,})+)`),
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----(.*?)(?:-----END|$)`),
		regexp.MustCompile(`(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)`), // a JSON web token
	}
	// portAndParameter is what looks like a password in host:1433;user=me@corp.
	portAndParameter = regexp.MustCompile(`^\d+[;?]\w+=`)
	assignment       = regexp.MustCompile(`([\w.-]+)(?:\\?["']\s*:\s*|\s*=\s*|%3[Dd])`)
	assignedValue    = regexp.MustCompile(`^(?:\\"((?s:.*?))\\"|"((?:[^"\\]|\\.)*)"|'([^']*)'|\{([^{}]*)\}|((?:` + reference + `|[^\s&;,"'])+))`)

	// header captures a name and its value, without a scheme such as Basic.
	header = regexp.MustCompile(`([A-Za-z][\w-]*)["']?[ \t]*[:=][ \t]*["']?(?:[A-Za-z][\w-]* +)?((?:` + reference + `|[^\s,;|"'{}])+)(?:["',;|}\r\n]|\s*$)`)
	// headerName tells a header from other words before a colon.
	headerName = regexp.MustCompile(`^(?:[xX]-|[A-Z][[:alnum:]]*-[A-Z]|(?i:authorization|cookie|api-?key)$)`)
	// signingName ends the name of a header or a URL's parameter that proves who calls.
	signingName = regexp.MustCompile(`(?i)(?:^|[_-])(?:auth|authentication|signature|sig|session|jwt)$`)

	// address captures a URL's user, host, path and query.
	address      = regexp.MustCompile(`(\w+)://(?:([^\s/:@"']+)@)?([^\s/?"']*)([^\s?#"']*)([^\s#"']*)`)
	pathSegment  = regexp.MustCompile(`(?:` + reference + `|[^/:])+`)
	parameter    = regexp.MustCompile(`[?&;]([\w.-]+)=((?:` + reference + `|[^&;])+)`)
	nestedOption = regexp.MustCompile(`([\w.-]+):((?:` + reference + `|[^,])+)|` + reference)

	tokenAlphabet = regexp.MustCompile(`^[\w+/=%~-]+$`)
	filePath      = regexp.MustCompile(`(?i)^(?:(?:file:|[a-z]:)?[\w.~/\\ -]+\.(?:pem|key|der|p8|pk8|p12|pfx|ppk|jks|json|keytab)|` +
		`/(?:etc|var|opt|run|mnt|usr|home|secrets?|vault)/[\w./-]+)$`)
)

type span struct{ start, end int }

func (s span) in(text string) string { return text[s.start:s.end] }

// groups returns where each group of each match of pattern lies, in a part of text.
func groups(pattern *regexp.Regexp, text string, within span) (matches [][]span) {
	for _, indexes := range pattern.FindAllStringSubmatchIndex(within.in(text), -1) {
		var match []span
		for pair := range slices.Chunk(indexes, 2) {
			match = append(match, span{within.start + max(pair[0], 0), within.start + max(pair[1], 0)})
		}
		matches = append(matches, match)
	}
	return matches
}

func whole(text string) span { return span{0, len(text)} }

// findCredentials locates key material, values assigned to secret keys, and the secrets in URLs and HTTP headers.
func findCredentials(text string) []span {
	if !strings.ContainsAny(text, "=: ") && !strings.HasPrefix(text, "eyJ") {
		return nil
	}
	var spans []span
	for _, pattern := range credentialPatterns {
		for _, match := range groups(pattern, text, whole(text)) {
			if !portAndParameter.MatchString(match[1].in(text)) {
				spans = append(spans, match[1])
			}
		}
	}
	return slices.Concat(spans, findAssigned(text), findInHeaders(text, headerName.MatchString), findInURLs(text, false))
}

func findAssigned(text string) (spans []span) {
	covered := 0 // reading each value only once keeps this linear
	for _, match := range groups(assignment, text, whole(text)) {
		start := match[0].end
		if key := match[1].in(text); start < covered || (key != "sig" && !IsSecretKey(key)) { // sig signs an Azure SAS URL
			continue
		}
		value := assignedValue.FindStringSubmatchIndex(text[start:])
		for group := 2; group < len(value); group += 2 {
			if value[group] >= 0 {
				spans = append(spans, span{start + value[group], start + value[group+1]})
				covered = start + value[group+1]
			}
		}
	}
	return spans
}

// findInHeaders knows a credential by its header's name, or by its own shape: vendors name headers as they please.
func findInHeaders(text string, isHeader func(name string) bool) (spans []span) {
	for _, match := range groups(header, text, whole(text)) {
		if name := match[1].in(text); isHeader(name) && isCredential(name, match[2].in(text)) {
			spans = append(spans, match[2])
		}
	}
	return spans
}

// isCredential judges a header or a URL's parameter.
func isCredential(name, value string) bool {
	return IsSecretKey(name) || signingName.MatchString(name) || (isGenerated(value) && !isDescribing(strings.ToLower(name)))
}

func findInURLs(text string, knownWebhook bool) (spans []span) {
	if !strings.Contains(text, "://") {
		return nil
	}
	for _, match := range groups(address, text, whole(text)) {
		scheme, user, path, query := match[1], match[2], match[4], match[5]
		if strings.HasPrefix(scheme.in(text), "http") {
			if isGenerated(user.in(text)) {
				spans = append(spans, user)
			}
			spans = append(spans, findInPath(text, path, knownWebhook || strings.Contains(match[0].in(text), "hook"))...)
		}
		spans = append(spans, findInQuery(text, query)...)
	}
	return spans
}

func findInPath(text string, path span, isWebhook bool) (spans []span) {
	for _, match := range groups(pathSegment, text, path) {
		segment := match[0].in(text)
		// Elsewhere, a UUID or a digest in a path only names something.
		mixedCase := segment != strings.ToLower(segment) && segment != strings.ToUpper(segment)
		if (isGenerated(segment) && (mixedCase || isWebhook)) || (isWebhook && len(segment) >= hookTokenLength && isScrambled(segment)) {
			spans = append(spans, match[0])
		}
	}
	return spans
}

func findInQuery(text string, query span) (spans []span) {
	for _, match := range groups(parameter, text, query) {
		if isCredential(match[1].in(text), match[2].in(text)) {
			spans = append(spans, match[2])
		}
		for _, option := range groups(nestedOption, text, match[2]) {
			if IsSecretKey(option[1].in(text)) {
				spans = append(spans, option[2])
			}
		}
	}
	return spans
}

// isGenerated reports whether a value looks drawn at random, not made of words.
func isGenerated(value string) bool {
	return len(value) >= generatedLength && strings.ContainsFunc(value, unicode.IsDigit) && isScrambled(value)
}

// isScrambled counts the places where a digit meets a letter, or a capital follows a small letter. Names have few.
func isScrambled(value string) bool {
	const minChanges, maxLettersPerChange = 3, 6
	changes, previous := 0, '-'
	for _, c := range value {
		if (unicode.IsDigit(previous) && unicode.IsLetter(c)) || (unicode.IsLetter(previous) && unicode.IsDigit(c)) || (unicode.IsLower(previous) && unicode.IsUpper(c)) {
			changes++
		}
		previous = c
	}
	return changes >= minChanges && changes*maxLettersPerChange >= len(value) && tokenAlphabet.MatchString(value)
}
