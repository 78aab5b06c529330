package connectorconfig

import (
	"cmp"
	"encoding/json"
	"index/suffixarray"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Redacted stands where a secret stood.
const Redacted = "[redacted]"

const (
	// A secret this long, or half as long and not just letters or just digits, is found even inside a word.
	distinctiveLength = 12
	// A secret shorter than this is found only where a value is expected.
	wordLength = 4
)

var (
	// configDump is the worker's complaint about a missing class, which lists every resolved value.
	configDump = regexp.MustCompile(`(?s)Connector config \{(.*)\} contains no connector type`)
	// echoedValue is how Kafka's ConfigDef reports a bad value.
	echoedValue = regexp.MustCompile(`(?s)Invalid value (.*?) for configuration ([^\s:]+)`)
	// javaEscapes turns Go's URL encoding into Java's.
	javaEscapes = strings.NewReplacer("%2A", "*", "~", "%7E")
	// escapedSeparator is a line break in JSON or a separator in a URL, which ends in a letter or digit but is no word.
	escapedSeparator = regexp.MustCompile(`(?:\\[nrt]|%[[:xdigit:]]{2})$`)
	valuePosition    = regexp.MustCompile(`(?i)(?:["'=]|\bvalue:? |\bpassword:? |[^\d\s]: )$`)
)

// Redactor removes secrets from text, by value and by pattern. Its zero value
// knows the patterns only. It is safe for concurrent use.
type Redactor struct {
	mu     sync.Mutex
	values map[string]bool
	// given holds the values that were marked directly, not found in a config.
	given map[string]bool
	// references are keys whose values the worker resolves, so that any echo of them may be a secret.
	// Their endings count too, since a transform's or a client's key is reported without its prefix.
	references map[string]bool
	// unread are configs yet to be searched. Most operations never print anything.
	unread []unreadConfig
}

type unreadConfig struct {
	config    map[string]string
	passwords PasswordKeys
}

// AddValues marks values as secret.
func (r *Redactor) AddValues(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.given == nil {
		r.given = map[string]bool{}
	}
	for _, value := range values {
		r.given[strings.TrimSpace(value)] = isLiteral(value)
		r.add(value)
	}
}

// AddConfig marks the secrets in a config, which must not change afterwards.
func (r *Redactor) AddConfig(config map[string]string, passwords PasswordKeys) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unread = append(r.unread, unreadConfig{config, passwords})
}

// AddDeclaration marks every value of the secret maps, and the secrets in the plain one.
func (r *Redactor) AddDeclaration(d Declaration) {
	r.AddConfig(d.Plain, nil)
	for _, secrets := range []map[string]string{d.Sensitive, d.WriteOnly} {
		r.AddConfig(secrets, nil)
		for key, value := range secrets {
			if key != NameKey && isLiteral(value) {
				r.AddValues(value)
			}
		}
	}
}

// Include marks all that another redactor knows now.
func (r *Redactor) Include(other *Redactor) {
	other.mu.Lock()
	other.readConfigs()
	values, references := maps.Clone(other.values), maps.Clone(other.references)
	other.mu.Unlock()

	r.mu.Lock()
	defer r.mu.Unlock()
	r.readConfigs()
	maps.Copy(r.values, values)
	maps.Copy(r.references, references)
}

