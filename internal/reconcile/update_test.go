package reconcile

import (
	"testing"

	"terraform-provider-kafka-connect/internal/connectorconfig"
)

func TestUpdateTo(t *testing.T) {
	wait := Wait{Enabled: true}
	for name, test := range map[string]struct {
		stored Stored
		next   Declaration
		want   Update
	}{
		"nothing":           {},
		"a new state":       {Stored{State: running}, Declaration{State: paused}, Update{State: paused, Verify: true}},
		"state is taken on": {Stored{}, Declaration{State: paused}, Update{State: paused}},
		"a new trigger":     {Stored{}, Declaration{Triggers: keys{"a": "1"}}, Update{Restart: &RestartAll}},
		"triggers removed":  {Stored{Triggers: keys{"a": "1"}}, Declaration{}, Update{}},
		"unproven":          {Stored{Record: Record{Proof: Unproven}}, Declaration{Wait: wait}, Update{Restart: &RestartFailed, Verify: true}},
		"an old status":     {Stored{Record: Record{Proof: OldStatus}}, Declaration{Wait: wait}, Update{Restart: &RestartAll, Verify: true}},
		"old task configs": {
			Stored{Record: Record{Proof: OldStatus, OutdatedKeys: []string{"a"}}}, Declaration{Wait: wait},
			Update{Restart: &RestartAll, Verify: true, OutdatedKeys: []string{"a"}},
		},
		"more tasks needed":  {Stored{}, Declaration{Wait: Wait{MinTasks: new(2)}}, Update{Verify: true}},
		"unproven, to pause": {Stored{Record: Record{Proof: Unproven}}, Declaration{Wait: wait, State: paused}, Update{State: paused, Verify: true}},
		"unproven, no wait":  {Stored{Record: Record{Proof: Unproven}}, Declaration{}, Update{}},
	} {
		got := test.stored.UpdateTo(test.next)
		got.Config, got.Wait, got.PriorProof = nil, Wait{}, Proven
		expect(t, name, got, test.want)
	}
}

func TestRecordAfterAnUpdate(t *testing.T) {
	change := connectorconfig.Change{Next: config{Sensitive: keys{"claimed": "x"}, WriteOnly: keys{"new": "x"}}, Held: []string{"claimed", "held"}}
	before := Record{WriteOnlyKeys: []string{"old"}, HeldKeys: change.Held, StrayKeys: []string{"stray"}}
	for name, test := range map[string]struct {
		outcome Outcome
		want    Record
	}{
		"refused":     {Outcome{}, before},
		"green":       {Outcome{Config: true, Event: Passed}, Record{WriteOnlyKeys: []string{"new"}, HeldKeys: []string{"held"}}},
		"red":         {Outcome{Config: true, Event: Failed}, Record{WriteOnlyKeys: []string{"new"}, HeldKeys: []string{"held"}, Proof: Unproven}},
		"rolled back": {Outcome{RolledBack: true, Event: Passed}, before},
		"read back, with old task configs": {
			Outcome{Config: true, Written: true, Masking: &connectorconfig.Masking{}, OutdatedKeys: []string{"a"}, Event: Unverified},
			Record{WriteOnlyKeys: []string{"new"}, HeldKeys: []string{"held"}, Masking: &connectorconfig.Masking{}, OutdatedKeys: []string{"a"}, Proof: OldStatus},
		},
		"no reply": {
			Outcome{MayBeWritten: true, Event: Undecided},
			Record{WriteOnlyKeys: []string{"old"}, HeldKeys: []string{"claimed", "held", "claimed", "new"}, StrayKeys: []string{"stray"}, Proof: Unproven},
		},
	} {
		expect(t, name, before.After(change, test.outcome), test.want)
	}
}
