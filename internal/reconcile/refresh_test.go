package reconcile

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

type config = connectorconfig.Declaration

func TestRefreshOfTheConfig(t *testing.T) {
	for name, test := range map[string]struct {
		stored, want       config
		record, wantRecord Record
		live               keys
	}{
		"unchanged":              {stored: config{Plain: keys{"a": "1"}}, live: keys{"a": "1"}, want: config{Plain: keys{"a": "1"}}},
		"drift":                  {stored: config{Plain: keys{"a": "1", "b": "1"}}, live: keys{"a": "2", "c": "3"}, want: config{Plain: keys{"a": "2", "c": "3"}}, wantRecord: Record{Proof: OldStatus}},
		"stars before any write": {stored: config{Sensitive: keys{"a": "1"}}, live: keys{"a": "****"}, want: config{Sensitive: keys{"a": "1"}}},
		"stars in a key that is not masked": {
			stored: config{Sensitive: keys{"a": "1"}}, record: Record{Masking: &connectorconfig.Masking{}}, live: keys{"a": "****"},
			wantRecord: Record{Masking: &connectorconfig.Masking{}, HeldKeys: []string{"a"}, Proof: OldStatus},
		},
		"an import holds secrets": {
			record: Record{Imported: true}, live: keys{"a": "1", "typed": "x", "password": "x"},
			want: config{Plain: keys{"a": "1"}}, wantRecord: Record{HeldKeys: []string{"password", "typed"}},
		},
		"a held key stays secret":  {record: Record{HeldKeys: []string{"a", "gone"}}, live: keys{"a": "x"}, wantRecord: Record{HeldKeys: []string{"a"}}},
		"a secret added by hand":   {live: keys{"password": "x"}, wantRecord: Record{StrayKeys: []string{"password"}}},
		"a plain secret drifts":    {stored: config{Plain: keys{"password": "x"}}, live: keys{"password": "y"}, wantRecord: Record{HeldKeys: []string{"password"}, Proof: OldStatus}},
		"write-only is never read": {record: Record{WriteOnlyKeys: []string{"a"}}, live: keys{"a": "x"}, wantRecord: Record{WriteOnlyKeys: []string{"a"}}},
		"a planned destroy lapses": {record: Record{Destroying: true}},
	} {
		stored := Stored{Declaration{Config: test.stored}, test.record}
		got := stored.Refresh(with(showing(paused, paused), test.live), connectorconfig.PasswordKeys{"typed": true}, time.Time{})
		expect(t, name, got, Stored{Declaration{Config: test.want}, test.wantRecord})
	}
}

func TestRefreshOfTheRunState(t *testing.T) {
	for name, test := range map[string]struct {
		stored connect.State
		live   connect.Connector
		want   connect.State
	}{
		"not managed":             {"", showing(paused, paused), ""},
		"paused by hand":          {running, showing(paused, paused), paused},
		"failed may hide a pause": {paused, showing(failed), paused},
		"but not a stop":          {stopped, showing(failed), running},
		"unassigned hides all":    {stopped, showing(unassigned), stopped},
		"no status":               {paused, unstarted(), paused},
	} {
		expect(t, name, Stored{State: test.stored}.Refresh(test.live, nil, time.Time{}).State, test.want)
	}
}

func TestRefreshOfHealth(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	red := Record{Proof: Unproven, RestartAttempts: 2, FailedAt: now.Add(-time.Hour)}
	for name, test := range map[string]struct {
		record Record
		live   connect.Connector
		want   Record
	}{
		"healthy again":        {red, showing(running, running), Record{}},
		"still failed":         {red, showing(running, failed), Record{Proof: Unproven, RestartAttempts: 2, FailedAt: now}},
		"failed, but paused":   {red, showing(paused, failed), Record{RestartAttempts: 2}},
		"starting":             {red, showing(running, restarting), Record{Proof: Unproven, RestartAttempts: 2}},
		"an old status":        {Record{Proof: OldStatus}, showing(running, running), Record{Proof: OldStatus}},
		"tasks are still lost": {Record{Proof: Unproven}, showing(running), Record{Proof: Unproven}},
		"tasks are back":       {Record{Proof: Unproven}, showing(running, running), Record{}},
	} {
		expect(t, name, Stored{Record: test.record}.Refresh(with(test.live, nil), nil, now).Record, test.want)
	}
}

func TestFailureWarning(t *testing.T) {
	policy := Declaration{AutoRestart: RestartPolicy{MaxAttempts: 2}}
	for name, test := range map[string]struct {
		stored Stored
		want   string
	}{
		"nothing will restart it": {Stored{}, "Connector has failed: cause\n\nOnce the cause is gone"},
		"the next apply will":     {Stored{Record: Record{Proof: Unproven}}, "Connector has failed: cause."},
		"auto_restart will":       {Stored{policy, Record{RestartAttempts: 1}}, "Connector has failed: cause."},
		"it has given up":         {Stored{policy, Record{RestartAttempts: 2}}, "Connector has a persistent failure: cause\n\nThis is"},
	} {
		summary, detail := test.stored.FailureWarning("cause")
		if got := summary + ": " + detail + "."; !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestRefreshOfWhatAKilledRunLeaves(t *testing.T) {
	always := keys{"snapshot.mode": "always"}
	for name, test := range map[string]struct {
		stored Stored
		live   connect.Connector
		want   Proof
	}{
		"resumed":               {Stored{State: paused}, with(showing(running, running), nil), Unproven},
		"a task has not paused": {Stored{State: paused}, with(showing(paused, running), nil), Unproven},
		"the same, by hand":     {Stored{}, with(showing(paused, running), nil), Proven},
		"stopped for an update": {Stored{Declaration{Config: config{Plain: always}}, Record{Proof: OldStatus}}, with(showing(stopped), always), OldStatus},
	} {
		expect(t, name, test.stored.Refresh(test.live, nil, time.Time{}).Record.Proof, test.want)
	}
}

func TestTaskWarning(t *testing.T) {
	for name, test := range map[string]struct {
		declared Declaration
		live     connect.Connector
		want     string
	}{
		"healthy":       {live: showing(running, running)},
		"no tasks":      {live: showing(running), want: "Connector lacks tasks"},
		"may idle":      {Declaration{Wait: Wait{MinTasks: new(0)}}, showing(running), ""},
		"stopped":       {live: showing(stopped)},
		"unassigned":    {live: showing(running, running, unassigned), want: "Connector has unassigned tasks"},
		"meant to rest": {Declaration{State: paused}, showing(unassigned, unassigned), ""},
	} {
		summary, _ := Stored{Declaration: test.declared}.TaskWarning(test.live)
		expect(t, name, summary, test.want)
	}
}
