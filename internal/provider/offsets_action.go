package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

var (
	_ action.ActionWithModifyPlan     = (*moveOffsetsAction)(nil)
	_ action.ActionWithValidateConfig = (*moveOffsetsAction)(nil)
)

type moveOffsetsAction struct{ actionBase }

type moveOffsetsModel struct {
	actionModel
	moveModel
}

func (*moveOffsetsAction) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	attributes := map[string]schema.Attribute{}
	for name, attribute := range moveAttributes() {
		attributes[name] = attribute
	}
	resp.Schema = actionSchema(ctx, "Moves a connector's offsets each time it is invoked, as `kafka-connect_connector_offsets` does once, and prints what would undo that. "+
		"It keeps the run state and leaves nothing in Terraform's state. Needs Kafka 3.6.", attributes)
}

func (*moveOffsetsAction) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	var model moveOffsetsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); !resp.Diagnostics.HasError() {
		model.validate(&resp.Diagnostics)
	}
}

func (a *moveOffsetsAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	var model moveOffsetsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
		return
	}
	report := a.report(model.Connector.ValueString(), &resp.Diagnostics)
	if move := model.move(&resp.Diagnostics); !model.isKnown(ctx) {
		report.Warn("Offsets may be written", "Some values are not known until apply.")
	} else if !move.IsEmpty() {
		previewMove(ctx, report, move)
	}
}

func (a *moveOffsetsAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var model moveOffsetsModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	model.validate(&resp.Diagnostics) // values may have been unknown until now
	move := model.move(&resp.Diagnostics)
	a.invokeReporting(ctx, model.actionModel, resp, cannotMove, func(ctx context.Context, report *reporter) error {
		if move.IsEmpty() {
			report.Progress("There are no offsets to write")
			return nil
		}
		moved, err := report.connector().MoveOffsets(ctx, move, a.wait)
		if err != nil {
			return err
		}
		report.Progress(undoText(*moved))
		if moved.RestoreErr != nil { // unlike a resource, an action has no later apply to mend this
			report.fail(leftStoppedSummary, fmt.Errorf("the offsets are written, but %w", moved.RestoreErr), "Do not invoke this again: it would move them again.")
		}
		return nil
	})
}

// undoText is the arguments that take a move back.
func undoText(moved lifecycle.Moved) string {
	if len(moved.Previous) == 0 {
		return "Offsets are reset. None were listed before, so there is nothing to write back."
	}
	lines := []string{"Offsets are written. To undo that, invoke the action with these arguments in place of the move's:"}
	if moved.Type == connect.TypeSink {
		lines = append(lines, "allow_unchecked = true")
	}
	entries := make([]string, len(moved.Previous))
	for i, previous := range moved.Previous {
		entries[i] = fmt.Sprintf("  { partition = %s, offset = %s },", fieldsHCL(previous.Partition), fieldsHCL(previous.Offset))
		if moved.Type == connect.TypeSink {
			topic, partition, offset := reconcile.SinkPosition(previous)
			entries[i] = fmt.Sprintf("  { topic = %q, partition = %d, offset = %s },", topic, partition, numberHCL(offset))
		}
	}
	return strings.Join(slices.Concat(lines, []string{moved.Type + " = ["}, entries, []string{"]"}), "\n")
}

var hclEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "${", "$${", "%{", "%%{")

// fieldsHCL is a string, since jsonencode would turn 1.0 into 1.
func fieldsHCL(fields connect.Fields) string {
	if fields == nil {
		return "null"
	}
	return `"` + hclEscaper.Replace(fields.String()) + `"`
}

func numberHCL(number *int64) string {
	if number == nil {
		return "null"
	}
	return fmt.Sprint(*number)
}
