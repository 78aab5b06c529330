package connectorconfig

// Observed is a live config sorted into what state may hold.
type Observed struct {
	Plain     map[string]string
	Sensitive map[string]string
	// Withheld lists undeclared keys whose values are secret or masked, and so appear in neither map.
	Withheld []string
}

// Observe returns the declaration's maps as the live config has them. A secret
// reaches Plain only if the user put that very value there.
func (d Declaration) Observe(live map[string]string, passwords PasswordKeys) Observed {
	observed := Observed{Plain: map[string]string{}, Sensitive: map[string]string{}}
	for key, prior := range d.Sensitive {
		if value, ok := d.observe(key, prior, live, has(d.WriteOnly, key)); ok {
			observed.Sensitive[key] = value
		}
	}
	for key, prior := range d.Plain {
		value, ok := d.observe(key, prior, live, d.IsSecret(key))
		// Leaving out a changed secret shows the drift without showing the secret.
		if ok && (value == prior || !passwords.IsSecret(key, value)) {
			observed.Plain[key] = value
		}
	}
	for _, key := range d.Undeclared(live) {
		if value := live[key]; IsMasked(value) || passwords.IsSecret(key, value) {
			observed.Withheld = append(observed.Withheld, key)
		} else {
			observed.Plain[key] = value
		}
	}
	return observed
}

func (d Declaration) observe(key, prior string, live map[string]string, shadowed bool) (string, bool) {
	value, ok := live[key]
	if shadowed || key == NameKey || isInternal(key) || d.Ignores(key) || d.Masking.Hides(key, value) {
		return prior, true
	}
	return value, ok && (value == prior || !IsMasked(value)) // stars in state could be written back
}

// BringsNewValues reports whether observing live could put a value into Plain
// that the user did not write, so that it matters which keys are passwords.
func (d Declaration) BringsNewValues(live map[string]string) bool {
	for key, value := range d.Observe(live, nil).Plain {
		if prior, ok := d.Plain[key]; !ok || prior != value {
			return true
		}
	}
	return false
}
