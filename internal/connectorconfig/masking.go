package connectorconfig

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// bundleKey is added by workers that move secrets to a store of their own. It must be sent back.
const bundleKey = "secret.bundle.id"

// minMaskLength keeps real values such as "*" from being taken for a mask.
const minMaskLength = 4

// IsMasked reports whether a worker has hidden the value, which then says nothing.
func IsMasked(value string) bool {
	return utf8.RuneCountInString(value) >= minMaskLength && strings.Trim(value, "*•") == ""
}

// isStoredSecret reports whether the value is what such a worker puts in a secret's place.
func isStoredSecret(value string) bool {
	return strings.HasPrefix(value, "${secret:") && strings.HasSuffix(value, "}")
}

// MayHide reports whether the value looks like the worker's stand-in for another.
func MayHide(value string) bool { return IsMasked(value) || isStoredSecret(value) }

// Masking is what the read-back of a write has shown about the cluster. It is nil until then.
type Masking struct {
	Keys []string `json:"keys,omitempty"`
}

// LearnMasking compares a config that was sent with its read-back. No other
// difference teaches anything, since a follower may still show an older config.
func LearnMasking(sent, stored map[string]string) *Masking {
	return &Masking{Keys: slices.DeleteFunc(Keys(sent), func(key string) bool { return stored[key] == sent[key] || !MayHide(stored[key]) })}
}

// Hides reports whether a live value is a stand-in. In other keys, someone has really stored it.
func (m *Masking) Hides(key, value string) bool {
	if m == nil {
		return IsMasked(value)
	}
	return MayHide(value) && slices.Contains(m.Keys, key)
}
