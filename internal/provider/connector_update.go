package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *connectorResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, state := decodeConnector(ctx, req.Plan.Raw, &resp.Diagnostics), decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	next := plan.withWriteOnly(ctx, req.Config, &resp.Diagnostics).declaration(r.session)
	stored := r.stored(ctx, state, req.Private, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{state.Name})...)
	report := r.online(plan.Name.ValueString(), &resp.Diagnostics)
	limit, problems := plan.Timeouts.Update(ctx, defaultTimeout)
	if resp.Diagnostics.Append(problems...); resp.Diagnostics.HasError() {
		return
	}

	update := stored.UpdateTo(next)
	update.PlannedSecrets = nonNil(elementStrings(plan.ChangedSecretKeys.Elements()))
	outcome, err := report.connector().Apply(ctx, update, limit)
	saved, record := accepted(state, plan, outcome), stored.Record.After(*update.Config, outcome)
	if stored.RestartDue(next) && plan.LastRestart.IsUnknown() && err == nil && update.Restart == nil && !outcome.Written {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		if cause, restarted := report.connector().AutoRestart(ctx, next, record.RestartAttempts+1); restarted {
			record.RestartAttempts++
			saved.LastRestart = types.ObjectValueMust(lastRestartType, map[string]attr.Value{
				"at": saved.AppliedAt, "attempt": types.Int64Value(record.RestartAttempts), "root_cause": types.StringValue(cause),
			})
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, saved)...)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{saved.Name})...)
	savePrivate(ctx, resp.Private, record, &resp.Diagnostics)
	reportUpdate(report, outcome, err)
}

func reportUpdate(report *reporter, outcome reconcile.Outcome, err error) {
	const accept = "To accept it as it is, set wait_for_healthy = false."
	switch {
	case err == nil:
	case errors.Is(err, lifecycle.ErrNotBegun):
		report.fail("Update was not begun", err)
	case outcome.RolledBack && outcome.Event == reconcile.Passed:
		report.fail("Update was rolled back", err, "State has the old config, so the next apply tries the change again.")
	case outcome.RolledBack:
		report.fail(notProven(err), err, "State has the old config, and each apply checks the connector again until it is healthy. "+accept)
	case outcome.Unproven():
		report.fail(notProven(err), err, "The update is stored, and each apply checks it again until it is healthy. "+accept)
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
