package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

func (r *connectorResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, state := decodeConnector(ctx, req.Config.Raw, &resp.Diagnostics), decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	private := loadPrivate[connectorPrivate](ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	// A connector replaced with create_before_destroy is planned for destroy
	// too, but only during the apply, after its successor's creation.
	resets := req.Plan.Raw.IsNull() && state.ResetOffsetsOnDestroy.ValueBool() && !r.created.Load()
	if private.Destroying != resets {
		private.Destroying = resets
		savePrivate(ctx, resp.Private, private, &resp.Diagnostics)
	}
	if req.Plan.Raw.IsNull() {
		if resets && !r.replanning(req) {
			r.report(state.Name.ValueString(), &resp.Diagnostics).Warn("Offsets will be reset",
				"reset_offsets_on_destroy is set, so a later connector of this name will start afresh.")
		}
		return
	}

	exists := !req.State.Raw.IsNull()
	if !exists {
		private = connectorPrivate{} // a replacement is handed the old object's
	}
	p := r.planConnector(ctx, config, state, private, &resp.Diagnostics)
	p.repeat = r.replanning(req)
	if !exists || !config.Name.Equal(state.Name) {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, p.creation(ctx, exists))...)
	} else if d := p.decide(ctx); d.updates {
		resp.Diagnostics.Append(resp.Plan.Set(ctx, p.update(ctx, d))...)
	} else {
		resp.Plan.Raw = req.State.Raw
	}
	p.warnOfSecrets()
}

func (s *session) planConnector(ctx context.Context, config, state connectorModel, private connectorPrivate, diags *diag.Diagnostics) *connectorPlan {
	p := &connectorPlan{
		session: s, config: config, state: state, private: private,
		report: s.report(config.Name.ValueString(), diags),
		change: state.changeTo(config, private),
		known:  fullyKnown(ctx, config.Name, config.Config, config.ConfigSensitive, config.ConfigWO, config.IgnoreConfigKeys),
	}
	p.report.redactor.AddDeclaration(p.change.Next)
	return p
}

// connectorPlan is the planning of one connector.
type connectorPlan struct {
	*session
	report        *reporter
	config, state connectorModel
	private       connectorPrivate
	change        connectorconfig.Change
	// known is set when nothing that goes into the connector's config is unknown.
	known bool
	// repeat is set when the user has already seen this plan's warnings.
	repeat bool
	// passwords is filled if the worker is asked to validate.
	passwords connectorconfig.PasswordKeys
}

// applying is the plan for any create or update.
func (p *connectorPlan) applying() connectorModel {
	plan := p.config
	plan.ID, plan.Type, plan.AppliedAt = plan.Name, types.StringUnknown(), types.StringUnknown()
	plan.LastRestart = types.ObjectNull(lastRestartType)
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
		p.checkRename()
	}
	if p.offline != nil {
		return p.applying()
	}

	requireAtPlan(ctx, p.report, p.config.creation(p.report.diags).Supported)
	p.requireReset(ctx)
	if donor := p.config.OffsetsFrom.ValueString(); donor != "" && !p.repeat && !p.report.diags.HasError() {
		p.checkDonor(ctx, donor)
	}
	p.validateOnWorker(ctx, p.change.Next.Merged())
	return p.applying()
}

func (p *connectorPlan) checkRename() {
	if held := p.change.StillHeld(); len(held) > 0 && p.known {
		p.report.fail("Cannot rename connector", fmt.Errorf("only the old connector has the values of %s", lifecycle.Enumerate(held, ", ")),
			"Declare them in config_wo or config_sensitive first, or list them in ignore_config_keys to do without.")
	}
	if p.config.OffsetsFrom.IsNull() && p.config.InitialOffsets.IsNull() {
		p.report.warnf("Offsets stay with the old name", "Connect keeps offsets by connector name, so the replacement for %[1]q starts afresh: "+
			"a sink reads its topics again, and a source snapshots again.\n\nTo carry on where it left off, set offsets_from = %[1]q.", p.state.Name.ValueString())
	}
}

func (p *connectorPlan) checkDonor(ctx context.Context, donor string) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	live, offsets, err := p.cluster.Connector(donor, p.report).StoredOffsets(ctx, connect.FeatureReadOffsets)
	switch {
	case err == nil && len(offsets) == 0 && donor == p.state.Name.ValueString():
		// The apply would find this out only after it has destroyed the connector.
		p.report.fail("Cannot rename connector", fmt.Errorf("connector %q has committed no offsets yet", donor), "Wait until it has, or remove offsets_from.")
	case live.Info != nil:
		p.report.warnf("Another connector will be stopped", "Connector %q will be stopped, so that this one can take over its offsets. "+
			"It stays stopped, unless the creation fails or this apply destroys it.", donor)
	}
}

func (p *connectorPlan) requireReset(ctx context.Context) {
	if p.config.ResetOffsetsOnDestroy.ValueBool() {
		requireAtPlan(ctx, p.report, feature(connect.FeatureWriteOffsets))
	}
}

// decision is what to do about a connector that exists.
type decision struct {
	updates, rewrites, mayRestart bool
	// reasons explain what the plan's diff cannot show.
	reasons []string
}

