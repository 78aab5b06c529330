package connectorconfig

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

type config = map[string]string

// cases is how many inputs each property is tried on.
const cases = 2000

func expectConfig(t *testing.T, what string, got, want config) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func expectKeys(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// generator draws from so few keys and values that they often collide.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) some(items ...string) []string {
	return slices.DeleteFunc(items, func(string) bool { return g.IntN(3) > 0 })
}

func (g generator) keys() []string {
	return g.some("a", "b", "owned.x", "owned.y", "db.password", "url", "__internal.v")
}

func (g generator) config() config {
	values := []string{"", "1", "2", "${file:/s:k}", "db://me:hunter2@host"}
	c := config{}
	for _, key := range g.keys() {
		c[key] = values[g.IntN(len(values))]
	}
	return c
}

func (g generator) declaration() Declaration {
	return Declaration{Name: "orders", Plain: g.config(), Sensitive: g.config(), WriteOnly: g.config(), Ignored: g.some("b", "owned.*")}
}
