package connectorconfig

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

const (
	// minWordLength is the length below which one edit makes another word, not a slip.
	minWordLength = 4
	// maxKeyLength bounds the work on one key, which grows with its square.
	maxKeyLength = 256
)

var (
	// aliased captures the prefix of a transform's or a predicate's key, and the alias in it.
	aliased = regexp.MustCompile(`^(?:transforms|predicates)\.([^.]+)\.`)
	// driverProperty is handed to a JDBC driver, whose sslMode is not the connector's ssl.mode.
	driverProperty = regexp.MustCompile(`^(?:database|driver)\.[a-z]+[A-Z][[:alnum:]]*$`)
)

// Typo is a key that no plugin declares, and the declared one that it nearly is.
type Typo struct{ Key, Meant string }

// Misspelt returns, sorted, the keys of config that miss a known key by letter
// case, separators and at most one edit. Other unknown keys pass, since plugins
// read many that they do not declare. Two edits would confuse min with max.
func Misspelt(config map[string]string, known []string) []Typo {
	declared := make(map[string]bool, len(known))
	for _, key := range known {
		declared[key] = true
	}
	unknown := slices.DeleteFunc(Keys(config), func(key string) bool { return declared[key] || isReadUndeclared(key) })
	if len(unknown) == 0 {
		return nil
	}

	index := newSpellingIndex(known)
	var typos []Typo
	for _, key := range unknown {
		candidates := slices.DeleteFunc(index.near(key), func(meant string) bool { return isSibling(config, key, meant) })
		if len(candidates) > 0 {
			typos = append(typos, Typo{Key: key, Meant: closest(key, candidates)})
		}
	}
	return typos
}

// isReadUndeclared reports whether plugins read the key, whatever it resembles.
// A sink that has topic in place of topics fails the worker's own validation.
func isReadUndeclared(key string) bool {
	return key == "topic" || key == "topics" || driverProperty.MatchString(key)
}

// isSibling reports whether key differs from a known key as keys do on purpose.
func isSibling(config map[string]string, key, known string) bool {
	a, b := fold(key), fold(known)
	switch {
	case isUnderOtherAlias(config, key, known):
		return true
	case a == b:
		return false
	}
	numbered := withoutDigits(a) == withoutDigits(b)
	nested := strings.HasPrefix(key, known+".") || strings.HasSuffix(key, "."+known)
	pluralOfSetKey := has(config, known) && (key == known+"s" || known == key+"s")
	otherProtocol := strings.ReplaceAll(key, "sasl.", "ssl.") == strings.ReplaceAll(known, "sasl.", "ssl.")
	return len(b) < minWordLength || numbered || nested || pluralOfSetKey || otherProtocol
}

// isUnderOtherAlias recognises the keys of a transform or predicate that is
// switched off by being left out of the list. A misspelt alias has no type.
func isUnderOtherAlias(config map[string]string, key, known string) bool {
	own, other := aliased.FindStringSubmatch(key), aliased.FindStringSubmatch(known)
	if own == nil || other == nil || own[1] == other[1] {
		return false
	}
	return has(config, own[0]+"type") || len(other[1]) < minWordLength
}

func closest(key string, candidates []string) string {
	distance := edlib.OSADamerauLevenshteinDistance
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(distance(fold(key), fold(a))-distance(fold(key), fold(b)), distance(key, a)-distance(key, b), cmp.Compare(a, b))
	})
}

// spellingIndex files each key under its variants. Keys that are one edit apart
// share a variant, which spares comparing every key with every other.
type spellingIndex map[string][]string

func newSpellingIndex(keys []string) spellingIndex {
	index := spellingIndex{}
	for _, key := range keys {
		for _, variant := range variants(key) {
			index[variant] = append(index[variant], key)
		}
	}
	return index
}

// near returns the keys that are at most one edit from key, once both are folded.
func (index spellingIndex) near(key string) []string {
	var keys []string
	for _, variant := range variants(key) {
		keys = append(keys, index[variant]...)
	}
	slices.Sort(keys)
	folded := fold(key)
	return slices.DeleteFunc(slices.Compact(keys), func(other string) bool {
		return edlib.OSADamerauLevenshteinDistance(folded, fold(other)) > 1
	})
}

// variants returns the folded key, whole and without each of its characters in turn.
func variants(key string) []string {
	folded := fold(key)
	if folded == "" || len(folded) > maxKeyLength {
		return nil
	}
	all := append(make([]string, 0, len(folded)+1), folded)
	for i, c := range folded {
		all = append(all, folded[:i]+folded[i+utf8.RuneLen(c):])
	}
	return all
}

// fold drops letter case, separators and white space.
func fold(key string) string {
	return strings.Map(func(c rune) rune {
		if c == '.' || c == '_' || c == '-' || unicode.IsSpace(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, key)
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}
