package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *offsetsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan offsetsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Create, &resp.Diagnostics)
	defer cancel()

	var record reconcile.OffsetsRecord
	plan.Previous = previousOffsets(lifecycle.Moved{})
	if r.write(ctx, &plan, plan.move(&resp.Diagnostics), &record, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		savePrivate(ctx, resp.Private, record, &resp.Diagnostics)
	}
}

func (r *offsetsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state offsetsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	record := loadPrivate[reconcile.OffsetsRecord](ctx, req.Private, &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Update, &resp.Diagnostics)
	defer cancel()

	owed := record
	plan.Previous = state.Previous
	if !r.write(ctx, &plan, pending(record, &state, &plan, &resp.Diagnostics), &record, &resp.Diagnostics) {
		return
	}
	if owed.LeftStopped != "" { // an earlier apply could not set its state
		report := r.report(owed.LeftStopped, &resp.Diagnostics)
		outcome, err := report.connector().Update(ctx, reconcile.Update{State: owed.RestoreTo, Wait: r.wait})
		if report.check("Cannot resume connector", err); outcome.State && record.LeftStopped == owed.LeftStopped {
			record = reconcile.OffsetsRecord{}
		}
	}
	record.Imported = false
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	savePrivate(ctx, resp.Private, record, &resp.Diagnostics)
}

// write carries out the move, if there is one, and reports whether the plan now holds.
func (r *offsetsResource) write(ctx context.Context, plan *offsetsModel, move reconcile.OffsetMove, record *reconcile.OffsetsRecord, diags *diag.Diagnostics) bool {
	report := r.online(plan.Connector.ValueString(), diags)
	if diags.HasError() {
		return false
	}
	plan.AppliedAt = now()
	if move.IsEmpty() {
		return true
	}
	moved, err := report.connector().MoveOffsets(ctx, move, r.wait)
	if !report.check(cannotMove, err, moveAdvice(err)...) {
		return false
	}
	plan.Previous = previousOffsets(*moved)
	if moved.Unrestored != "" {
		record.LeftStopped, record.RestoreTo = report.name, moved.Unrestored
		report.warnf(leftStoppedSummary, "The offsets are written, but %s\n\nThe next apply only sets the state; it does not write offsets again.", moved.RestoreErr)
	}
	return true
}

// Delete changes nothing on the cluster.
func (*offsetsResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
