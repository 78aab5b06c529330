package reconcile

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestDecide(t *testing.T) {
	now := time.Now()
	waits := Declaration{Wait: Wait{Enabled: true}}
	restarts := Declaration{AutoRestart: RestartPolicy{MaxAttempts: 2, GracePeriod: time.Minute}}
	pausing := Declaration{AutoRestart: restarts.AutoRestart, State: paused}
	secret := Declaration{Config: config{WriteOnly: keys{"key": "new"}}}
	versioned := Declaration{Config: secret.Config, WriteOnlyVersion: "1"}
	ignoring := Declaration{Config: config{Ignored: []string{"password"}}}
	written, stray, down := Record{WriteOnlyKeys: []string{"key"}}, Record{StrayKeys: []string{"password"}}, Record{FailedAt: now}
	atVersion := func(version string) Stored { return Stored{Declaration{WriteOnlyVersion: version}, written} }

	const nothing, updates, rewrites, mayRestart = "", "updates", "updates rewrites", "updates restarts"
	for name, test := range map[string]struct {
		plan         Plan
		want, reason string
	}{
		"no change":      {Plan{}, nothing, ""},
		"config edited":  {Plan{ConfigEdited: true}, rewrites, ""},
		"setting edited": {Plan{SettingsEdited: true}, updates, ""},

		"a stray secret":    {Plan{Stored: Stored{Record: stray}}, rewrites, "will be removed: password"},
		"that is ignored":   {Plan{Stored: Stored{ignoring, stray}, Next: ignoring}, nothing, ""},
		"no longer ignored": {Plan{Stored: Stored{Declaration: ignoring}, Live: keys{"password": "x"}}, rewrites, "overwritten or removed: password"},

		"write-only is equal":       {Plan{Stored: atVersion(""), Next: secret, Live: keys{"key": "new"}}, nothing, ""},
		"write-only differs":        {Plan{Stored: atVersion(""), Next: secret, Live: keys{"key": "old"}}, rewrites, "differs from the cluster in: key"},
		"no cluster to compare":     {Plan{Stored: atVersion(""), Next: secret}, rewrites, "cannot be compared"},
		"write-only is unknown":     {Plan{Stored: atVersion(""), Unknown: Unknown{WriteOnlyValues: true}}, rewrites, "cannot be compared"},
		"write-only key added":      {Plan{Next: secret, Live: keys{"key": "new"}}, rewrites, "Keys were added"},
		"write-only key removed":    {Plan{Stored: atVersion("")}, rewrites, "Keys were added"},
		"same version, new value":   {Plan{Stored: atVersion("1"), Next: versioned, Live: keys{"key": "old"}}, nothing, ""},
		"same version, key is gone": {Plan{Stored: atVersion("1"), Next: versioned, Live: keys{}}, rewrites, "differs from the cluster in: key"},
		"same version, unknown":     {Plan{Stored: atVersion("1"), Next: Declaration{WriteOnlyVersion: "1"}, Unknown: Unknown{WriteOnlyKeys: true}}, nothing, ""},
		"new version":               {Plan{Stored: atVersion("0"), Next: versioned, Live: keys{"key": "new"}}, rewrites, ""},

		"after a red update":  {Plan{Stored: Stored{Record: Record{Proof: Unproven}}, Next: waits}, updates, "did not end healthy"},
		"that is corrected":   {Plan{Stored: Stored{Record: Record{Proof: Unproven}}, Next: waits, ConfigEdited: true}, rewrites, ""},
		"that is not awaited": {Plan{Stored: Stored{Record: Record{Proof: Unproven}}}, nothing, ""},

		"failed, no policy":   {Plan{Stored: Stored{Record: down}}, nothing, ""},
		"restart is due":      {Plan{Stored: Stored{Record: down}, Next: restarts}, mayRestart, "attempt 1 of 2"},
		"within the grace":    {Plan{Stored: Stored{Declaration{LastRestart: now.Add(-time.Second)}, down}, Next: restarts}, nothing, ""},
		"attempts used up":    {Plan{Stored: Stored{Record: Record{FailedAt: now, RestartAttempts: 2}}, Next: restarts}, nothing, ""},
		"about to be paused":  {Plan{Stored: Stored{Record: down}, Next: pausing}, nothing, ""},
		"policy is not known": {Plan{SettingsEdited: true, Unknown: Unknown{AutoRestart: true}}, mayRestart, ""},
	} {
		d := test.plan.Decide()
		expect(t, name, flags(map[string]bool{"updates": d.Updates, "rewrites": d.Rewrites, "restarts": d.MayRestart}, "updates", "rewrites", "restarts"), test.want)
		if reasons := strings.Join(d.Reasons, "\n"); !strings.Contains(reasons, test.reason) || (reasons == "") != (test.reason == "") {
			t.Errorf("%s: got reasons %q, want %q", name, reasons, test.reason)
		}
		if test.plan.Live != nil && !test.plan.NeedsLive() {
			t.Errorf("%s: the live config would not be asked for", name)
		}
	}
}

// flags lists the names that are set.
func flags(set map[string]bool, names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return !set[name] }), " ")
}
