package provider

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *connectorResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, state := decodeConnector(ctx, req.Config.Raw, &resp.Diagnostics), decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	stored := r.stored(ctx, state, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	report := r.reportPlan(cmp.Or(config.Name.ValueString(), state.Name.ValueString()), req, &resp.Diagnostics)
	// A connector replaced with create_before_destroy is planned for destroy
	// too, but only during the apply, after its successor's creation.
	resets := req.Plan.Raw.IsNull() && state.ResetOffsetsOnDestroy.ValueBool() && !r.created.Load()
	if stored.Record.Destroying != resets {
		stored.Record.Destroying = resets
		savePrivate(ctx, resp.Private, stored.Record, &resp.Diagnostics)
	}
	if req.Plan.Raw.IsNull() {
		if resets {
			planResetOnDestroy(ctx, report)
		}
		return
	}

	exists := !req.State.Raw.IsNull()
	if !exists {
		stored.Record = reconcile.Record{} // a replacement is handed the old object's
	}
	p := planConnector(ctx, config, state, stored, report)
	if exists && r.offline == nil {
		report.connector().Remember(stored)
	}
	if !exists || (!config.Name.Equal(state.Name) && !config.OffsetsFrom.Equal(state.Name)) {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, p.creation(ctx, exists))...)
	} else if d := p.decide(ctx); d.Updates {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, p.update(ctx, d))...)
	} else {
		resp.Plan.Raw = req.State.Raw
	}
	p.warnOfSecrets()
}

// connectorPlan is the planning of one connector.
type connectorPlan struct {
	*session
	reconcile.Plan
	report        *reporter
	config, state connectorModel
	change        connectorconfig.Change
	// passwords is filled if the worker is asked to validate.
	passwords connectorconfig.PasswordKeys
	// deletesHealthy is set for the replacement of a connector that works.
	deletesHealthy bool
}

func planConnector(ctx context.Context, config, state connectorModel, stored reconcile.Stored, report *reporter) *connectorPlan {
	p := &connectorPlan{session: report.session, report: report, config: config, state: state}
	p.Plan = reconcile.Plan{Stored: stored, Next: config.declaration(p.session), SettingsEdited: !sameSettings(config, state), Unknown: reconcile.Unknown{
		Config:        !fullyKnown(ctx, config.Name, config.Config, config.ConfigSensitive, config.ConfigWO, config.IgnoreConfigKeys),
		WriteOnlyKeys: config.ConfigWO.IsUnknown(), WriteOnlyValues: !fullyKnown(ctx, config.ConfigWO), AutoRestart: !fullyKnown(ctx, config.AutoRestart),
	}}
	p.Unknown.Secrets = p.Unknown.Config && !p.secretsAreKnown(ctx) || config.ConfigWOVersion.IsUnknown()
	p.change = stored.ChangeTo(p.Next)
	p.ConfigEdited = !p.sameMap(ctx, config.Config, state.Config) || !p.sameMap(ctx, config.ConfigSensitive, state.ConfigSensitive)
	report.redactor.AddDeclaration(p.Next.Config)
	return p
}

// secretsAreKnown allows for unknown plain values, unless a key moves there from one of the secret maps.
func (p *connectorPlan) secretsAreKnown(ctx context.Context) bool {
	wasSecret := func(key string) bool { return slices.Contains(p.Stored.SecretKeys(), key) }
	return fullyKnown(ctx, p.config.ConfigSensitive, p.config.ConfigWO, p.config.IgnoreConfigKeys) &&
		!p.config.Config.IsUnknown() && !slices.ContainsFunc(connectorconfig.Keys(p.Next.Config.Plain), wasSecret)
}

// sameMap reports whether the prior map can stand for the configured one.
func (p *connectorPlan) sameMap(ctx context.Context, configured, prior types.Map) bool {
	switch {
	case configured.Equal(prior):
		return true
	case configured.IsNull():
	case prior.IsNull(), !fullyKnown(ctx, configured):
		return false
	case !p.refreshed.Load():
		return false // this may be the apply, and must agree with a plan that had the configured map
	}
	// Mongey's provider leaves a key out of config in state if config_sensitive has it too.
	next, before := knownStrings(configured), knownStrings(prior)
	maps.DeleteFunc(next, func(key, _ string) bool {
		_, stored := before[key]
		_, shadowed := p.change.Prior.Sensitive[key]
		return shadowed && !stored
	})
	return connectorconfig.Equivalent(next, before)
}

