package connectorconfig

import (
	"fmt"
	"slices"
	"strings"
)

func (c Change) secretKeys() []string {
	keys := slices.Concat(Keys(c.Prior.Sensitive), Keys(c.Prior.WriteOnly), Keys(c.Next.Sensitive), Keys(c.Next.WriteOnly))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// ChangedSecrets returns the sensitive and write-only keys that the change is meant to alter. Only the
// write-only ones are compared with the cluster, so that the answer for a saved plan stays the same.
func (c Change) ChangedSecrets(write Write) []string {
	redeclared := c.redeclared()
	return slices.DeleteFunc(c.secretKeys(), func(key string) bool {
		switch {
		case has(c.Next.WriteOnly, key):
			return !slices.Contains(write.Changed, key) && (!c.Versioned || !redeclared[key])
		case c.Next.Declares(key):
			return !redeclared[key] && (!c.Prior.Ignores(key) || c.Next.Ignores(key))
		}
		return c.Next.Ignores(key)
	})
}

// CheckSecrets refuses a write that alters a sensitive or write-only key besides the planned ones.
func (c Change) CheckSecrets(write Write, planned []string) error {
	unplanned := slices.DeleteFunc(c.secretKeys(), func(key string) bool {
		return !slices.Contains(write.Changed, key) || slices.Contains(planned, key)
	})
	if len(unplanned) == 0 {
		return nil
	}
	return fmt.Errorf("the update would change %s, which the plan did not list in changed_secret_keys, so nothing was written. "+
		"Plan again, with a refresh", strings.Join(unplanned, ", "))
}

// CheckComparable refuses write-only values whose rotation would go unnoticed.
func (c Change) CheckComparable(live map[string]string) error {
	hidden := slices.DeleteFunc(Keys(c.Next.WriteOnly), func(key string) bool {
		return c.Versioned || !c.Prior.Masking.Hides(key, live[key]) || live[key] == c.Next.WriteOnly[key]
	})
	if len(hidden) == 0 {
		return nil
	}
	return fmt.Errorf("the worker masks %s, so a new value in config_wo would never be sent. "+
		"Set config_wo_version, and raise it with each new value", strings.Join(hidden, ", "))
}

// Unclaimed returns the live keys whose values a replacement would lose, and nobody has given up.
func (c Change) Unclaimed(live map[string]string) []string {
	return slices.DeleteFunc(Keys(live), func(key string) bool {
		return isInternal(key) || key == bundleKey || c.Next.Declares(key) || (c.Prior.Declares(key) && !c.Next.Ignores(key))
	})
}

// LostSecrets returns those of Unclaimed that are secret.
func (c Change) LostSecrets(live map[string]string, passwords PasswordKeys) []string {
	return slices.DeleteFunc(c.Unclaimed(live), func(key string) bool {
		return !slices.Contains(c.Held, key) && !c.Prior.IsSecret(key) && !MayHide(live[key]) && !passwords.IsSecret(key, live[key])
	})
}

// Reverse returns the change that takes back a write. It fails if only the worker knew a value.
func (c Change) Reverse(write Write) (Change, error) {
	old, declared := map[string]string{}, c.Prior.Merged()
	var unknown []string
	for _, key := range Keys(write.Before) {
		switch value := write.Before[key]; {
		case isInternal(key):
		case !IsMasked(value) && !c.Prior.Masking.Hides(key, value), value == write.Config[key]:
			old[key] = value
		// Stars in state may have been read by another provider, unless a write has shown that this key is not masked.
		case has(declared, key) && !has(c.Prior.WriteOnly, key) && (!IsMasked(declared[key]) || !c.Prior.Masking.Hides(key, value)):
			old[key] = declared[key]
		default:
			unknown = append(unknown, key)
		}
	}
	if len(unknown) > 0 {
		return Change{}, fmt.Errorf("the worker masks the old value of %s, and state does not have it", strings.Join(unknown, ", "))
	}
	return Change{
		Prior: Declaration{Name: c.Next.Name, Plain: write.Config, Masking: c.Prior.Masking},
		Next:  Declaration{Name: c.Next.Name, Plain: old},
	}, nil
}
