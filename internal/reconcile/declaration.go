// Package reconcile holds the provider's rules. From a declaration, the record
// kept in state and the live connector, it makes a decision and the next record.
// It does no I/O and reads no clock.
package reconcile

import (
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Declaration is what a configuration, or the state made from one, says about a connector.
type Declaration struct {
	Config connectorconfig.Declaration
	// WriteOnlyVersion is empty if write-only values are compared with the cluster.
	WriteOnlyVersion string
	// State is empty if the run state is not managed.
	State connect.State
	Wait  Wait
	// RollsBack is on_unhealthy.
	RollsBack   bool
	Triggers    map[string]string
	AutoRestart RestartPolicy
	// LastRestart is the time of the last attempt by AutoRestart.
	LastRestart time.Time
}

// Wait says whether to wait for health, and what counts as such.
type Wait struct {
	Enabled bool
	Settle  time.Duration
	// MinTasks is nil for the plugin's default.
	MinTasks *int
	// Progress asks for records to move, too.
	Progress bool
}

// TasksNeeded is how many tasks a running connector must have.
func (w Wait) TasksNeeded(config map[string]string) int {
	switch {
	case w.MinTasks != nil:
		return *w.MinTasks
	case connectorconfig.MayIdle(config):
		return 0
	}
	return 1
}

// RestartPolicy is auto_restart. Its zero value allows no attempt.
type RestartPolicy struct {
	MaxAttempts int64
	GracePeriod time.Duration
}

// Stored is what state holds for a connector.
type Stored struct {
	Declaration
	Record Record
}

// config is the stored config, where write-only keys have no values.
func (s Stored) config() connectorconfig.Declaration {
	config := s.Config
	config.WriteOnly, config.Masking = map[string]string{}, s.Record.Masking
	for _, key := range s.Record.WriteOnlyKeys {
		config.WriteOnly[key] = ""
	}
	return config
}

// ChangeTo leads from the stored config to the next one.
func (s Stored) ChangeTo(next Declaration) connectorconfig.Change {
	return connectorconfig.Change{
		Prior: s.config(), Next: next.Config, Held: s.Record.HeldKeys,
		Versioned: next.WriteOnlyVersion != "", Rotated: next.WriteOnlyVersion != s.WriteOnlyVersion,
	}
}

// RestartDue reports whether next calls for a restart of what the refresh found failed.
func (s Stored) RestartDue(next Declaration) bool {
	return !s.Record.FailedAt.IsZero() && !rests(next.State) &&
		s.Record.RestartAttempts < next.AutoRestart.MaxAttempts && s.Record.FailedAt.Sub(s.LastRestart) >= next.AutoRestart.GracePeriod
}

func rests(state connect.State) bool { return state == connect.Paused || state == connect.Stopped }
