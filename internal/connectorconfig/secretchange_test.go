package connectorconfig

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

type pairs = map[string]string

func expectJoined(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if joined := strings.Join(got, " "); joined != want {
		t.Errorf("%s: got %q, want %q", what, joined, want)
	}
}

func TestChangedSecrets(t *testing.T) {
	one, two := pairs{"k": "1"}, pairs{"k": "2"}
	for name, test := range map[string]struct {
		change Change
		live   pairs
		want   string
	}{
		"a plain key":              {Change{Prior: Declaration{Plain: one}, Next: Declaration{Plain: two}}, one, ""},
		"sensitive, the same":      {Change{Prior: Declaration{Sensitive: one}, Next: Declaration{Sensitive: one}}, one, ""},
		"sensitive, rotated":       {Change{Prior: Declaration{Sensitive: one}, Next: Declaration{Sensitive: two}}, one, "k"},
		"only made sensitive":      {Change{Prior: Declaration{Plain: one}, Next: Declaration{Sensitive: one}}, one, ""},
		"removed":                  {Change{Prior: Declaration{Sensitive: one}}, one, "k"},
		"handed over":              {Change{Prior: Declaration{Sensitive: one}, Next: Declaration{Ignored: []string{"k"}}}, one, ""},
		"no longer ignored":        {Change{Prior: Declaration{Sensitive: one, Ignored: []string{"k"}}, Next: Declaration{Sensitive: one}}, two, "k"},
		"write-only, the same":     {Change{Prior: Declaration{WriteOnly: one}, Next: Declaration{WriteOnly: one}}, one, ""},
		"write-only, rotated":      {Change{Prior: Declaration{WriteOnly: one}, Next: Declaration{WriteOnly: two}}, one, "k"},
		"the same version":         {Change{Prior: Declaration{WriteOnly: one}, Next: Declaration{WriteOnly: two}, Versioned: true}, one, ""},
		"a new version, any value": {Change{Prior: Declaration{WriteOnly: one}, Next: Declaration{WriteOnly: one}, Versioned: true, Rotated: true}, one, "k"},
	} {
		write, _ := test.change.Against(test.live)
		planned := test.change.ChangedSecrets(write)
		expectJoined(t, name, planned, test.want)
		if err := test.change.CheckSecrets(write, planned); err != nil {
			t.Errorf("%s: the plan's own keys are refused: %v", name, err)
		}
	}
	drifted := Change{Prior: Declaration{Sensitive: one}, Next: Declaration{Sensitive: one}}
	if write, _ := drifted.Against(two); drifted.CheckSecrets(write, nil) == nil {
		t.Error("a secret that has drifted since the plan is overwritten")
	}
}

func TestMasking(t *testing.T) {
	const stars, reference = "******", "${secret:bundle/a:k}"
	learnt := LearnMasking(
		pairs{"masked": "x", "stored": "x", "lagging": "new", "literal": stars, "plain": "x"},
		pairs{"masked": stars, "stored": reference, "lagging": "old", "literal": stars, "plain": "x"})
	expectJoined(t, "learnt", learnt.Keys, "masked stored")
	for _, test := range []struct {
		masking    *Masking
		key, value string
		hides      bool
	}{
		{nil, "plain", stars, true}, {nil, "stored", reference, false},
		{learnt, "masked", stars, true}, {learnt, "stored", reference, true},
		{learnt, "plain", stars, false}, {learnt, "masked", "drifted", false},
	} {
		change := Change{Prior: Declaration{WriteOnly: pairs{test.key: ""}, Masking: test.masking}, Next: Declaration{WriteOnly: pairs{test.key: "x"}}}
		live := pairs{test.key: test.value}
		write, _ := change.Against(live)
		if refused := change.CheckComparable(live) != nil; refused != test.hides || (len(write.Changed) == 0) != test.hides {
			t.Errorf("%+v: refused without a version: %t, changed: %v", test, refused, write.Changed)
		}
	}
}

func TestLostSecrets(t *testing.T) {
	live := pairs{"held": "x", "db.password": "x", "typed": "x", "masked": "****", "size": "1", "api.token": "${vault:a:b}", "dropped.password": "x", "was": "x"}
	change := Change{
		Prior: Declaration{Sensitive: pairs{"dropped.password": "x", "was": "x"}}, Held: []string{"held"},
		Next: Declaration{Ignored: []string{"was", "size"}},
	}
	expectJoined(t, "undeclared", change.LostSecrets(live, PasswordKeys{"typed": true}), "db.password held masked typed was")
	change.Next.WriteOnly = live
	expectJoined(t, "declared", change.LostSecrets(live, nil), "")
}

func TestReverse(t *testing.T) {
	const stars = "******"
	for name, test := range map[string]struct {
		prior Declaration
		live  string
		want  string
	}{
		"only on the cluster":            {Declaration{WriteOnly: pairs{"k": ""}}, "old", "old"},
		"masked, but declared":           {Declaration{Sensitive: pairs{"k": "old"}}, stars, "old"},
		"masked, write-only":             {Declaration{WriteOnly: pairs{"k": ""}}, stars, ""},
		"masked, undeclared":             {Declaration{Masking: &Masking{}}, stars, ""},
		"stars as declared":              {Declaration{Plain: pairs{"k": stars}, Masking: &Masking{}}, stars, stars},
		"stars read by another provider": {Declaration{Plain: pairs{"k": stars}}, stars, ""},
		"a stored secret":                {Declaration{Sensitive: pairs{"k": "old"}, Masking: &Masking{Keys: []string{"k"}}}, "${secret:a:k}", "old"},
	} {
		back, err := Change{Prior: test.prior}.Reverse(Write{Before: pairs{"k": test.live}})
		if got := back.Next.Plain["k"]; got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %q and error %v", name, got, err)
		}
	}
}

func TestOutdated(t *testing.T) {
	for name, test := range map[string]struct {
		before, config pairs
		tasks          []pairs
		want           string
	}{
		"the old value":          {pairs{"k": "1"}, pairs{"k": "2"}, []pairs{{"k": "1"}}, "k"},
		"the new one":            {pairs{"k": "1"}, pairs{"k": "2"}, []pairs{{"k": "2"}}, ""},
		"omitted":                {pairs{"k": "1"}, pairs{"k": "2"}, []pairs{{}}, ""},
		"rewritten":              {pairs{"k": "1"}, pairs{"k": "2"}, []pairs{{"k": "two"}}, ""},
		"normalised":             {pairs{"k": "a"}, pairs{"k": " A"}, []pairs{{"k": "a"}}, ""},
		"shared out":             {pairs{"k": "a"}, pairs{"k": "a,b"}, []pairs{{"k": "a"}, {"k": "b"}}, ""},
		"masked":                 {pairs{"k": "****"}, pairs{"k": "2"}, []pairs{{"k": "****"}}, ""},
		"added":                  {pairs{}, pairs{"k": "2"}, []pairs{{}}, ""},
		"removed":                {pairs{"k": "1"}, pairs{ClassKey: "X"}, []pairs{{ClassKey: "X", "k": "1"}}, "k"},
		"removed, and a default": {pairs{"k": "1"}, pairs{ClassKey: "X"}, []pairs{{"k": "1"}}, ""},
		"no tasks":               {pairs{"k": "1"}, pairs{"k": "2"}, nil, ""},
	} {
		write := Write{Config: test.config, Before: test.before, Changed: []string{"k"}}
		expectJoined(t, name, write.Outdated(maps.Collect(slices.All(test.tasks))), test.want)
	}
}
