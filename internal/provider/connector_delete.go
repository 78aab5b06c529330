package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *connectorResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	record := loadPrivate[reconcile.Record](ctx, req.Private, &resp.Diagnostics)
	report := r.online(state.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, state.Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}
	config := state.config()
	report.redactor.AddDeclaration(config)
	for _, key := range slices.Concat(connectorconfig.Keys(config.Merged()), record.WriteOnlyKeys, record.HeldKeys) {
		r.retiredKeys.Store(key, nil)
	}
	report.check("Cannot delete connector", report.connector().Delete(ctx, record.Destroying))
}
