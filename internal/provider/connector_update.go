package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *connectorResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, state := decodeConnector(ctx, req.Plan.Raw, &resp.Diagnostics), decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	next := plan.withWriteOnly(ctx, req.Config, &resp.Diagnostics).declaration(r.wait)
	stored := r.stored(ctx, state, req.Private, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{plan.Name})...)
	report := r.online(plan.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Update, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}

	update := stored.UpdateTo(next)
	outcome, err := report.connector().Update(ctx, update)
	saved, record := accepted(state, plan, outcome), stored.Record.After(*update.Config, outcome)
	if stored.RestartDue(next) && plan.LastRestart.IsUnknown() && err == nil && update.Restart == nil && !outcome.Written {
		if cause, restarted := report.connector().AutoRestart(ctx, next, record.RestartAttempts+1); restarted {
			record.RestartAttempts++
			saved.LastRestart = types.ObjectValueMust(lastRestartType, map[string]attr.Value{
				"at": saved.AppliedAt, "attempt": types.Int64Value(record.RestartAttempts), "root_cause": types.StringValue(cause),
			})
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, saved)...)
	savePrivate(ctx, resp.Private, record, &resp.Diagnostics)

	switch {
	case err == nil:
	case outcome.Unproven():
		report.fail(notProven(err), err, "The update is stored, and each apply checks it again until it is healthy. To accept it as it is, set wait_for_healthy = false.")
	default:
		report.fail("Cannot update connector", err)
	}
}

// accepted returns the plan as far as Connect accepted it, and the prior state for the rest.
func accepted(state, plan connectorModel, outcome reconcile.Outcome) connectorModel {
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
