package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Read never looks at offsets: progress is not drift, and neither is the connector's deletion.
func (r *offsetsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.refreshed.Store(true)
	record := loadPrivate[reconcile.OffsetsRecord](ctx, req.Private, &resp.Diagnostics)
	if record.LeftStopped == "" || r.offline != nil {
		return
	}
	var state offsetsModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	ctx, cancel := withTimeout(ctx, state.Timeouts.Read, &resp.Diagnostics)
	defer cancel()

	report := r.report(record.LeftStopped, &resp.Diagnostics)
	if live, err := report.connector().Cached(ctx); err == nil || errors.Is(err, connect.ErrNotFound) {
		savePrivate(ctx, resp.Private, record.Refresh(live), &resp.Diagnostics)
	} else {
		report.fail("Cannot read connector", err)
	}
}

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
	if !report.check("Cannot import offsets", err, "The import ID is the connector's name.") {
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), req.ID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("connector"), req.ID)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("previous"), previousOffsets(lifecycle.Moved{}))...)
	savePrivate(ctx, resp.Private, reconcile.OffsetsRecord{Imported: true}, &resp.Diagnostics)
}
