package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *offsetsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	record := loadPrivate[reconcile.OffsetsRecord](ctx, req.Private, &resp.Diagnostics)
	if req.Plan.Raw.Equal(req.State.Raw) && record.LeftStopped == "" {
		return
	}
	var plan offsetsModel
	var state *offsetsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if resp.Diagnostics.Append(req.State.Get(ctx, &state)...); resp.Diagnostics.HasError() {
		return
	}
	if state == nil {
		record = reconcile.OffsetsRecord{} // a replacement is handed the old object's
	}
	report := r.reportPlan(plan.Connector.ValueString(), req, &resp.Diagnostics)
	move := pending(record, state, &plan, &resp.Diagnostics)
	undecided := !record.Imported && (!plan.isKnown(ctx) || !fullyKnown(ctx, plan.Triggers))

	plan.ID, plan.AppliedAt, plan.Previous = plan.Connector, types.StringUnknown(), types.ObjectUnknown(offsetListsType)
	if state != nil && move.IsEmpty() && !undecided {
		plan.Previous = state.Previous
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)

	if (undecided || !move.IsEmpty()) && r.offline == nil && report.name != "" &&
		!report.check(conflictingChanges, report.connector().Intend(func(i *reconcile.Intent) { i.MovesOffsets = true })) {
		return
	}
	switch {
	case undecided:
		report.Warn("Offsets may be written", "Some values are not known until apply. Entries that then turn out to have changed are written, and all are if triggers has changed.")
	case !move.IsEmpty():
		previewMove(ctx, report, move)
	case record.LeftStopped != "":
		report.warnf("Connector will be resumed", "The last apply left %q stopped. This one sets it to %s, and writes no offsets.", record.LeftStopped, stateText(record.RestoreTo))
	}
}
