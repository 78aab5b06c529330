package reconcile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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
	prior, state := s, RunStateOf(live, "")
	s = s.observeConfig(live.Info.Config, passwords)
	if s.State != "" && state.Excludes(s.State) {
		s.State = state.Likely
	}
	s.Record.FailedAt, s.Record.Destroying = time.Time{}, false
	switch {
	case s.mayBeLeftStopped(live):
	case s.State == connect.Paused && state.Likely == connect.Paused && hasTask(live, connect.Running):
		s.Record.Proof = s.Record.Proof.after(SeenStirring)
	case state.Likely != connect.Running:
		s.Record.Proof = s.Record.Proof.after(SeenResting)
	case HasFailure(live):
		s.Record.FailedAt = now.UTC()
	case Assess(live, connect.Running, s.Wait).Condition == Healthy:
		s.Record.Proof, s.Record.RestartAttempts = s.Record.Proof.after(SeenHealthy), 0
	}

	// A run that was killed has saved nothing, so its writes look like anyone's.
	if rests(prior.State) && s.State == connect.Running {
		s.Record.Proof = s.Record.Proof.after(SeenStirring)
	}
	if !prior.Record.Imported && (!connectorconfig.Equivalent(prior.Config.Plain, s.Config.Plain) || !maps.Equal(prior.Config.Sensitive, s.Config.Sensitive)) {
		s.Record.Proof = s.Record.Proof.after(SeenRewritten)
	}
	return s
}

// DriftTo returns the write by which declared values have changed since state was saved. It is empty unless that is to be proven.
func (s Stored) DriftTo(refreshed Stored, live connect.Connector) connectorconfig.Write {
	if refreshed.Record.Proof != OldStatus || !s.Wait.Enabled {
		return connectorconfig.Write{}
	}
	write := connectorconfig.Between(s.Config.Merged(), refreshed.Config.Merged())
	write.Config = live.Info.Config
	return write
}

// mayBeLeftStopped reports whether nothing but an unfinished update need have stopped the connector.
func (d Declaration) mayBeLeftStopped(live connect.Connector) bool {
	return d.State == "" && OwnStatus(live).State == connect.Stopped && connectorconfig.EmitsAnew(live.Info.Config)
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
	// A secret in config that has drifted leaves state, as do stars. Under ignore_changes it would then pass for a stray.
	kept := connectorconfig.Declaration{Plain: observed.Plain, Sensitive: observed.Sensitive}
	for _, key := range connectorconfig.Keys(live) {
		if s.Config.Declares(key) && !kept.Declares(key) {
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

// TaskWarning words the warning of a refresh about tasks that do not run, and have not failed. It is empty if all do.
func (s Stored) TaskWarning(live connect.Connector) (summary, detail string) {
	var unassigned []string
	for _, task := range Tasks(live) {
		if task.State == connect.Unassigned {
			unassigned = append(unassigned, strconv.Itoa(task.ID))
		}
	}
	switch {
	case rests(s.State), RunStateOf(live, "").Likely != connect.Running, HasFailure(live):
	case len(unassigned) > 0:
		return "Connector has unassigned tasks", fmt.Sprintf("No worker runs these tasks of %q: %s. That passes within seconds in a rebalance, "+
			"but lasts for scheduled.rebalance.max.delay.ms after a worker has left.", live.Info.Name, Enumerate(unassigned, ", "))
	case Assess(live, connect.Running, s.Wait).Condition == Broken:
		return "Connector lacks tasks", MissingTasks(live, s.Wait)
	}
	return "", ""
}
