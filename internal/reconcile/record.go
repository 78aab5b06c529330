package reconcile

import (
	"encoding/json"
	"time"

	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Record is a connector's private state. It is stored unencrypted, so it holds key names, never values or digests.
type Record struct {
	WriteOnlyKeys []string `json:"write_only_keys,omitempty"`
	// Imported is set from an import until its first refresh.
	Imported bool `json:"imported,omitempty"`
	// HeldKeys are undeclared secrets that updates keep; StrayKeys are those that the next update removes.
	HeldKeys  []string `json:"held_keys,omitempty"`
	StrayKeys []string `json:"stray_keys,omitempty"`

	Masking *connectorconfig.Masking `json:"masking,omitempty"`

	Proof Proof `json:"proof,omitempty"`
	// OutdatedKeys are those whose old values the tasks still had when they were last read.
	OutdatedKeys []string `json:"outdated_keys,omitempty"`

	// FailedAt is when the last refresh found a failure. Plans judge the grace
	// period by it, not by the clock, so that they decide the same at apply.
	FailedAt        time.Time `json:"failed_at,omitzero"`
	RestartAttempts int64     `json:"restart_attempts,omitempty"`

	// Destroying tells Delete that this is a destroy, not a replacement.
	Destroying bool `json:"destroying,omitempty"`
}

// UnmarshalJSON also opens a record that has Proof as flags.
func (r *Record) UnmarshalJSON(data []byte) error {
	type fields Record
	stored := struct {
		*fields
		Unproven  bool `json:"unproven"`
		OldStatus bool `json:"old_status"`
	}{fields: (*fields)(r)}
	err := json.Unmarshal(data, &stored)
	switch {
	case stored.OldStatus:
		r.Proof = OldStatus
	case stored.Unproven:
		r.Proof = Unproven
	}
	return err
}
