package connectorconfig

import (
	"regexp"
	"slices"
	"strings"
)

// describingWords end the name of something about a secret.
const describingWords = `url|uri|endpoint|class|provider|source|type|mode|path|file|location|dir|name|alias|id|arn|region|header|` +
	`ms|seconds|enabled?|disabled?|fields?|method|algorithm|iterations|properties|format|prefix|version|length|timeout|interval`

var (
	keySeparators = strings.NewReplacer(".", "", "_", "", "-", "")
	// Every plan tests every key for these endings, which a regular expression would do several times more slowly.
	secretWords = strings.Fields("password passwd passphrase pwd secret token credential jaasconfig userinfo authorization cookie connectionstring confluentlicense")
	// keyKinds make a key a secret one, where a record's key is not.
	keyKinds = strings.Fields(`private api app application access account shared signing encryption secret keystore client ssl tls sas auth authentication
		license master hmac service sse customer function subscription integration admin write ingest ingestion`)
	// secretForms may follow the word for a secret.
	secretForms = strings.Fields("json value base64 pem data string content")

	// secretSegment matches keys such as db.password.primary, unless describing matches too.
	secretSegment = regexp.MustCompile(`(^|[._-])(password|secret)[._-]`)
	describing    = regexp.MustCompile(`^(transforms|predicates)\.|(` + describingWords + `)$`)
	// A secret's name may go on to say which of several it is: that of a host, or the primary one.
	topLevelDomains = strings.Fields("com net org io cloud dev cn de uk us eu internal local")
	ranks           = strings.Fields("primary secondary default old new previous current")

	// someKey matches a name that may be a service's key, unless dataKey matches too. Only its value tells.
	someKey = regexp.MustCompile(`(key|auth|signature|sig|sas|jwt|pat|pass|pw|code)$`)
	dataKey = regexp.MustCompile(`(public|pub|kms|host|partition|record|message|row|sort|hash|object|document|cache|idempotency)key$`)
)

// IsSecretKey reports whether a key's name says that its value is a secret.
func IsSecretKey(key string) bool {
	key = strings.ToLower(key)
	return endsInSecret(key) || strings.HasSuffix(key, ".pass") || (secretSegment.MatchString(key) && !isDescribing(key)) || isQualifiedSecret(key)
}

// endsInSecret reports whether a key in lower case ends in a word for a secret, perhaps with its form or a number.
func endsInSecret(key string) bool {
	key = keySeparators.Replace(key)
	return endsInSecretWord(strings.TrimRight(key, "0123456789")) || slices.ContainsFunc(secretForms, func(form string) bool {
		rest, found := strings.CutSuffix(key, form)
		return found && endsInSecretWord(rest)
	})
}

func endsInSecretWord(text string) bool {
	text, endings := strings.TrimSuffix(text, "s"), secretWords
	if kind, isKey := strings.CutSuffix(text, "key"); isKey {
		text, endings = kind, keyKinds
	}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// isDescribing lets a word be joined to the secret's, as in secret.filepath, but takes the "id" of "grid" for no word.
func isDescribing(key string) bool {
	match := describing.FindStringSubmatchIndex(key)
	const shortWord = 3
	return match != nil && (match[0] == 0 || match[1]-match[0] > shortWord || strings.ContainsRune("._-", rune(key[match[0]-1])) || endsInSecret(key[:match[0]]))
}

// isQualifiedSecret recognises keys such as fs.azure.account.key.NAME.dfs.core.windows.net.
func isQualifiedSecret(key string) bool {
	last := key[strings.LastIndex(key, ".")+1:]
	if slices.Contains(ranks, last) {
		return endsInSecret(strings.TrimSuffix(key, last))
	}
	if !slices.Contains(topLevelDomains, last) || len(key) > maxKeyLength {
		return false
	}
	// A host has a label before its domain.
	words := strings.Split(key, ".")
	for end := 1; end < len(words)-1; end++ {
		if words[end-1] == "sas" || endsInSecret(strings.Join(words[:end], "")) {
			return true
		}
	}
	return false
}

// mayBeSecretKey reports whether a generated value under that name would be a secret.
func mayBeSecretKey(key string) bool {
	key = strings.ToLower(key)
	folded := keySeparators.Replace(key)
	return (someKey.MatchString(folded) && !dataKey.MatchString(folded)) || (isHeaderKey(key) && !isDescribing(key))
}

func isHeaderKey(key string) bool { return strings.Contains(strings.ToLower(key), "header") }
