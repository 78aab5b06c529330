package connectorconfig

import "testing"

func TestMerged(t *testing.T) {
	d := Declaration{
		Name:      "orders",
		Plain:     config{"name": "other", "a": "plain", "b": "plain", "c": "plain"},
		Sensitive: config{"b": "sensitive", "c": "sensitive"},
		WriteOnly: config{"c": ""},
	}
	expectConfig(t, "merged", d.Merged(), config{"name": "orders", "a": "plain", "b": "sensitive", "c": ""})
}

func TestUndeclared(t *testing.T) {
	d := Declaration{Plain: config{"a": ""}, WriteOnly: config{"b": ""}, Ignored: []string{"c", "owned.*"}}
	live := config{"name": "", "a": "", "b": "", "c": "", "cc": "", "owned": "", "owned.x": "", "__internal.v": ""}
	expectKeys(t, "undeclared", d.Undeclared(live), []string{"cc", "owned"})
}

func TestEquivalent(t *testing.T) {
	named := config{"name": "orders"}
	if !Equivalent(nil, config{}) || !Equivalent(named, nil) || Equivalent(config{"a": ""}, nil) {
		t.Error("only the name may differ")
	}
	expectConfig(t, "argument", named, config{"name": "orders"})
}

func TestMatches(t *testing.T) {
	d := Declaration{Plain: config{"a": "1"}, Ignored: []string{"owned"}}
	sent := config{"a": "1", "held": "h", "owned": "1"}
	for name, test := range map[string]struct {
		stored config
		want   bool
	}{
		"equal":         {sent, true},
		"masked":        {config{"a": "••••••", "held": "****"}, true},
		"worker's keys": {config{"a": "1", "held": "h", "owned": "2", "name": "orders", "__internal.v": "3"}, true},
		"another value": {config{"a": "2", "held": "h"}, false},
		"a key less":    {config{"a": "1"}, false},
		"a key more":    {config{"a": "1", "held": "h", "b": "1"}, false},
	} {
		if got := d.Matches(sent, test.stored); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestIsMasked(t *testing.T) {
	for value, want := range map[string]bool{"****": true, "••••••••": true, "": false, "*": false, "••": false, "****a": false, "* * * * *": false} {
		if got := IsMasked(value); got != want {
			t.Errorf("%q: got %t", value, got)
		}
	}
}
