package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// NeedsPasswordKeys reports whether Refresh must be told which keys of live the plugins call passwords.
func (s Stored) NeedsPasswordKeys(live connect.Connector) bool {
	return s.config().BringsNewValues(live.Info.Config)
}

// SecretKeys lists the keys whose live values are secret, whatever their names.
func (s Stored) SecretKeys() []string {
	return slices.Concat(s.Record.WriteOnlyKeys, s.Record.HeldKeys, connectorconfig.Keys(s.Config.Sensitive))
}

// Refresh brings state in line with the live connector.
func (s Stored) Refresh(live connect.Connector, passwords connectorconfig.PasswordKeys, now time.Time) Stored {
	s = s.observeConfig(live.Info.Config, passwords)
	state := RunStateOf(live, "")
	if s.State != "" && state.Excludes(s.State) {
		s.State = state.Likely
	}
	s.Record.FailedAt, s.Record.Destroying = time.Time{}, false
	switch {
	case state.Likely != connect.Running:
		s.Record.Proof = s.Record.Proof.after(SeenResting)
	case HasFailure(live):
		s.Record.FailedAt = now.UTC()
	case isTaskless(live):
		s.Record.Proof, s.Record.RestartAttempts = s.Record.Proof.after(SeenTaskless), 0
	case Assess(live, connect.Running).Condition == Healthy:
		s.Record.Proof, s.Record.RestartAttempts = s.Record.Proof.after(SeenHealthy), 0
	}
	return s
}

func (s Stored) observeConfig(live map[string]string, passwords connectorconfig.PasswordKeys) Stored {
	secret := connectorconfig.PasswordKeys{}
	maps.Copy(secret, passwords)
	for _, key := range s.Record.HeldKeys {
		secret[key] = true
	}
	observed := s.config().Observe(live, secret)
	var held, strays []string
	for _, key := range observed.Withheld {
		if s.Record.Imported || slices.Contains(s.Record.HeldKeys, key) {
			held = append(held, key)
		} else {
			strays = append(strays, key)
		}
	}
	// A secret in config that has drifted leaves state. Under ignore_changes it would then pass for a stray.
	for _, key := range connectorconfig.Keys(s.Config.Plain) {
		_, exists := live[key]
		if _, kept := observed.Plain[key]; exists && !kept {
			held = append(held, key)
		}
	}
	s.Record.HeldKeys, s.Record.StrayKeys, s.Record.Imported = held, strays, false
	s.Config.Plain, s.Config.Sensitive = observed.Plain, observed.Sensitive
	return s
}

// FailureWarning words the warning of a refresh that has found these failures.
func (s Stored) FailureWarning(failures string) (summary, detail string) {
	switch limit := s.AutoRestart.MaxAttempts; {
	case limit == 0 && s.Record.Proof == Proven:
		failures += "\n\nOnce the cause is gone, restart it with restart_triggers, auto_restart or the kafka-connect_restart action."
	case limit > 0 && s.Record.RestartAttempts >= limit:
		return "Connector has a persistent failure", fmt.Sprintf("%s\n\nThis is a persistent failure: auto_restart has stopped after %d attempts. "+
			"Once the cause is gone, restart it with restart_triggers or the kafka-connect_restart action.", failures, s.Record.RestartAttempts)
	}
	return "Connector has failed", failures
}
