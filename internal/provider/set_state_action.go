package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type setStateAction struct{ actionBase }

type setStateModel struct {
	actionModel
	MinTasks types.Int64  `tfsdk:"min_tasks"`
	State    types.String `tfsdk:"state"`
}

func (*setStateAction) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = actionSchema(ctx, "Pauses, stops or resumes a connector, as for a maintenance window. "+
		"Use it where the resource's `state` is unset, or the next apply sets that again.", map[string]schema.Attribute{
		"min_tasks": schema.Int64Attribute{Optional: true, Validators: validCount, MarkdownDescription: minTasksDescription},
		"state": schema.StringAttribute{
			Required: true, Validators: validRunState, MarkdownDescription: "`running`, `paused` or `stopped`, in any letter case. `stopped` needs Kafka 3.5.",
		},
	})
}

func (a *setStateAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var model setStateModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	a.invoke(ctx, model.actionModel, resp, "Cannot set the connector's state", func(ctx context.Context, connector *lifecycle.Connector) error {
		_, err := connector.Update(ctx, reconcile.Update{State: stateOf(model.State), Verify: true, Wait: a.waitFor(model.MinTasks)})
		return err
	})
}
