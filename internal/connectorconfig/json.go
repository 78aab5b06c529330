package connectorconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// member is a value in a JSON object, and where it starts in the file.
type member struct {
	key    string
	value  json.RawMessage
	offset int
}

// DecodeJSON parses a flat config, a {name, config} wrapper or a saved REST reply.
// Numbers and booleans become their text, as in Connect. A null is left out.
func DecodeJSON(text string) (File, error) {
	text, err := prepare(text)
	if err != nil {
		return File{}, err
	}
	var whole json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &whole)); ok {
		// The library's own message quotes the text.
		return File{}, errorAt(text, int(syntax.Offset)-1, "this is not valid JSON; look for a missing or extra comma, quote or brace, or a comment")
	}
	object := member{value: whole, offset: strings.Index(text, string(whole))}
	if !object.isObject() {
		return File{}, errorAt(text, object.offset, "expected a JSON object that describes one connector")
	}

	members := object.members()
	if info, ok := find(members, "info"); ok && info.isObject() {
		members = info.members()
	}
	name, _ := find(members, NameKey)
	if config, ok := find(members, "config"); ok && config.isObject() {
		if _, flat := find(members, ClassKey); !flat {
			if stray := slices.IndexFunc(members, member.isConfigKey); stray >= 0 {
				return File{}, errorAt(text, members[stray].offset, fmt.Sprintf("%q would be ignored here; move it inside config", members[stray].key))
			}
			members = config.members()
		}
	}

	file := File{Config: map[string]string{}}
	for _, m := range members {
		if m.value[0] == '{' || m.value[0] == '[' {
			return File{}, errorAt(text, m.offset, fmt.Sprintf("the value of %q is nested, but Connect takes only strings, numbers and booleans; "+
				"write a list as one comma-separated string", m.key))
		}
		if value, ok := m.text(); ok {
			file.Config[m.key] = value
		} else {
			delete(file.Config, m.key)
		}
	}
	file.Name = file.Config[NameKey]
	if outer, ok := name.text(); ok {
		if (file.Name != "" && file.Name != outer) || name.isObject() || name.value[0] == '[' {
			return File{}, errorAt(text, name.offset, "name must be a string, and equal to the name inside config if there is one")
		}
		file.Name = outer
	}
	return file, nil
}

func (m member) isObject() bool { return len(m.value) > 0 && m.value[0] == '{' }

// isConfigKey tells a setting from what may stand beside config, such as type and tasks.
func (m member) isConfigKey() bool { return m.key == "topics" || strings.Contains(m.key, ".") }

// members lists an object that is known to be valid JSON.
func (m member) members() []member {
	var members []member
	decoder := json.NewDecoder(strings.NewReader(string(m.value)))
	for _, _ = decoder.Token(); decoder.More(); {
		var child member
		key, _ := decoder.Token()
		child.key, _ = key.(string)
		_ = decoder.Decode(&child.value)
		child.offset = m.offset + int(decoder.InputOffset()) - len(child.value)
		members = append(members, child)
	}
	return members
}

func (m member) text() (string, bool) {
	if len(m.value) == 0 || string(m.value) == "null" {
		return "", false
	}
	var text string
	if json.Unmarshal(m.value, &text) != nil {
		return string(m.value), true
	}
	return text, true
}

// find returns the last member with the key, which is the one that counts.
func find(members []member, key string) (found member, ok bool) {
	for _, m := range members {
		if m.key == key {
			found, ok = m, true
		}
	}
	return found, ok
}
