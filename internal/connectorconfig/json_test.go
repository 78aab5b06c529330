package connectorconfig

import (
	"encoding/json"
	"strings"
	"testing"
)

func encodeJSON(c config) string {
	text, _ := json.Marshal(c)
	return string(text)
}

func TestDecodeJSON(t *testing.T) {
	const reply = `{"name": "orders", "config": {"a": "b"}, "tasks": [{"task": 0}], "type": "sink"}`
	tests := []struct {
		text string
		want File
	}{
		{"{}", File{}},
		{"\n{\n\t\"name\": \"orders\",\n\t\"a\": \"b\"\n}\n", File{"orders", config{"name": "orders", "a": "b"}}},
		{`{"name": "orders", "config": {"a": "b"}, "initial_state": "PAUSED"}`, File{"orders", config{"a": "b"}}},
		{`{"config": {"name": "orders"}}`, File{"orders", config{"name": "orders"}}},
		{reply, File{"orders", config{"a": "b"}}},
		{`{"status": {"tasks": []}, "info": ` + reply + `}`, File{"orders", config{"a": "b"}}},
		{`{"config": "x", "info": "y"}`, File{"", config{"config": "x", "info": "y"}}},
		{
			`{"max": 9223372036854775807, "min": -9223372036854775808, "f": 1.50, "e": 1E3, "t": true, "n": null, "s": "null", "empty": ""}`,
			File{"", config{"max": "9223372036854775807", "min": "-9223372036854775808", "f": "1.50", "e": "1E3", "t": "true", "s": "null", "empty": ""}},
		},
		{`{"a": "${file:/s:k} %{if} $${x}", "b": " \u00e9\ud83d\ude00\r\n\\ "}`, File{"", config{"a": "${file:/s:k} %{if} $${x}", "b": " é😀\r\n\\ "}}},
		{`{"a": 1, "a": 2, "b": 1, "b": null}`, File{"", config{"a": "2"}}},
	}
	for _, test := range tests {
		expectFile(t, DecodeJSON, test.text, test.want)
	}
}

func TestDecodeJSONErrors(t *testing.T) {
	for _, test := range [][2]string{
		{"", "line 1, column 1: this is not valid JSON"},
		{"{\n  \"é\": \"hunter2\",\n}", "line 3, column 1: this is not valid JSON"},
		{"{\n  \"é\": hunter2\n}", "line 2, column 8: this is not valid JSON"},
		{"{\n  // hunter2\n}", "line 2, column 3: this is not valid JSON"},
		{`{"a": "hunter2`, "line 1, column 14: this is not valid JSON"},
		{"{}\n{}", "line 2, column 1: this is not valid JSON"},
		{strings.Repeat("[", 20000), "line 1, column 10001: this is not valid JSON"},
		{"\n [\"hunter2\"]", "line 2, column 2: expected a JSON object"},
		{"null", "line 1, column 1: expected a JSON object"},
		{"\n{\"config\": {\n  \"topics\" : [\"hunter2\"]}}", `line 3, column 14: the value of "topics" is nested`},
		{`{"connector.class": "X", "config": {}}`, `line 1, column 36: the value of "config" is nested`},
		{`{"db.password": "hunter2", "config": {}}`, `line 1, column 17: "db.password" would be ignored here`},
		{`{"name": "hunter2", "config": {"name": "b"}}`, "line 1, column 10: name must be"},
		{`{"name": ["hunter2"], "config": {}}`, "line 1, column 10: name must be"},
	} {
		expectSyntaxError(t, DecodeJSON, test[0], test[1])
	}
}

func FuzzDecodeJSON(f *testing.F) {
	f.Add(`{"name": "a", "config": {"b": 1.0, "c": null, "d": "\ud83d\ude00"}}`)
	f.Add(`{"info": {"config": {"a": [true]}}}`)
	fuzzDecoder(f, DecodeJSON, encodeJSON)
}
