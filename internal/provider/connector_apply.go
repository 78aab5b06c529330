package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

// notProven is the summary for a write that is stored, but was not seen to work.
func notProven(err error) string {
	if lifecycle.IsUnhealthy(err) {
		return "Connector is not healthy"
	}
	return "Connector was not seen healthy"
}

func (m connectorModel) creation(diags *diag.Diagnostics) lifecycle.Creation {
	return lifecycle.Creation{Declaration: m.declaration(), State: stateOf(m.State), Seed: m.seed(diags), OffsetsFrom: m.OffsetsFrom.ValueString()}
}

// withWriteOnly completes a plan. The rest of the configuration must not be used, as it comes without ignore_changes applied.
func (m connectorModel) withWriteOnly(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) connectorModel {
	diags.Append(config.GetAttribute(ctx, path.Root("config_wo"), &m.ConfigWO)...)
	return m
}

func (r *connectorResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.created.Store(true)
	plan := decodeConnector(ctx, req.Plan.Raw, &resp.Diagnostics)
	desired := plan.withWriteOnly(ctx, req.Config, &resp.Diagnostics)
	creation := desired.creation(&resp.Diagnostics)
	creation.Wait = desired.wait(r.wait)
	report := r.online(plan.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Create, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}

	info, err := report.connector().Create(ctx, creation)
	if info != nil {
		plan.Type, plan.AppliedAt = types.StringValue(info.Type), now()
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{plan.Name})...)
		savePrivate(ctx, resp.Private, connectorPrivate{WriteOnlyKeys: keysOf(creation.Declaration.WriteOnly)}, &resp.Diagnostics)
	}
	switch {
	case err == nil:
	case info != nil:
		report.fail(notProven(err), err, "The next apply replaces it and keeps its offsets. To accept it as it is, set wait_for_healthy = false.")
	case errors.Is(err, connect.ErrAlreadyExists):
		report.fail("Connector already exists", errors.New("the name is taken, and that connector was left as it is"),
			"To manage it here, import it:\n\n"+importBlock(report.name),
			"If this resource already manages it and is being replaced, run terraform untaint on it, or remove create_before_destroy: two connectors cannot share a name.")
	case errors.Is(err, connect.ErrOutcomeUnknown):
		report.fail("Cannot tell whether the connector was created", err, "If the next apply finds that it exists, import it:\n\n"+importBlock(report.name))
	default:
		report.fail("Cannot create connector", err)
	}
}

// importBlock relies on names having no braces, so that none can start an HCL template.
func importBlock(name string) string {
	quoted := strings.ReplaceAll(name, `"`, `\"`)
	return fmt.Sprintf("  import {\n    to = %s.<this resource>\n    id = \"%s\"\n  }", connectorTypeName, quoted)
}

func (r *connectorResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, state := decodeConnector(ctx, req.Plan.Raw, &resp.Diagnostics), decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	desired := plan.withWriteOnly(ctx, req.Config, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{plan.Name})...)
	private := loadPrivate[connectorPrivate](ctx, req.Private, &resp.Diagnostics)
	report := r.online(plan.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Update, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}

	update := state.updateTo(desired, private, desired.wait(r.wait))
	outcome, err := report.connector().Update(ctx, update)
	saved := recordOutcome(state, plan, outcome)
	private.recordOutcome(*update.Config, outcome, err)
	if _, due := desired.restartDue(state, private); due && plan.LastRestart.IsUnknown() && err == nil && update.Restart == nil && !outcome.Written {
		if record, restarted := autoRestart(ctx, report, plan, &private); restarted {
			saved.LastRestart = record
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, saved)...)
	savePrivate(ctx, resp.Private, private, &resp.Diagnostics)

	switch {
	case err == nil:
	case outcome.Unproven:
		report.fail(notProven(err), err, "The update is stored, and each apply checks it again until it is healthy. To accept it as it is, set wait_for_healthy = false.")
	default:
		report.fail("Cannot update connector", err)
	}
}

func (m connectorModel) updateTo(config connectorModel, private connectorPrivate, wait lifecycle.Wait) lifecycle.Update {
	update := lifecycle.Update{
		Config: new(m.changeTo(config, private)),
		State:  stateOf(config.State),
		Verify: !m.State.IsNull() && !config.State.IsNull() && stateOf(m.State) != stateOf(config.State),
		Wait:   wait,
	}
	if private.Unproven && wait.Enabled && (update.State == "" || update.State == connect.Running) {
		update.Restart, update.Verify, update.NeedsTasks = &lifecycle.RestartFailed, true, private.LostTasks
		if private.OldStatus {
			update.Restart = &lifecycle.RestartAll
		}
	}
	if triggers := knownStrings(config.RestartTriggers); len(triggers) > 0 && !maps.Equal(triggers, knownStrings(m.RestartTriggers)) {
		update.Restart = &lifecycle.RestartAll
	}
	return update
}

// recordOutcome returns the plan as far as Connect accepted it, and the prior state for the rest.
func recordOutcome(state, plan connectorModel, outcome lifecycle.Outcome) connectorModel {
	saved := state
	if outcome.Config {
		saved = plan
		saved.AppliedAt, saved.LastRestart, saved.State = now(), state.LastRestart, state.State
		if plan.Type.IsUnknown() {
			saved.Type = types.StringValue(outcome.Type)
		}
	}
	if outcome.State {
		saved.State = plan.State
	}
	if !outcome.Restart {
		saved.RestartTriggers = state.RestartTriggers
	}
	return saved
}

func (p *connectorPrivate) recordOutcome(change connectorconfig.Change, outcome lifecycle.Outcome, err error) {
	switch {
	case outcome.Config:
		p.WriteOnlyKeys, p.HeldKeys, p.StrayKeys = keysOf(change.Next.WriteOnly), change.StillHeld(), nil
	case errors.Is(err, connect.ErrOutcomeUnknown):
		// Should the write land, its new secrets must not be read into config, and its health is unchecked.
		p.HeldKeys = slices.Concat(p.HeldKeys, keysOf(change.Next.Sensitive), keysOf(change.Next.WriteOnly))
		p.Unproven = true
	}
	if err == nil || outcome.Unproven {
		unhealthy, ok := errors.AsType[*lifecycle.UnhealthyError](err)
		p.Unproven, p.LostTasks = outcome.Unproven, ok && unhealthy.LostTasks
		p.OldStatus = outcome.Unproven && (outcome.Written || p.OldStatus) && !outcome.Restarted && !ok
	}
}

func (r *connectorResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	private := loadPrivate[connectorPrivate](ctx, req.Private, &resp.Diagnostics)
	report := r.online(state.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, state.Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}
	report.redactor.AddDeclaration(state.declaration())
	if err := report.connector().Delete(ctx, private.Destroying); err != nil {
		report.fail("Cannot delete connector", err)
	}
}
