package connectorconfig

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

type decoder func(string) (File, error)

// expectFile also tries the text as Windows and old Mac editors save it.
func expectFile(t *testing.T, decode decoder, text string, want File) {
	t.Helper()
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		got, err := decode(saved)
		if err != nil || got.Name != want.Name {
			t.Errorf("%q: got name %q and error %v, want %q", saved, got.Name, err, want.Name)
		}
		expectConfig(t, fmt.Sprintf("%q", saved), got.Config, want.Config)
	}
}

func expectSyntaxError(t *testing.T, decode decoder, text, want string) {
	t.Helper()
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		if _, err := decode(saved); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q and no value", saved, err, want)
		}
	}
}

// fuzzDecoder checks that any text is either refused at a place, or read in a way that survives encode.
func fuzzDecoder(f *testing.F, decode decoder, encode func(config) string) {
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("Terraform passes only UTF-8")
		}
		file, err := decode(text)
		if err != nil {
			if _, located := errors.AsType[*SyntaxError](err); !located {
				t.Fatalf("no line and column: %v", err)
			}
			return
		}
		again, err := decode(encode(file.Config))
		if err != nil {
			t.Fatal(err)
		}
		expectConfig(t, "read again", again.Config, file.Config)
	})
}

func TestSizeLimit(t *testing.T) {
	text := strings.Repeat(" ", MaxFileSize+1)
	for _, decode := range []decoder{DecodeJSON, DecodeProperties} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), "16 MiB") {
			t.Errorf("got %v, want the limit named", err)
		}
	}
	if _, err := prepare(text[1:]); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, keys := range []int{2000, 100000} {
		c := config{}
		for i := range keys {
			c[fmt.Sprint("transforms.t", i, ".type")] = "org.apache.kafka.connect.transforms.Cast$Value"
		}
		run := func(name string, decode decoder, text string) {
			b.Run(fmt.Sprint(name, "/", keys), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, err := decode(text); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("json", DecodeJSON, encodeJSON(c))
		run("properties", DecodeProperties, encodeProperties(c))
	}
}

// Garbage counts too, since the peak depends on when the collector runs.
func TestMemoryFollowsTheSizeOfTheText(t *testing.T) {
	const size, allowedPerByte = 1 << 20, 60
	filled := func(before, unit, after string) string { return before + strings.Repeat(unit, size/len(unit)) + after }
	for name, test := range map[string]struct {
		decode decoder
		text   string
	}{
		"properties, escapes":         {DecodeProperties, filled("a=", `\t`, "")},
		"properties, surrogate pairs": {DecodeProperties, filled("a=", `\uD83D\uDE00`, "")},
		"properties, continued lines": {DecodeProperties, filled("a=", "b\\\n", "")},
		"properties, one key often":   {DecodeProperties, filled("", "a\n", "")},
		"properties, plain":           {DecodeProperties, filled("a=", "b", "")},
		"JSON, escapes":               {DecodeJSON, filled(`{"a":"`, `\t`, `"}`)},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := test.decode(test.text)
		runtime.ReadMemStats(&after)
		if perByte := (after.TotalAlloc - before.TotalAlloc) / size; err != nil || perByte > allowedPerByte {
			t.Errorf("%s: allocated %d bytes for each of the text's, with error %v", name, perByte, err)
		}
	}
}
