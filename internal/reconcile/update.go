package reconcile

import (
	"maps"
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Restart is the restart of a connector or, if Task is set, of that task alone.
type Restart struct {
	Scope connect.RestartScope
	Task  *int
}

// The restarts that prove a change.
var (
	RestartAll    = Restart{Scope: connect.RestartScope{IncludeTasks: true}}
	RestartFailed = Restart{Scope: connect.RestartScope{IncludeTasks: true, OnlyFailed: true}}
)

// Update is a change to a connector that exists. Each part is optional.
type Update struct {
	Config *connectorconfig.Change
	// State, if empty, leaves the run state as it is.
	State   connect.State
	Restart *Restart
	// Verify waits for health even if nothing has to be written.
	Verify bool
	// NeedsTasks makes a connector without tasks unhealthy.
	NeedsTasks bool
	Wait       Wait
}

// UpdateTo is the update that leads from state to the next declaration.
func (s Stored) UpdateTo(next Declaration) Update {
	u := Update{Config: new(s.ChangeTo(next)), State: next.State, Verify: s.State != "" && next.State != "" && s.State != next.State, Wait: next.Wait}
	if proof := s.Record.Proof; proof != Proven && next.Wait.Enabled && !rests(next.State) {
		u.Restart, u.Verify, u.NeedsTasks = &RestartFailed, true, proof == LostTasks
		if proof == OldStatus {
			u.Restart = &RestartAll
		}
	}
	if len(next.Triggers) > 0 && !maps.Equal(next.Triggers, s.Triggers) {
		u.Restart = &RestartAll
	}
	return u
}

// Outcome says which parts of an update now hold. It is valid after an error too.
type Outcome struct {
	Type                   string
	Config, State, Restart bool
	// Written is set when Config took a write, and MayBeWritten when a write's reply never came.
	Written, MayBeWritten bool
	// Event is empty if the update has shown nothing about the connector's health.
	Event Event
}

// Unproven reports whether Connect accepted something that was then not seen to work.
func (o Outcome) Unproven() bool { return o.Event != "" && o.Event != Passed && !o.MayBeWritten }

// After returns the record that follows an update.
func (r Record) After(change connectorconfig.Change, outcome Outcome) Record {
	switch {
	case outcome.Config:
		r.WriteOnlyKeys, r.HeldKeys, r.StrayKeys = connectorconfig.Keys(change.Next.WriteOnly), change.StillHeld(), nil
	case outcome.MayBeWritten:
		// Should the write land, its new secrets must not be read into config.
		r.HeldKeys = slices.Concat(r.HeldKeys, connectorconfig.Keys(change.Next.Sensitive), connectorconfig.Keys(change.Next.WriteOnly))
	}
	r.Proof = r.Proof.after(outcome.Event)
	return r
}
