package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/action/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
)

func (p *connectProvider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{
		func() action.Action { return &moveOffsetsAction{actionBase{name: "move_offsets"}} },
		func() action.Action { return &restartAction{actionBase{name: "restart"}} },
		func() action.Action { return &setStateAction{actionBase{name: "set_state"}} },
	}
}

// actionModel is what every action takes.
type actionModel struct {
	Connector types.String   `tfsdk:"connector"`
	Timeouts  timeouts.Value `tfsdk:"timeouts"`
}

func actionSchema(ctx context.Context, description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"connector": schema.StringAttribute{Required: true, Validators: validName, MarkdownDescription: "Name of the connector."},
	}
	maps.Copy(attributes, own)
	return schema.Schema{
		MarkdownDescription: description + " It waits as the provider's `wait_for_healthy` and `settle_time` say. Needs Terraform 1.14.",
		Attributes:          attributes,
		Blocks:              map[string]schema.Block{"timeouts": timeouts.BlockWithOpts(ctx, timeouts.Opts{InvokeDescription: timeoutDescription})},
	}
}

// invoke runs a procedure on the action's connector, with progress.
func (s *actionBase) invoke(ctx context.Context, model actionModel, resp *action.InvokeResponse, failure string,
	run func(context.Context, *lifecycle.Connector) error,
) {
	s.invokeReporting(ctx, model, resp, failure, func(ctx context.Context, report *reporter) error { return run(ctx, report.connector()) })
}

// invokeReporting is for an action that has more to say than its procedure does.
func (s *actionBase) invokeReporting(ctx context.Context, model actionModel, resp *action.InvokeResponse, failure string,
	run func(context.Context, *reporter) error,
) {
	report := s.online(model.Connector.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, model.Timeouts.Invoke, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}
	report.progress = func(message string) { resp.SendProgress(action.InvokeProgressEvent{Message: message}) }
	report.check(failure, run(ctx, report))
}
