package connectorconfig

import (
	"maps"
	"strings"
	"testing"
)

func TestAgainst(t *testing.T) {
	plain := func(c config, ignored ...string) Declaration { return Declaration{Plain: c, Ignored: ignored} }
	one, two := plain(config{"a": "1"}), plain(config{"a": "2"})
	owned := plain(config{"a": "1"}, "a")
	remembered, writeOnly := Declaration{WriteOnly: config{"pw": ""}}, Declaration{WriteOnly: config{"pw": "new"}}

	tests := map[string]struct {
		change     Change
		live, want config
		changed    []string
	}{
		"equal":                 {Change{Prior: one, Next: one}, config{"a": "1", "__internal.v": "7"}, config{"a": "1"}, nil},
		"edited":                {Change{Prior: one, Next: two}, config{"a": "1"}, config{"a": "2"}, []string{"a"}},
		"edited to live":        {Change{Prior: one, Next: two}, config{"a": "2"}, config{"a": "2"}, nil},
		"drifted":               {Change{Prior: one, Next: one}, config{"b": "1"}, config{"a": "1"}, []string{"a", "b"}},
		"empty is a value":      {Change{Next: plain(config{"a": ""})}, config{}, config{"a": ""}, []string{"a"}},
		"moved to a secret map": {Change{Prior: one, Next: Declaration{Sensitive: one.Plain}}, config{"a": "1"}, config{"a": "1"}, nil},

		"masked":         {Change{Prior: one, Next: one}, config{"a": "****"}, config{"a": "1"}, nil},
		"masked, edited": {Change{Prior: one, Next: two}, config{"a": "****"}, config{"a": "2"}, []string{"a"}},

		"ignored is kept":        {Change{Next: plain(config{"a": "1"}, "x.*")}, config{"x.y": "z"}, config{"a": "1", "x.y": "z"}, []string{"a"}},
		"its owner edited it":    {Change{Prior: owned, Next: owned}, config{"a": "9"}, config{"a": "9"}, nil},
		"its owner removed it":   {Change{Prior: owned, Next: owned}, config{}, config{}, nil},
		"ignored, but edited":    {Change{Prior: owned, Next: plain(two.Plain, "a")}, config{"a": "9"}, config{"a": "2"}, []string{"a"}},
		"held is kept":           {Change{Prior: one, Next: two, Held: []string{"pw"}}, config{"a": "1", "pw": "s"}, config{"a": "2", "pw": "s"}, []string{"a"}},
		"held, then declared":    {Change{Next: writeOnly, Held: []string{"pw"}}, config{"pw": "old"}, config{"pw": "new"}, []string{"pw"}},
		"held, masked, no write": {Change{Prior: one, Next: one, Held: []string{"pw"}}, config{"a": "1", "pw": "****"}, config{"a": "1"}, nil},

		"write-only differs": {Change{Prior: remembered, Next: writeOnly}, config{"pw": "old"}, config{"pw": "new"}, []string{"pw"}},
		"write-only dropped": {Change{Prior: remembered}, config{"pw": "old"}, config{}, []string{"pw"}},
		"same version":       {Change{Prior: remembered, Next: writeOnly, Versioned: true}, config{"pw": "old"}, config{"pw": "new"}, nil},
		"new version":        {Change{Prior: remembered, Next: writeOnly, Versioned: true, Rotated: true}, config{"pw": "****"}, config{"pw": "new"}, []string{"pw"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			write, err := test.change.Against(test.live)
			if err != nil {
				t.Fatal(err)
			}
			delete(write.Config, NameKey)
			expectConfig(t, "config", write.Config, test.want)
			expectKeys(t, "changed", write.Changed, test.changed)
		})
	}
}

func TestAgainstRefusesToSendAMaskBack(t *testing.T) {
	change := Change{Next: Declaration{Plain: config{"a": "2"}, Ignored: []string{"owned"}}, Held: []string{"pw"}}
	_, err := change.Against(config{"a": "1", "pw": "****", "owned": "••••"})
	if err == nil || !strings.Contains(err.Error(), "owned, pw") {
		t.Errorf("got %v, want both keys named", err)
	}
}

func TestStillHeld(t *testing.T) {
	change := Change{Next: Declaration{WriteOnly: config{"a": ""}, Ignored: []string{"b"}}, Held: []string{"a", "b", "c"}}
	expectKeys(t, "still held", change.StillHeld(), []string{"c"})
	expectKeys(t, "held", change.Held, []string{"a", "b", "c"})
}

func TestAWriteLeavesNothingToDo(t *testing.T) {
	g := newGenerator()
	for range cases {
		change := Change{Prior: g.declaration(), Next: g.declaration(), Held: g.keys(), Versioned: g.IntN(2) == 0, Rotated: g.IntN(2) == 0}
		live := g.config()
		write, err := change.Against(live)
		if err != nil {
			t.Fatal(err)
		}
		stored := live
		if len(write.Changed) > 0 {
			stored = maps.Clone(write.Config)
			if g.IntN(2) == 0 && change.Next.Declares("db.password") && has(stored, "db.password") {
				stored["db.password"] = "****"
			}
			if !change.Next.Matches(write.Config, stored) {
				t.Fatalf("%+v does not recognise its own write %q", change, stored)
			}
		}

		next := change.Next
		again, err := Change{Prior: next, Next: next, Held: change.StillHeld(), Versioned: change.Versioned}.Against(stored)
		if err != nil || len(again.Changed) > 0 {
			t.Fatalf("%+v against %q still changes %q: %v", change, live, again.Changed, err)
		}
		observed := next.Observe(stored, nil)
		for _, key := range change.StillHeld() {
			delete(observed.Plain, key)
		}
		if !maps.Equal(observed.Plain, next.Plain) || !maps.Equal(observed.Sensitive, next.Sensitive) {
			t.Fatalf("%+v against %q drifts to %+v", change, live, observed)
		}
	}
}
