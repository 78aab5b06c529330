package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type restartAction struct{ actionBase }

type restartModel struct {
	actionModel
	MinTasks     types.Int64 `tfsdk:"min_tasks"`
	IncludeTasks types.Bool  `tfsdk:"include_tasks"`
	OnlyFailed   types.Bool  `tfsdk:"only_failed"`
	TaskID       types.Int64 `tfsdk:"task_id"`
}

func (*restartAction) Schema(ctx context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = actionSchema(ctx, "Restarts a connector, its tasks, only what has failed, or one task. A paused or stopped connector stays so.", map[string]schema.Attribute{
		"min_tasks":     schema.Int64Attribute{Optional: true, Validators: validCount, MarkdownDescription: minTasksDescription},
		"include_tasks": schema.BoolAttribute{Optional: true, MarkdownDescription: "Restart the tasks as well as the connector. Default: `true`."},
		"only_failed":   schema.BoolAttribute{Optional: true, MarkdownDescription: "Restart only what is FAILED. Default: `false`."},
		"task_id": schema.Int64Attribute{
			Optional:            true,
			Validators:          []validator.Int64{int64validator.AtLeast(0), int64validator.ConflictsWith(path.MatchRoot("include_tasks"), path.MatchRoot("only_failed"))},
			MarkdownDescription: "Restart this one task and nothing else. Conflicts with `include_tasks` and `only_failed`. Default: unset.",
		},
	})
}

func (a *restartAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var model restartModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	a.invoke(ctx, model.actionModel, resp, "Restart failed", func(ctx context.Context, connector *lifecycle.Connector) error {
		restart := reconcile.Restart{Scope: connect.RestartScope{IncludeTasks: model.IncludeTasks.ValueBool(), OnlyFailed: model.OnlyFailed.ValueBool()}}
		if !model.TaskID.IsNull() {
			restart.Task = new(int(model.TaskID.ValueInt64()))
		} else if model.IncludeTasks.IsNull() {
			restart.Scope.IncludeTasks = true
		}
		_, err := connector.Update(ctx, reconcile.Update{Restart: &restart, Wait: a.waitFor(model.MinTasks)})
		return err
	})
}
