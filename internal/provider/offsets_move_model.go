package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// moveModel is the arguments that the offsets resource and the action share.
type moveModel struct {
	To             types.String `tfsdk:"to"`
	Topics         types.Set    `tfsdk:"topics"`
	Sink           types.List   `tfsdk:"sink"`
	Source         types.List   `tfsdk:"source"`
	Reset          types.Bool   `tfsdk:"reset"`
	AllowUnchecked types.Bool   `tfsdk:"allow_unchecked"`
}

func moveAttributes() map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{
		"to": schema.StringAttribute{
			Optional: true, Validators: []validator.String{stringCheck{"destination", checkDestination}},
			MarkdownDescription: "Moves a sink to `earliest`, `latest`, or the first record at or after a time in RFC 3339, such as `2026-03-01T09:00:00Z`. " +
				"A partition with no such record goes to its end. Needs the provider's `kafka`.",
		},
		"topics": schema.SetAttribute{
			Optional: true, ElementType: types.StringType,
			Validators:          []validator.Set{setvalidator.SizeAtLeast(1), setvalidator.NoNullValues(), setvalidator.ValueStringsAre(stringvalidator.LengthAtLeast(1))},
			MarkdownDescription: "The topics that `to` moves. Default: all that the sink reads, by `topics` or `topics.regex`.",
		},
		"reset": schema.BoolAttribute{
			Optional: true, MarkdownDescription: "Delete all of the connector's offsets, in place of giving `to`, `sink` or `source`. Default: `false`.",
		},
		"allow_unchecked": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Write a `sink` offset that is beyond the stored one, or has none before it, when the provider has no `kafka` to check it with. " +
				"With `kafka`, it allows an offset that retention has deleted, but never one past the end. Default: `false`.",
		},
	}
	maps.Copy(attributes, offsetEntryAttributes(true))
	return attributes
}

func checkDestination(text string) error {
	_, err := reconcile.ParseDestination(text)
	return err
}

func (m moveModel) validate(diags *diag.Diagnostics) {
	switch move := m.move(diags); {
	case m.To.IsNull() && m.Sink.IsNull() && m.Source.IsNull() && m.Reset.IsNull():
		diags.AddError("No offsets to write", `Set one of "to", "sink", "source" and "reset".`)
	case move.Reset && len(move.Entries) > 0:
		diags.AddAttributeError(path.Root("reset"), "Conflicting offsets", "A reset deletes all offsets. Set reset or give entries, not both.")
	case move.To != nil && (move.Reset || len(move.Entries) > 0):
		diags.AddAttributeError(path.Root("to"), "Conflicting offsets", `Set only one of "to", "sink", "source" and "reset".`)
	case m.To.IsNull() && len(m.Topics.Elements()) > 0:
		diags.AddAttributeError(path.Root("topics"), "Nowhere to move topics to", `topics only limits a move by "to". Set that too, or remove topics.`)
	}
}

// isKnown reports whether the move can be told before the apply.
func (m moveModel) isKnown(ctx context.Context) bool {
	return fullyKnown(ctx, m.To, m.Topics, m.Sink, m.Source, m.Reset, m.AllowUnchecked)
}

func (m moveModel) move(diags *diag.Diagnostics) reconcile.OffsetMove {
	move := parseOffsets(path.Empty(), m.Sink, m.Source, diags)
	move.Reset, move.AllowUnchecked = m.Reset.ValueBool(), m.AllowUnchecked.ValueBool()
	if to, err := reconcile.ParseDestination(m.To.ValueString()); err == nil {
		to.Topics = slices.Sorted(slices.Values(elementStrings(m.Topics.Elements())))
		move.Type, move.To = connect.TypeSink, &to
	}
	return move
}
