package reconcile

import (
	"fmt"
	"slices"

	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Plan is what is known when a connector that exists is planned.
type Plan struct {
	Stored Stored
	Next   Declaration
	// ConfigEdited and SettingsEdited say what the plan's own diff shows.
	ConfigEdited, SettingsEdited bool
	Unknown                      Unknown
	// Live is the cluster's config, or nil if it was not asked for.
	Live map[string]string
}

// Unknown says which parts of a declaration are not known until apply.
type Unknown struct {
	// Config is anything that goes into the connector's config.
	Config, WriteOnlyKeys, WriteOnlyValues, AutoRestart bool
	// Secrets is anything that decides which secret keys change.
	Secrets bool
}

// Decision is what to do about a connector that exists.
type Decision struct {
	Updates, Rewrites, MayRestart bool
	// Reasons explain what the plan's diff cannot show.
	Reasons []string
}

// NeedsLive reports whether the decision depends on the cluster's config.
func (p Plan) NeedsLive() bool {
	return p.changesIgnored() || (len(p.Next.Config.WriteOnly) > 0 && (!p.Unknown.WriteOnlyValues || p.Next.WriteOnlyVersion != ""))
}

func (p Plan) changesIgnored() bool {
	return !p.Unknown.Config && !slices.Equal(p.Stored.Config.Ignored, p.Next.Config.Ignored)
}

// Decide says whether to plan an update, and why.
func (p Plan) Decide() Decision {
	d, change := Decision{Reasons: p.hiddenChanges()}, p.Stored.ChangeTo(p.Next)
	d.Rewrites = len(d.Reasons) > 0 || change.Rotated || change.Renames() || p.ConfigEdited
	switch {
	case p.Stored.Record.Proof != Proven && p.Next.Wait.Enabled:
		if !d.Rewrites {
			d.Reasons = append(d.Reasons, "Its last update did not end healthy, or was made elsewhere. It will be checked again, with a restart if it runs; "+
				"set wait_for_healthy = false to stop that.")
		}
	case p.Unknown.AutoRestart:
		d.MayRestart = true
	case p.Stored.RestartDue(p.Next):
		d.MayRestart = true
		d.Reasons = append(d.Reasons, fmt.Sprintf("auto_restart will restart what has failed (attempt %d of %d).",
			p.Stored.Record.RestartAttempts+1, p.Next.AutoRestart.MaxAttempts))
	}
	d.Updates = d.Rewrites || len(d.Reasons) > 0 || p.SettingsEdited
	return d
}

// ChangedSecrets returns the sensitive and write-only keys that the update changes, if that is known yet.
func (p Plan) ChangedSecrets() (keys []string, known bool) {
	change := p.Stored.ChangeTo(p.Next)
	if p.Unknown.Secrets || (len(p.Next.Config.WriteOnly) > 0 && p.Live == nil) {
		return nil, false
	}
	write, _ := change.Against(p.Live) // the caller reports a write that cannot be made
	return change.ChangedSecrets(write), true
}

// hiddenChanges gives the reasons to write the config that a plan's diff cannot show.
func (p Plan) hiddenChanges() (reasons []string) {
	add := func(format string, keys []string, matter func(string) bool) {
		if keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !matter(key) }); len(keys) > 0 {
			reasons = append(reasons, fmt.Sprintf(format, Enumerate(keys, ", ")))
		}
	}
	record, next, change := p.Stored.Record, p.Next.Config, p.Stored.ChangeTo(p.Next)
	var write connectorconfig.Write
	if p.Live != nil {
		write, _ = change.Against(p.Live) // the caller reports a write that cannot be made
	}

	add("Secrets that were added on the cluster will be removed: %s. To keep them, declare them or list them in ignore_config_keys.",
		record.StrayKeys, func(key string) bool { return !next.Declares(key) && !next.Ignores(key) })
	if p.changesIgnored() {
		add("Keys that are no longer ignored will be overwritten or removed: %s.", write.Changed, change.Prior.Ignores)
	}
	switch {
	case change.Versioned && p.Unknown.WriteOnlyKeys:
	case !change.Versioned && (p.Unknown.WriteOnlyValues || (len(next.WriteOnly) > 0 && p.Live == nil)):
		reasons = append(reasons, "config_wo cannot be compared with the cluster until apply. It is sent only if it differs.")
	case !slices.Equal(connectorconfig.Keys(next.WriteOnly), record.WriteOnlyKeys):
		reasons = append(reasons, "Keys were added to or removed from config_wo.")
	default:
		add("config_wo differs from the cluster in: %s.", write.Changed, func(key string) bool { return slices.Contains(record.WriteOnlyKeys, key) })
	}
	return reasons
}
