package connectorconfig

import (
	"slices"
	"testing"
)

func TestObserve(t *testing.T) {
	d := Declaration{
		Plain: config{
			"name": "orders", "same": "1", "edited": "1", "removed": "1", "masked": "1", "owned": "1", "shadowed": "1",
			"url": "db://host", "own.password": "mine", "db.password": "mine",
		},
		Sensitive: config{"shadowed": "old", "gone": "old", "rotated": "old"},
		WriteOnly: config{"rotated": ""},
		Ignored:   []string{"owned"},
	}
	live := config{
		"name": "orders", "same": "1", "edited": "2", "masked": "••••", "owned": "2", "shadowed": "new", "rotated": "new",
		"url": "db://me:hunter2@host", "own.password": "mine", "db.password": "theirs",
		"added": "1", "added.token": "t", "added.ref.token": "${env:T}", "added.masked": "****", "typed": "t", "__internal.v": "1",
	}
	got := d.Observe(live, PasswordKeys{"typed": true})
	expectConfig(t, "plain", got.Plain, config{
		"name": "orders", "same": "1", "edited": "2", "masked": "1", "owned": "1", "shadowed": "1", "own.password": "mine",
		"added": "1", "added.ref.token": "${env:T}",
	})
	expectConfig(t, "sensitive", got.Sensitive, config{"shadowed": "new", "rotated": "old"})
	expectKeys(t, "withheld", got.Withheld, []string{"added.masked", "added.token", "typed"})
}

func TestBringsNewValues(t *testing.T) {
	d := Declaration{Plain: config{"a": "1"}}
	for _, test := range []struct {
		live config
		want bool
	}{{config{"a": "1"}, false}, {config{}, false}, {config{"a": "1", "token": "t"}, false}, {config{"a": "2"}, true}, {config{"a": "1", "b": ""}, true}} {
		if got := d.BringsNewValues(test.live); got != test.want {
			t.Errorf("%q: got %t", test.live, got)
		}
	}
}

func TestALiveSecretNeverReachesPlain(t *testing.T) {
	g, passwords := newGenerator(), PasswordKeys{"a": true}
	for range cases {
		d, live := g.declaration(), g.config()
		observed := d.Observe(live, passwords)
		for key, value := range observed.Plain {
			if has(d.Plain, key) && d.Plain[key] == value {
				continue
			}
			if passwords.IsSecret(key, value) || has(d.Sensitive, key) || has(d.WriteOnly, key) {
				t.Fatalf("%+v shows %s of %q", d, key, live)
			}
		}
		for _, key := range d.Undeclared(live) {
			if has(observed.Plain, key) == slices.Contains(observed.Withheld, key) {
				t.Fatalf("%s of %q must be either shown or withheld: %+v", key, live, observed)
			}
		}
	}
}
