package connectorconfig

import (
	"fmt"
	"slices"
	"strings"
)

// Change leads from the declaration in state to the next one.
type Change struct {
	Prior, Next Declaration
	// Held lists secrets found at import, which stay until they are declared or ignored.
	Held []string
	// Versioned means that write-only values count as changed only if Rotated, not when they differ.
	Versioned bool
	Rotated   bool
}

// Write is the config to store for a change.
type Write struct {
	Config map[string]string
	// Changed lists the keys that differ from the live config. With none, there is nothing to send.
	Changed []string
	// Before is the live config.
	Before map[string]string
}

// Renames reports whether the next declaration is for another connector, which takes over from the prior one.
func (c Change) Renames() bool { return c.Prior.Name != "" && c.Prior.Name != c.Next.Name }

// Against works out the write that takes the live config to the next declaration.
// It fails if the write would have to send back a value that the worker masks.
func (c Change) Against(live map[string]string) (Write, error) {
	write := Write{Config: c.Next.Merged(), Before: live}
	redeclared := c.redeclared()
	if c.Renames() {
		write.Changed = []string{NameKey}
	}
	var masked []string
	for key, value := range live {
		switch {
		case isInternal(key), key == NameKey, key == bundleKey && c.Renames():
		case c.Next.Ignores(key) && !redeclared[key], !c.Next.Declares(key) && slices.Contains(c.Held, key):
			if !IsMasked(value) && (!isStoredSecret(value) || !c.Renames()) { // a stored secret goes with its connector
				write.Config[key] = value
			} else if value != write.Config[key] { // its owner may have changed it from the declared value
				masked = append(masked, key)
			}
		case !c.Next.Declares(key), c.differs(key, write.Config[key], value, redeclared[key]):
			write.Changed = append(write.Changed, key)
		}
	}
	for key := range write.Config {
		if has(live, key) || key == NameKey || isInternal(key) {
			continue
		}
		if c.Next.Ignores(key) && !redeclared[key] {
			delete(write.Config, key) // its owner has removed it
		} else {
			write.Changed = append(write.Changed, key)
		}
	}
	slices.Sort(write.Changed)
	if len(write.Changed) > 0 && len(masked) > 0 {
		slices.Sort(masked)
		return write, fmt.Errorf("the worker masks the value of %s, so an update cannot keep it. "+
			"Declare it in config_wo or config_sensitive, and do not ignore it", strings.Join(masked, ", "))
	}
	return write, nil
}

func (c Change) differs(key, declared, live string, redeclared bool) bool {
	if c.Prior.Masking.Hides(key, live) {
		return redeclared
	}
	if c.Versioned && has(c.Next.WriteOnly, key) && !redeclared && !IsMasked(live) {
		return false
	}
	return declared != live
}

// redeclared returns the keys to which the user has given a new value.
func (c Change) redeclared() map[string]bool {
	prior, keys := c.Prior.Merged(), map[string]bool{}
	for key, value := range c.Next.Merged() {
		if has(c.Next.WriteOnly, key) {
			keys[key] = c.Rotated || !has(c.Prior.WriteOnly, key)
		} else {
			keys[key] = !has(prior, key) || has(c.Prior.WriteOnly, key) || prior[key] != value
		}
	}
	return keys
}

// StillHeld returns the held keys that the next declaration leaves unclaimed.
func (c Change) StillHeld() []string {
	return slices.DeleteFunc(slices.Clone(c.Held), func(key string) bool { return c.Next.Declares(key) || c.Next.Ignores(key) })
}