// AddResolved marks what a worker substituted for the placeholders of template to get resolved.
func (r *Redactor) AddResolved(template, resolved string) {
	if resolved == template || !HasPlaceholder(template) || !isLiteral(resolved) {
		return
	}
	literals := placeholder.Split(strings.TrimSpace(template), -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	// A secret may hold the text that follows it, so the split is tried from both ends.
	for _, gap := range []string{"(.*)", "(.*?)"} {
		parts := []string{resolved}
		if pattern, err := regexp.Compile(`(?s)^` + strings.Join(literals, gap) + `$`); err == nil {
			if match := pattern.FindStringSubmatch(resolved); match != nil {
				parts = match[1:]
			}
		}
		r.AddValues(parts...)
	}
}

func (r *Redactor) readConfigs() {
	if r.references == nil {
		r.references = map[string]bool{}
	}
	if r.values == nil {
		r.values = map[string]bool{}
	}
	for _, unread := range r.unread {
		for key, value := range unread.config {
			for ending, more := key, HasPlaceholder(value); more; _, ending, more = strings.Cut(ending, ".") {
				r.references[ending] = true
			}
			if unread.passwords[key] || IsSecretKey(key) {
				if unread.passwords.IsSecret(key, value) {
					r.add(value)
				}
			} else {
				r.addCredentials(value) // the rest of a URL helps to read an error
			}
		}
	}
	r.unread = nil
}

// add marks a value and each part of it that may be printed alone.
func (r *Redactor) add(value string) {
	r.addEncodings(value)
	r.addCredentials(value)
	if _, password, ok := strings.Cut(value, ":"); ok && !strings.ContainsAny(value, " /") {
		r.addEncodings(password) // user:password
	}
	for line := range strings.Lines(value) {
		if len(line) >= distinctiveLength {
			r.addEncodings(line)
		}
	}
}

func (r *Redactor) addCredentials(value string) {
	for _, s := range findCredentials(value) {
		credential := value[s.start:s.end]
		r.addEncodings(credential)
		if decoded, err := url.PathUnescape(credential); err == nil {
			r.addEncodings(decoded)
		}
	}
}

func (r *Redactor) addEncodings(value string) {
	value = strings.TrimSpace(value)
	if !isLiteral(value) || IsMasked(value) {
		return
	}
	if r.values == nil {
		r.values = map[string]bool{}
	}
	query := url.QueryEscape(value)
	forms := []string{
		value, jsonEscape(value, true), jsonEscape(value, false), url.PathEscape(value), query,
		strings.ReplaceAll(query, "+", "%20"), javaEscapes.Replace(query),
	}
	for _, form := range forms {
		r.values[form] = true
	}
}

func jsonEscape(value string, escapeHTML bool) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return b.String()[1 : b.Len()-len("\"\n")]
}

// Redact returns text without the secrets that the redactor knows or can recognise.
func (r *Redactor) Redact(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.readConfigs()

	// All spans are found in the original text, so that one secret inside another leaves nothing behind.
	spans := slices.DeleteFunc(findCredentials(text), func(s span) bool { return !isLiteral(text[s.start:s.end]) })
	for _, match := range configDump.FindAllStringSubmatchIndex(text, -1) {
		spans = append(spans, span{match[2], match[3]})
	}
	echoed := map[string]bool{} // the reason often repeats the value
	for _, match := range echoedValue.FindAllStringSubmatchIndex(text, -1) {
		value, key := text[match[2]:match[3]], text[match[4]:match[5]]
		if isLiteral(value) && (IsSecretKey(key) || r.references[key]) {
			spans = append(spans, span{match[2], match[3]})
			echoed[value] = true
		}
	}
	// With an index, many secrets cost no more passes over the text than one.
	index := suffixarray.New([]byte(text))
	for _, secrets := range []map[string]bool{r.values, echoed} {
		for secret := range secrets {
			spans = append(spans, occurrences(text, index, secret)...)
		}
	}
	return blank(text, spans)
}

// occurrences finds a secret in text. The less distinctive it is, the more its
// surroundings must look like a value's, or "1" would shred every message.
func occurrences(text string, index *suffixarray.Index, secret string) []span {
	onlyLetters := !strings.ContainsFunc(secret, func(c rune) bool { return !unicode.IsLetter(c) })
	onlyDigits := strings.Trim(secret, "0123456789") == ""
	distinctive := len(secret) >= distinctiveLength || (len(secret) >= distinctiveLength/2 && !onlyLetters && !onlyDigits)

	var spans []span
	for _, start := range index.Lookup([]byte(secret), -1) {
		s := span{start, start + len(secret)}
		before := text[max(0, s.start-distinctiveLength):s.start]
		if distinctive || (standsAlone(text, s) && (len(secret) >= wordLength || valuePosition.MatchString(before))) {
			spans = append(spans, s)
		}
	}
	return spans
}

// standsAlone reports whether a span is not part of a longer word, key, class name or address.
func standsAlone(text string, s span) bool {
	// Only ASCII counts: other bytes may be quotation marks, or a script written without spaces.
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] <= unicode.MaxASCII && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	joins := func(i, step int) bool {
		return isWord(i) || (isWord(i+step) && strings.ContainsRune("._-", rune(text[i])))
	}
	startsWord := !joins(s.start-1, -1) || escapedSeparator.MatchString(text[max(0, s.start-len("%3D")):s.start])
	return startsWord && !joins(s.end, 1) && !strings.HasPrefix(text[max(0, s.start-1):], Redacted)
}

func blank(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	end := 0
	for i, s := range spans {
		if i == 0 || s.start > end {
			b.WriteString(text[end:s.start])
			b.WriteString(Redacted)
		}
		end = max(end, s.end)
	}
	return b.String() + text[end:]
}

// Knows reports whether a whole value has been marked as secret, whatever its key.
func (r *Redactor) Knows(value string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.given[strings.TrimSpace(value)]
}
