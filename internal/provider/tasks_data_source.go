package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

type tasksDataSource struct{ dataSourceBase }

type tasksModel struct {
	readTimeouts
	Connector types.String `tfsdk:"connector"`
	State     types.String `tfsdk:"state"`

	Tasks           []taskModel `tfsdk:"tasks"`
	StaleConfigKeys []string    `tfsdk:"stale_config_keys"`
}

type taskModel struct {
	Connector string `tfsdk:"connector"`
	ID        int    `tfsdk:"id"`
	State     string `tfsdk:"state"`
	WorkerID  string `tfsdk:"worker_id"`
	Trace     string `tfsdk:"trace"`
	RootCause string `tfsdk:"root_cause"`
}

func (*tasksDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "The tasks of one connector or of all, with the causes of their failures.", map[string]schema.Attribute{
		"connector": schema.StringAttribute{Optional: true, Validators: validName, MarkdownDescription: "Only tasks of this connector, which must exist. Default: all."},
		"state": schema.StringAttribute{
			Optional: true, Validators: validAnyState, MarkdownDescription: "Only tasks in this state, such as `failed`, in any letter case. Default: all.",
		},
		"tasks": computedObjects("The tasks, sorted by connector and ID.", map[string]schema.Attribute{
			"connector":  computedString("Name of the task's connector."),
			"id":         computedInt("Number of the task, from 0."),
			"state":      computedString("State, in upper case. `UNASSIGNED` if it has not started yet."),
			"worker_id":  computedString("Worker that runs the task."),
			"trace":      schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "Java stack trace of a failure, redacted, or empty."},
			"root_cause": computedString("Innermost cause in `trace`, in one line, or empty."),
		}),
		"stale_config_keys": computedStrings("With `connector`, the keys of its config that its tasks lack or have old values for, sorted. " +
			"Always empty for a plugin whose task configs do not mirror the connector's."),
	})
}

func (d *tasksDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &tasksModel{}, "Cannot read tasks")
}

func (m *tasksModel) subject() string { return m.Connector.ValueString() }

func (m *tasksModel) fill(ctx context.Context, report *reporter) error {
	m.Tasks, m.StaleConfigKeys = []taskModel{}, []string{}
	if cluster := report.session.cluster; m.Connector.IsNull() {
		fleet, err := cluster.Select(ctx, lifecycle.Filter{}, nil)
		for _, connector := range cluster.Describe(ctx, fleet) {
			m.add(connector)
		}
		return err
	}
	live, err := report.connector().Current(ctx)
	if err != nil {
		return err
	}
	m.add(report.connector().Describe(ctx, live))
	configs, err := report.session.cluster.Client().TaskConfigs(ctx, report.name)
	m.StaleConfigKeys = nonNil(connectorconfig.AllStaleKeys(live.Info.Config, configs))
	return err
}

func (m *tasksModel) add(connector lifecycle.Report) {
	for _, task := range connector.Tasks {
		if m.State.IsNull() || stateOf(m.State) == task.State {
			m.Tasks = append(m.Tasks, taskModel{connector.Name, task.ID, string(task.State), task.WorkerID, task.Trace, task.RootCause})
		}
	}
}
