package connectorconfig

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"
)

const propertiesSpace = " \t\f"

// escape matches a surrogate pair, a Unicode escape or any other escaped character.
var escape = regexp.MustCompile(`\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})|\\u[[:xdigit:]]{4}|\\.`)

// DecodeProperties parses Java properties, leaving ${…} as it is.
func DecodeProperties(text string) (File, error) {
	text, err := prepare(text)
	if err != nil {
		return File{}, err
	}
	entries, err := logicalLines(text)
	if err != nil {
		return File{}, err
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	parsed, err := loader.LoadBytes([]byte(entries))
	if err != nil {
		return File{}, errors.New("the text is not in Java's properties format") // the library's own message may quote it
	}
	config := parsed.Map()
	return File{Name: config[NameKey], Config: config}, nil
}

// logicalLines puts each entry on one line, in the subset of the format that
// the library reads as Java does. It differs on continued keys, surrogate pairs
// and a final backslash, and its errors have no column.
func logicalLines(text string) (string, error) {
	var out, entry strings.Builder
	offset := 0
	for line := range strings.Lines(text + "\n\n") {
		content := strings.TrimLeft(line, propertiesSpace)
		start := offset + len(line) - len(content)
		offset += len(line)
		content = strings.TrimSuffix(content, "\n")
		if entry.Len() == 0 {
			if content == "" || content[0] == '#' || content[0] == '!' {
				continue
			}
			if content[0] == '=' || content[0] == ':' {
				return "", errorAt(text, start, "this value has no key")
			}
			// Java would take nearly any text, and make keys of its braces.
			if out.Len() == 0 && content[0] == '{' {
				return "", errorAt(text, start, "this looks like JSON; read it with decode_json")
			}
		}
		for _, match := range escape.FindAllStringIndex(content, -1) {
			if content[match[0]:match[1]] == `\u` {
				return "", errorAt(text, start+match[0], `\u must be followed by four hexadecimal digits; write a backslash as \\`)
			}
		}
		if backslashes := len(content) - len(strings.TrimRight(content, `\`)); backslashes%2 == 1 {
			entry.WriteString(content[:len(content)-1])
			continue
		}
		out.WriteString(escape.ReplaceAllStringFunc(entry.String()+content, joinSurrogates) + "\n")
		entry.Reset()
	}
	return out.String(), nil
}

func joinSurrogates(escaped string) string {
	pair := escape.FindStringSubmatch(escaped)
	if pair[1] == "" {
		return escaped
	}
	high, _ := strconv.ParseInt(pair[1], 16, 32)
	low, _ := strconv.ParseInt(pair[2], 16, 32)
	return string(utf16.DecodeRune(rune(high), rune(low)))
}
