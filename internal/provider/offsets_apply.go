package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

func (r *offsetsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan offsetsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Create, &resp.Diagnostics)
	defer cancel()

	var private offsetsPrivate
	plan.Previous = previousOffsets(lifecycle.Moved{})
	if r.write(ctx, &plan, plan.move(&resp.Diagnostics), &private, &resp.Diagnostics) {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		savePrivate(ctx, resp.Private, private, &resp.Diagnostics)
	}
}

func (r *offsetsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, state offsetsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	private := loadPrivate[offsetsPrivate](ctx, req.Private, &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Update, &resp.Diagnostics)
	defer cancel()

	owed := private
	plan.Previous = state.Previous
	if !r.write(ctx, &plan, plan.moveSince(&state, private, &resp.Diagnostics), &private, &resp.Diagnostics) {
		return
	}
	if owed.LeftStopped != "" && r.restore(ctx, owed, &resp.Diagnostics) && private.LeftStopped == owed.LeftStopped {
		private.LeftStopped, private.RestoreTo = "", ""
	}
	private.Imported = false
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	savePrivate(ctx, resp.Private, private, &resp.Diagnostics)
}

// write carries out the move, if there is one, and reports whether the plan now holds.
func (r *offsetsResource) write(ctx context.Context, plan *offsetsModel, move lifecycle.OffsetMove, private *offsetsPrivate, diags *diag.Diagnostics) bool {
	report := r.online(plan.Connector.ValueString(), diags)
	if diags.HasError() {
		return false
	}
	plan.AppliedAt = now()
	if move.IsEmpty() {
		return true
	}
	moved, err := report.connector().MoveOffsets(ctx, move, r.wait)
	if err != nil {
		report.fail("Cannot move offsets", err)
		return false
	}
	plan.Previous = previousOffsets(*moved)
	if moved.Unrestored != "" {
		private.LeftStopped, private.RestoreTo = report.name, moved.Unrestored
	}
	return true
}

// restore sets the state that an earlier apply could not, and reports whether Connect accepted it.
func (r *offsetsResource) restore(ctx context.Context, owed offsetsPrivate, diags *diag.Diagnostics) bool {
	report := r.report(owed.LeftStopped, diags)
	outcome, err := report.connector().Update(ctx, lifecycle.Update{State: owed.RestoreTo, Wait: r.wait})
	if err != nil {
		report.fail("Cannot resume connector", err)
	}
	return outcome.State
}

// Read never looks at offsets: progress is not drift, and neither is the connector's deletion.
func (r *offsetsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.refreshed.Store(true)
	private := loadPrivate[offsetsPrivate](ctx, req.Private, &resp.Diagnostics)
	if private.LeftStopped == "" || r.offline != nil {
		return
	}
	var state offsetsModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	ctx, cancel := withTimeout(ctx, state.Timeouts.Read, &resp.Diagnostics)
	defer cancel()

	report := r.report(private.LeftStopped, &resp.Diagnostics)
	switch live, err := report.connector().Cached(ctx); {
	case errors.Is(err, connect.ErrNotFound), err == nil && live.Status != nil && lifecycle.RunState(live) != connect.Stopped:
		savePrivate(ctx, resp.Private, offsetsPrivate{}, &resp.Diagnostics)
	case err != nil:
		report.fail("Cannot read connector", err)
	}
}

// Delete changes nothing on the cluster.
func (*offsetsResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (r *offsetsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	report := r.online(req.ID, &resp.Diagnostics)
	if report == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
	defer cancel()
	err := connect.CheckName(req.ID)
	if err == nil {
		_, err = report.connector().Cached(ctx)
	}
	if err != nil {
		report.fail("Cannot import offsets", err, "The import ID is the connector's name.")
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("connector"), req.ID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("previous"), previousOffsets(lifecycle.Moved{}))...)
	savePrivate(ctx, resp.Private, offsetsPrivate{Imported: true}, &resp.Diagnostics)
}
