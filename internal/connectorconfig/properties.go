package connectorconfig

import (
	"errors"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/magiconair/properties"
)

const propertiesSpace = " \t\f"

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
		for at := range unicodeEscapes(content) {
			if _, ok := codeUnit(content[at:]); !ok {
				return "", errorAt(text, start+at, `\u must be followed by four hexadecimal digits; write a backslash as \\`)
			}
		}
		if backslashes := len(content) - len(strings.TrimRight(content, `\`)); backslashes%2 == 1 {
			entry.WriteString(content[:len(content)-1])
			continue
		}
		joinSurrogates(&out, entry.String()+content+"\n")
		entry.Reset()
	}
	return out.String(), nil
}

const unicodeEscapeLength = len(`\u0000`)

// unicodeEscapes yields the offset of each \u whose backslash is not itself escaped.
func unicodeEscapes(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; at+1 < len(text); at++ {
			if text[at] != '\\' {
				continue
			}
			if text[at+1] == 'u' && !yield(at) {
				return
			}
			at++
		}
	}
}

// codeUnit reads the Unicode escape that text starts with.
func codeUnit(text string) (rune, bool) {
	if len(text) < unicodeEscapeLength || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(text[len(`\u`):unicodeEscapeLength], 16, 16)
	return rune(unit), err == nil
}

// joinSurrogates writes the entry with each escaped surrogate pair as its character.
func joinSurrogates(out *strings.Builder, entry string) {
	written := 0
	for at := range unicodeEscapes(entry) {
		high, _ := codeUnit(entry[at:])
		low, _ := codeUnit(entry[min(at+unicodeEscapeLength, len(entry)):])
		if joined := utf16.DecodeRune(high, low); joined != unicode.ReplacementChar {
			out.WriteString(entry[written:at])
			out.WriteRune(joined)
			written = at + 2*unicodeEscapeLength
		}
	}
	out.WriteString(entry[written:])
}
