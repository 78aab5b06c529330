package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const willMoveSummary = "Offsets will be written"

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
	move := record.Pending(state.declaration(&resp.Diagnostics), plan.declaration(&resp.Diagnostics))
	undecided := !record.Imported && !fullyKnown(ctx, plan.Sink, plan.Source, plan.Reset, plan.Triggers)

	plan.ID, plan.AppliedAt, plan.Previous = plan.Connector, types.StringUnknown(), types.ObjectUnknown(offsetListsType)
	if state != nil && move.IsEmpty() && !undecided {
		plan.Previous = state.Previous
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)

	switch {
	case undecided:
		report.Warn("Offsets may be written", "Some values are not known until apply. Entries that then turn out to have changed are written, and all are if triggers has changed.")
	case !move.IsEmpty():
		r.preview(ctx, report, move)
	case record.LeftStopped != "":
		report.warnf("Connector will be resumed", "The last apply left %q stopped. This one sets it to %s, and writes no offsets.", record.LeftStopped, stateText(record.RestoreTo))
	}
}

// preview shows the stored and the new offsets, and refuses a move that cannot work.
func (r *offsetsResource) preview(ctx context.Context, report *reporter, move reconcile.OffsetMove) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	var live connect.Connector
	var stored []connect.Offset
	err := r.offline
	if err == nil && report.name == "" {
		err = errors.New("the connector's name is not known until apply")
	}
	if err == nil {
		live, stored, err = report.connector().StoredOffsets(ctx, connect.FeatureWriteOffsets)
	}
	if errors.Is(err, connect.ErrUnsupported) {
		report.fail("Kafka Connect is too old", err)
		return
	} else if err != nil {
		report.warnf(willMoveSummary, "The apply will write:\n%s\n\nThe stored offsets cannot be shown: %s", move.Targets(), err)
		return
	}

	pause := "The connector will be stopped for a moment."
	if reconcile.RunStateOf(live, "").Likely == connect.Stopped {
		pause = "The connector is stopped, and will stay so."
	}
	detail := fmt.Sprintf("%s Stored now -> new:\n%s", pause, move.Preview(live.Info.Type, stored))
	// The connector may yet reach what expect says.
	if err := move.Check(live.Info.Type, stored); errors.Is(err, reconcile.ErrUnexpectedOffset) {
		detail += fmt.Sprintf("\n\nAs things stand the apply will fail: %s.", err)
	} else if err != nil {
		report.fail("Invalid offsets", err)
		return
	}
	report.Warn(willMoveSummary, detail)
}
