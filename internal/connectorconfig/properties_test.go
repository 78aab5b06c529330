package connectorconfig

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
)

// encodeProperties escapes all that could mean something.
func encodeProperties(c config) string {
	var b strings.Builder
	write := func(text string, end byte) {
		for _, unit := range utf16.Encode([]rune(text)) {
			if unit == '.' || (unit < unicode.MaxASCII && unicode.IsLetter(rune(unit))) {
				b.WriteByte(byte(unit))
			} else {
				fmt.Fprintf(&b, `\u%04x`, unit)
			}
		}
		b.WriteByte(end)
	}
	for key, value := range c {
		write(key, '=')
		write(value, '\n')
	}
	return b.String()
}

func TestDecodeProperties(t *testing.T) {
	tests := []struct {
		text string
		want config
	}{
		{"", nil},
		{"# a=b\n\n  ! c=d\\\nname=orders\n", config{"name": "orders"}},
		{"a=1\nb:2\nc 3\n\t d \f= 4 \ne := 5", config{"a": "1", "b": "2", "c": "3", "d": "4 ", "e": "= 5"}},
		{"a=\nb\nc = \nd:", config{"a": "", "b": "", "c": "", "d": ""}},
		{"a=1\na=2", config{"a": "2"}},
		{`url=jdbc:x://h?a=b # c "d"`, config{"url": `jdbc:x://h?a=b # c "d"`}},
		{"topics=a,\\\n    b,\\\n  # c\nnext=1", config{"topics": "a,b,# c", "next": "1"}},
		{"long.\\\n  key=1", config{"long.key": "1"}},
		{"a=1\\\n\nb=2\\", config{"a": "1", "b": "2"}},
		{"dir=C:\\\\\nb=2", config{"dir": `C:\`, "b": "2"}},
		{`a\ b\:c\=d=\ \t\n\q\\u12`, config{"a b:c=d": " \t\nq\\u12"}},
		{`\u00e9=\u00E9é\uD83D\uDE00😀\u005cn`, config{"é": `éé😀😀\n`}},
		{"a=\\uD83D\\\n \\uDE00", config{"a": "😀"}},
		{"a=${file:/s:k}\nb=${HOME}${b}${\nc=%{if}", config{"a": "${file:/s:k}", "b": "${HOME}${b}${", "c": "%{if}"}},
		{"a=9223372036854775807\nb=-9223372036854775808\nc=007", config{"a": "9223372036854775807", "b": "-9223372036854775808", "c": "007"}},
	}
	for _, test := range tests {
		expectFile(t, DecodeProperties, test.text, File{Name: test.want["name"], Config: test.want})
	}
}

func TestDecodePropertiesErrors(t *testing.T) {
	for _, test := range [][2]string{
		{"a=1\n  =hunter2", "line 2, column 3: this value has no key"},
		{"a=1\né=hunter2\\users", `line 2, column 10: \u must be followed by four`},
		{"a=hunter2\\\n  \\u12", `line 2, column 3: \u must be followed by four`},
		{"\n{\n  \"password\": \"hunter2\"\n}", "line 2, column 1: this looks like JSON"},
	} {
		expectSyntaxError(t, DecodeProperties, test[0], test[1])
	}
}

func FuzzDecodeProperties(f *testing.F) {
	f.Add("# c\r\nname = a\\\n  b\nk\\ :\\uD83D\\uDE00\n")
	f.Add("a=${b:c}\\u12")
	fuzzDecoder(f, DecodeProperties, encodeProperties)
}