// decide gives no warning, so that it can be asked twice.
func (p *connectorPlan) decide(ctx context.Context) decision {
	d := decision{reasons: p.hiddenChanges(ctx)}
	d.rewrites = len(d.reasons) > 0 || p.change.Rotated ||
		!p.sameMap(ctx, p.config.Config, p.state.Config) || !p.sameMap(ctx, p.config.ConfigSensitive, p.state.ConfigSensitive)

	switch attempt, due := p.config.restartDue(p.state, p.private); {
	case p.private.Unproven && (p.config.WaitForHealthy.IsUnknown() || p.config.wait(p.wait).Enabled):
		if !d.rewrites {
			d.reasons = append(d.reasons, "Its last update did not end healthy. It will be restarted and checked again; "+
				"set wait_for_healthy = false to stop that.")
		}
	case !fullyKnown(ctx, p.config.AutoRestart):
		d.mayRestart = true
	case due:
		d.mayRestart = true
		d.reasons = append(d.reasons, fmt.Sprintf("auto_restart will restart what has failed (attempt %d of %d).", attempt, p.config.restartPolicy().maxAttempts))
	}
	d.updates = d.rewrites || len(d.reasons) > 0 || !sameSettings(p.config, p.state)
	return d
}

func (p *connectorPlan) update(ctx context.Context, d decision) connectorModel {
	if len(d.reasons) > 0 && !p.repeat {
		p.report.Warn("Connector will be updated", strings.Join(d.reasons, "\n"))
	}
	plan := p.applying()
	plan.LastRestart = p.state.LastRestart
	if d.mayRestart {
		plan.LastRestart = types.ObjectUnknown(lastRestartType)
	}
	class := func(d connectorconfig.Declaration) string { return d.Merged()[connectorconfig.ClassKey] }
	if !p.config.ConfigSensitive.IsUnknown() && !p.config.ConfigWO.IsUnknown() && class(p.change.Next) != "" && class(p.change.Next) == class(p.change.Prior) {
		plan.Type = p.state.Type
	}
	if p.offline == nil {
		p.checkOnWorker(ctx, d.rewrites)
	}
	return plan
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

// sameSettings compares the arguments that do not go into the connector's config.
func sameSettings(a, b connectorModel) bool {
	return a.IgnoreConfigKeys.Equal(b.IgnoreConfigKeys) && a.State.Equal(b.State) && a.WaitForHealthy.Equal(b.WaitForHealthy) &&
		a.SettleTime.Equal(b.SettleTime) && a.RestartTriggers.Equal(b.RestartTriggers) && a.AutoRestart.Equal(b.AutoRestart) &&
		a.InitialOffsets.Equal(b.InitialOffsets) && a.OffsetsFrom.Equal(b.OffsetsFrom) &&
		a.ResetOffsetsOnDestroy.Equal(b.ResetOffsetsOnDestroy) && a.Timeouts.Equal(b.Timeouts)
}

// hiddenChanges gives the reasons to write the config that a plan's diff cannot show.
func (p *connectorPlan) hiddenChanges(ctx context.Context) []string {
	var reasons []string
	next := p.change.Next
	strays := slices.DeleteFunc(slices.Clone(p.private.StrayKeys), func(key string) bool { return next.Declares(key) || next.Ignores(key) })
	if len(strays) > 0 {
		reasons = append(reasons, fmt.Sprintf("Secrets that were added on the cluster will be removed: %s. "+
			"To keep them, declare them or list them in ignore_config_keys.", lifecycle.Enumerate(strays, ", ")))
	}

	if !p.config.IgnoreConfigKeys.Equal(p.state.IgnoreConfigKeys) && p.known && p.offline == nil {
		write, _ := p.pendingWrite(ctx)
		dropped := slices.DeleteFunc(write.Changed, func(key string) bool { return !p.change.Prior.Ignores(key) })
		if len(dropped) > 0 {
			reasons = append(reasons, fmt.Sprintf("Keys that are no longer ignored will be overwritten or removed: %s.", lifecycle.Enumerate(dropped, ", ")))
		}
	}
	switch {
	case p.config.ConfigWO.IsUnknown() && p.change.Versioned:
	case !p.change.Versioned && !fullyKnown(ctx, p.config.ConfigWO), len(next.WriteOnly) > 0 && !p.change.Versioned && p.offline != nil:
		reasons = append(reasons, "config_wo cannot be compared with the cluster until apply. It is sent only if it differs.")
	case !slices.Equal(keysOf(next.WriteOnly), p.private.WriteOnlyKeys):
		reasons = append(reasons, "Keys were added to or removed from config_wo.")
	case len(next.WriteOnly) > 0 && p.offline == nil:
		write, _ := p.pendingWrite(ctx)
		differing := slices.DeleteFunc(write.Changed, func(key string) bool { return !slices.Contains(p.private.WriteOnlyKeys, key) })
		if len(differing) > 0 {
			reasons = append(reasons, fmt.Sprintf("config_wo differs from the cluster in: %s.", lifecycle.Enumerate(differing, ", ")))
		}
	}
	return reasons
}

// pendingWrite works out what an update would send, from the list that the refresh used.
func (p *connectorPlan) pendingWrite(ctx context.Context) (connectorconfig.Write, bool) {
	ctx, cancel := withTimeout(ctx, p.state.Timeouts.Read, p.report.diags)
	defer cancel()
	live, err := p.report.connector().Cached(ctx)
	if err != nil {
		p.report.failRefresh(err)
		return connectorconfig.Write{}, false
	}
	write, err := p.change.Against(live.Info.Config)
	if err != nil && p.known {
		p.report.fail("Cannot update connector", err)
	}
	return write, err == nil
}

func (p *connectorPlan) checkOnWorker(ctx context.Context, rewrites bool) {
	if stateOf(p.config.State) == connect.Stopped {
		requireAtPlan(ctx, p.report, feature(connect.FeatureStop))
	}
	p.requireReset(ctx)
	if !rewrites || !p.validates() {
		return
	}
	if write, ok := p.pendingWrite(ctx); ok && len(write.Changed) > 0 {
		p.validateOnWorker(ctx, write.Config)
	}
}
