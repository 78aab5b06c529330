package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

var _ list.ListResourceWithConfigure = (*connectorResource)(nil)

func (*connectorResource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists connectors for `terraform query`, which can then generate their `import` blocks and configuration, without secrets. Needs Terraform 1.14.",
		Attributes:          map[string]schema.Attribute{},
	}
	for name, attribute := range withFilters(nil) {
		resp.Schema.Attributes[name] = attribute
	}
}

func (r *connectorResource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var diags diag.Diagnostics
	var filter filterModel
	var fleet lifecycle.Fleet
	diags.Append(req.Config.Get(ctx, &filter)...)
	if report := r.online("", &diags); !diags.HasError() {
		ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
		var err error
		fleet, err = filter.selectFleet(ctx, r.cluster, nil)
		report.check("Cannot list connectors", err)
	}
	if diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		ctx, cancel := context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
		names := fleet.Names()
		for i, name := range names {
			result := r.listResult(ctx, req, name, fleet.Connectors[name])
			last := int64(i+1) == req.Limit
			if last && len(names) > i+1 {
				r.report("", &result.Diagnostics).warnf("Not all connectors are listed",
					"%d connectors match, but the list block's limit is %d. Set limit higher.", len(names), req.Limit)
			}
			if !yield(result) || last {
				return
			}
		}
	}
}

// listResult describes a connector as an import would.
func (r *connectorResource) listResult(ctx context.Context, req list.ListRequest, name string, live connect.Connector) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName = name
	result.Diagnostics.Append(result.Identity.Set(ctx, connectorIdentity{types.StringValue(name)})...)
	if !req.IncludeResource {
		return result
	}
	var model connectorModel
	result.Diagnostics.Append(result.Resource.SetAttribute(ctx, path.Root("name"), name)...)
	result.Diagnostics.Append(result.Resource.Get(ctx, &model)...)
	report := r.report(name, &result.Diagnostics)
	stored, err := report.connector().Refresh(ctx, reconcile.Stored{Record: reconcile.Record{Imported: true}}, live)
	if report.check("Cannot read connector", err) {
		model.adopt(stored.Declaration, live.Info.Type)
		result.Diagnostics.Append(result.Resource.Set(ctx, model)...)
	}
	return result
}
