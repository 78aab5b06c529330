package reconcile

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Update is a change to a connector that exists. Each part is optional.
type Update struct {
	Config *connectorconfig.Change
	// State, if empty, leaves the run state as it is.
	State   connect.State
	Restart *Restart
	// Verify waits for health even if nothing has to be written.
	Verify bool
	// OutdatedKeys must have reached the tasks, although this update need not write them.
	OutdatedKeys []string
	// ViaStop writes the config while the connector is stopped.
	ViaStop bool
	Wait    Wait
	// PlannedSecrets, unless nil, lists the only secret keys that may change.
	PlannedSecrets []string
	// RollsBack asks for a rollback, which is judged as the connector was before.
	RollsBack     bool
	PriorMinTasks *int
	PriorProof    Proof
}

// UpdateTo is the update that leads from state to the next declaration.
func (s Stored) UpdateTo(next Declaration) Update {
	u := Update{
		Config: new(s.ChangeTo(next)), State: next.State, Wait: next.Wait, OutdatedKeys: s.Record.OutdatedKeys,
		RollsBack: next.RollsBack, PriorMinTasks: s.Wait.MinTasks, PriorProof: s.Record.Proof,
	}
	config := next.Config.Merged()
	u.Verify = (s.State != "" && next.State != "" && s.State != next.State) || next.Wait.TasksNeeded(config) > s.Wait.TasksNeeded(config)
	if proof := s.Record.Proof; proof != Proven && next.Wait.Enabled {
		u.Verify = true
		switch {
		case rests(next.State):
		case proof == OldStatus:
			u.Restart = &RestartAll
		default:
			u.Restart = &RestartFailed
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
	// RolledBack is set when the old config has been written back. Event is then about that one.
	RolledBack bool
	// Masking is nil unless a write has been read back.
	Masking      *connectorconfig.Masking
	OutdatedKeys []string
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
	r.Masking, r.Proof = cmp.Or(outcome.Masking, r.Masking), r.Proof.after(outcome.Event)
	if outcome.Event != "" {
		r.OutdatedKeys = outcome.OutdatedKeys
	}
	return r
}
