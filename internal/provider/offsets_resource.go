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
	moveModel
	Connector types.String   `tfsdk:"connector"`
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
		"triggers": schema.MapAttribute{
			Optional: true, ElementType: types.StringType, MarkdownDescription: "Any change makes the whole move again. Default: none.",
		},
		"id":         schema.StringAttribute{Computed: true, MarkdownDescription: "The same as `connector`."},
		"applied_at": schema.StringAttribute{Computed: true, MarkdownDescription: "Time of the last create or update, in RFC 3339, whether or not it wrote."},
		"previous": schema.ObjectAttribute{
			Computed: true, AttributeTypes: offsetListsType,
			MarkdownDescription: "What the last write replaced, in the shape of `sink` and `source`. Paste it back to undo the write, which needs no `allow_unchecked`.",
		},
	}
	maps.Copy(attributes, moveAttributes())
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Moves a connector's offsets, once: it stops the connector, writes, reads back and restores the run state. " +
			"Progress afterwards is not drift, an edit writes only what changed, and destroying it changes nothing. Needs Kafka 3.6.",
		Attributes: attributes,
		Blocks:     timeoutsBlock(ctx, false),
	}
}

func (*offsetsResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config offsetsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.validate(&resp.Diagnostics)
	}
}

func (m *offsetsModel) declaration(diags *diag.Diagnostics) *reconcile.OffsetsDeclaration {
	if m == nil {
		return nil
	}
	return &reconcile.OffsetsDeclaration{Move: m.move(diags), Triggers: knownStrings(m.Triggers)}
}

// pending is what an apply of plan has to write. state is nil at creation.
func pending(record reconcile.OffsetsRecord, state, plan *offsetsModel, diags *diag.Diagnostics) reconcile.OffsetMove {
	move := record.Pending(state.declaration(diags), plan.declaration(diags))
	if state == nil {
		return move
	}
	return move.Undoing(parseOffsets(path.Root("previous"), field[types.List](state.Previous, "sink"), types.ListNull(sourceOffsetType), diags).Offsets())
}

func previousOffsets(moved lifecycle.Moved) types.Object {
	sink, source := offsetLists(moved.Type, moved.Previous)
	return types.ObjectValueMust(offsetListsType, map[string]attr.Value{"sink": sink, "source": source})
}
