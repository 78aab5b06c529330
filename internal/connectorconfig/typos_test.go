package connectorconfig

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hbollon/go-edlib"
)

var declaredKeys = []string{
	"name", "tasks.max", "topics", "topics.regex", "errors.tolerance", "errors.log.enable", "url", "file", "server.1.host", "ssl.enabled",
	"key.converter", "value.converter", "value.converter.schemas.enable", "batch.min.rows", "table.include.list", "iceberg.catalog", "iceberg.tables",
	"database.hostname", "database.ssl.mode", "source.cluster.alias", "producer.override.linger.ms", "poll.interval.ms", "poll.intervals.ms",
	"transforms", "transforms.m.type", "transforms.m.exclude", "transforms.unwrap.type", "transforms.unwrap.add.fields", "predicates.p.pattern",
}

func TestMisspelt(t *testing.T) {
	for _, test := range []struct{ why, key, beside, meant string }{
		{why: "a wrong letter", key: "errors.tolerence", meant: "errors.tolerance"},
		{why: "a missing letter", key: "task.max", meant: "tasks.max"},
		{why: "swapped letters", key: "database.hostnmae", meant: "database.hostname"},
		{why: "letter case", key: "Errors.Log.Enable", meant: "errors.log.enable"},
		{why: "letter case of a short key", key: "URL", meant: "url"},
		{why: "a separator", key: "value_converter", meant: "value.converter"},
		{why: "camel case", key: "tasksMax", meant: "tasks.max"},
		{why: "white space", key: "tasks.max ", meant: "tasks.max"},
		{why: "case, separator and an edit", key: "TASK_MAX", meant: "tasks.max"},
		{why: "a letter of another script", key: "t\u0430sks.max", meant: "tasks.max"},
		{why: "a transform's key", key: "transforms.m.exlude", beside: "transforms.m.type", meant: "transforms.m.exclude"},
		{why: "a transform's alias", key: "transforms.unwarp.add.fields", meant: "transforms.unwrap.add.fields"},
		{why: "a converter's key", key: "value.converter.schema.enable", meant: "value.converter.schemas.enable"},
		{why: "an override that misses a default", key: "task.max", beside: "tasks.max", meant: "tasks.max"},
		{why: "a singular in place of the plural", key: "transform", meant: "transforms"},
		{why: "the closer of two", key: "poll_intervals_ms", meant: "poll.intervals.ms"},

		{why: "a declared key", key: "poll.interval.ms"},
		{why: "nothing like it", key: "flush.size"},
		{why: "an empty key", key: ""},
		{why: "a huge key", key: strings.Repeat("tasks.max", 100_000)},
		{why: "a short word", key: "uri"},
		{why: "another number", key: "server.2.host"},
		{why: "an added number", key: "file2"},
		{why: "topic on a sink", key: "topic", beside: "topics.regex"},
		{why: "a singular beside the plural", key: "iceberg.table", beside: "iceberg.tables"},
		{why: "the key's twin of a value's key", key: "key.converter.schemas.enable"},
		{why: "the target's twin of a source's key", key: "target.cluster.alias"},
		{why: "max for min", key: "batch.max.rows"},
		{why: "exclude for include", key: "table.exclude.list"},
		{why: "sasl for ssl", key: "sasl.enabled"},
		{why: "a client override", key: "consumer.override.linger.ms"},
		{why: "a driver's property", key: "database.sslMode"},
		{why: "a key below a declared one", key: "iceberg.catalog.x"},
		{why: "a key behind a cluster's alias", key: "a.topics"},
		{why: "a transform that is switched off", key: "transforms.unwraps.add.fields", beside: "transforms.unwraps.type"},
		{why: "what a removed transform has left", key: "transforms.n.exclude"},
		{why: "another predicate", key: "predicates.q.pattern"},
	} {
		t.Run(test.why, func(t *testing.T) {
			var want []Typo
			if test.meant != "" {
				want = []Typo{{test.key, test.meant}}
			}
			if got := Misspelt(config{test.key: "", test.beside: ""}, declaredKeys); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestMisspeltAmongManyKeys(t *testing.T) {
	c := config{"task.max": "", "transforms.step77.exlude": "", "Name": ""}
	known := slices.Clone(declaredKeys)
	for i := range 10_000 {
		prefix := fmt.Sprintf("transforms.step%d.", i)
		c[prefix+"type"], c[prefix+"undeclared"] = "", ""
		known = append(known, prefix+"type", prefix+"exclude")
	}
	want := []Typo{{"Name", "name"}, {"task.max", "tasks.max"}, {"transforms.step77.exlude", "transforms.step77.exclude"}}
	if got := Misspelt(c, known); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// word draws from so few letters that words are often near each other.
func (g generator) word() string {
	letters := make([]byte, minWordLength+g.IntN(3))
	for i := range letters {
		letters[i] = "abc"[g.IntN(3)]
	}
	return string(letters)
}

func TestMisspeltEqualsComparingAllPairs(t *testing.T) {
	g := newGenerator()
	for range cases {
		c, known := config{}, []string{}
		for range 6 {
			c[g.word()], known = "", append(known, g.word())
		}
		var want []Typo
		for _, key := range Keys(c) {
			near := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return edlib.OSADamerauLevenshteinDistance(key, k) > 1 })
			if len(near) > 0 && !slices.Contains(known, key) {
				want = append(want, Typo{key, slices.Min(near)})
			}
		}
		if got := Misspelt(c, known); !slices.Equal(got, want) {
			t.Fatalf("%q against %q: got %q, want %q", Keys(c), known, got, want)
		}
	}
}
