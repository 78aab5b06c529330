package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const offsetsTypeName = typeName + "_connector_offsets"

var (
	_ resource.ResourceWithConfigure      = (*offsetsResource)(nil)
	_ resource.ResourceWithImportState    = (*offsetsResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*offsetsResource)(nil)
	_ resource.ResourceWithValidateConfig = (*offsetsResource)(nil)
)

type offsetsResource struct{ resourceBase }

type offsetsModel struct {
	Connector types.String   `tfsdk:"connector"`
	Sink      types.List     `tfsdk:"sink"`
	Source    types.List     `tfsdk:"source"`
	Reset     types.Bool     `tfsdk:"reset"`
	Triggers  types.Map      `tfsdk:"triggers"`
	Timeouts  timeouts.Value `tfsdk:"timeouts"`

	ID        types.String `tfsdk:"id"`
	AppliedAt types.String `tfsdk:"applied_at"`
	Previous  types.Object `tfsdk:"previous"`
}

func (*offsetsResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"connector": schema.StringAttribute{
			Required: true, Validators: validName,
			MarkdownDescription: "Name of the connector. Prefer text to a reference, since a connector whose apply is red would block its own repair. A change writes nothing.",
		},
		"reset": schema.BoolAttribute{
			Optional: true, MarkdownDescription: "Delete all of the connector's offsets, in place of giving `sink` or `source`. Default: `false`.",
		},
		"triggers": schema.MapAttribute{
			Optional: true, ElementType: types.StringType, MarkdownDescription: "Any change writes every entry again, or resets again. Default: none.",
		},
		"id":         schema.StringAttribute{Computed: true, MarkdownDescription: "The same as `connector`."},
		"applied_at": schema.StringAttribute{Computed: true, MarkdownDescription: "Time of the last create or update, in RFC 3339, whether or not it wrote."},
		"previous": schema.ObjectAttribute{
			Computed: true, AttributeTypes: offsetListsType,
			MarkdownDescription: "What the last write replaced, in the shape of `sink` and `source`. Paste it back to undo the write.",
		},
	}
	maps.Copy(attributes, offsetEntryAttributes(true))
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Moves a connector's offsets, once: it stops the connector, writes, reads back and restores the run state. " +
			"Progress afterwards is not drift, an edit writes only the entries that changed, and destroying it changes nothing. Needs Kafka 3.6.",
		Attributes: attributes,
		Blocks:     timeoutsBlock(ctx, false),
	}
}

func (*offsetsResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config offsetsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); resp.Diagnostics.HasError() {
		return
	}
	switch move := config.declaration(&resp.Diagnostics).Move; {
	case config.Sink.IsNull() && config.Source.IsNull() && config.Reset.IsNull():
		resp.Diagnostics.AddError("No offsets to write", "Set one of sink, source and reset.")
	case move.Reset && len(move.Entries) > 0:
		resp.Diagnostics.AddAttributeError(path.Root("reset"), "Conflicting offsets", "A reset deletes all offsets. Set reset or give entries, not both.")
	}
}

func (m *offsetsModel) declaration(diags *diag.Diagnostics) *reconcile.OffsetsDeclaration {
	if m == nil {
		return nil
	}
	move := parseOffsets(path.Empty(), m.Sink, m.Source, diags)
	move.Reset = m.Reset.ValueBool()
	return &reconcile.OffsetsDeclaration{Move: move, Triggers: knownStrings(m.Triggers)}
}

func previousOffsets(moved lifecycle.Moved) types.Object {
	sink, source := offsetLists(moved.Type, moved.Previous)
	return types.ObjectValueMust(offsetListsType, map[string]attr.Value{"sink": sink, "source": source})
}