// decide gives no warning, so that it can be asked twice.
func (p *connectorPlan) decide(ctx context.Context) reconcile.Decision {
	if p.NeedsLive() && p.offline == nil {
		p.pendingWrite(ctx)
	}
	return p.Decide()
}

// existing returns the connector that is there now, whose name the plan may change.
func (p *connectorPlan) existing(name string) *lifecycle.Connector {
	if name == p.report.name {
		return p.report.connector()
	}
	return p.report.connector().Other(name)
}

// pendingWrite fills Live from the list that the refresh used, and works out what an update would send.
func (p *connectorPlan) pendingWrite(ctx context.Context) connectorconfig.Write {
	ctx, cancel := withTimeout(ctx, p.state.Timeouts.Read, p.report.diags)
	defer cancel()
	live, err := p.existing(p.state.Name.ValueString()).Cached(ctx)
	if err != nil {
		p.report.failRefresh(err)
		return connectorconfig.Write{}
	}
	p.Live = live.Info.Config
	write, err := p.change.Against(p.Live)
	p.report.check("Cannot compare config_wo", p.change.CheckComparable(p.Live))
	if err != nil && !p.Unknown.Config {
		p.report.fail("Cannot update connector", err)
		return connectorconfig.Write{}
	}
	return write
}

// applying is the plan for any create or update.
func (p *connectorPlan) applying() connectorModel {
	plan := p.config
	plan.ID, plan.Type, plan.AppliedAt = plan.Name, types.StringUnknown(), types.StringUnknown()
	plan.LastRestart, plan.ChangedSecretKeys = types.ObjectNull(lastRestartType), stringSet(nil)
	plan.ConfigWO = types.MapNull(types.StringType)
	// State never holds a null map, because a later {} could not be planned as one.
	for _, m := range []*types.Map{&plan.Config, &plan.ConfigSensitive} {
		if m.IsNull() {
			*m = stringMap(nil)
		}
	}
	return plan
}

func (p *connectorPlan) creation(ctx context.Context, renamed bool) connectorModel {
	if renamed {
		p.warnOfFreshStart()
	}
	p.checkReplacement(ctx, renamed)
	if p.offline == nil {
		p.checkCreation(ctx)
	}
	return p.applying()
}

func (p *connectorPlan) update(ctx context.Context, d reconcile.Decision) connectorModel {
	if len(d.Reasons) > 0 {
		p.report.Warn("Connector will be updated", strings.Join(d.Reasons, "\n"))
	}
	plan := p.applying()
	plan.LastRestart = p.state.LastRestart
	if d.MayRestart {
		plan.LastRestart = types.ObjectUnknown(lastRestartType)
	}
	class := func(d connectorconfig.Declaration) string { return d.Merged()[connectorconfig.ClassKey] }
	if !p.config.ConfigSensitive.IsUnknown() && !p.config.ConfigWO.IsUnknown() && class(p.change.Next) != "" && class(p.change.Next) == class(p.change.Prior) {
		plan.Type = p.state.Type
	}
	if p.offline == nil {
		p.checkUpdate(ctx, d.Rewrites)
	}
	plan.ChangedSecretKeys = p.changedSecretKeys(ctx)
	return plan
}

// changedSecretKeys must allow for an update that turns out to change nothing, since that one plans the prior value.
func (p *connectorPlan) changedSecretKeys(ctx context.Context) types.Set {
	keys, known := p.ChangedSecrets()
	switch prior := p.state.ChangedSecretKeys; {
	case !known, len(keys) == 0 && len(prior.Elements()) > 0 && !fullyKnown(ctx, slices.Collect(maps.Values(p.config.decoded))...):
		return types.SetUnknown(types.StringType)
	case len(keys) == 0 && prior.IsNull():
		return prior
	}
	return stringSet(keys)
}
