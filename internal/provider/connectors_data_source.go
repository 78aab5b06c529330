package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type connectorsDataSource struct{ dataSourceBase }

type connectorsModel struct {
	readTimeouts
	filterModel
	SettleTime types.String `tfsdk:"settle_time"`
	MinTasks   types.Int64  `tfsdk:"min_tasks"`

	Connectors           map[string]summaryModel `tfsdk:"connectors"`
	MissingNames         []string                `tfsdk:"missing_names"`
	FailedConnectorCount types.Int64             `tfsdk:"failed_connector_count"`
	FailedTaskCount      types.Int64             `tfsdk:"failed_task_count"`
	Healthy              types.Bool              `tfsdk:"healthy"`
}

// summaryModel is the status of one connector.
type summaryModel struct {
	Type             types.String `tfsdk:"type"`
	Class            types.String `tfsdk:"class"`
	State            types.String `tfsdk:"state"`
	WorkerID         types.String `tfsdk:"worker_id"`
	Topics           []string     `tfsdk:"topics"`
	TaskCount        types.Int64  `tfsdk:"task_count"`
	RunningTaskCount types.Int64  `tfsdk:"running_task_count"`
	FailedTaskCount  types.Int64  `tfsdk:"failed_task_count"`
	Healthy          types.Bool   `tfsdk:"healthy"`
	RootCause        types.String `tfsdk:"root_cause"`
}

func summaryAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"type":               computedString("`source` or `sink`."),
		"class":              computedString("`connector.class`, as configured."),
		"state":              computedString("State of the connector itself, in upper case. `UNASSIGNED` if it has not started yet."),
		"worker_id":          computedString("Worker that runs the connector itself."),
		"topics":             computedStrings("Topics in the config's `topics`, `topic` or `kafka.topic`, sorted."),
		"task_count":         computedInt("Number of tasks."),
		"running_task_count": computedInt("Number of RUNNING tasks."),
		"failed_task_count":  computedInt("Number of FAILED tasks."),
		"healthy":            computedBool("Whether the connector and all its tasks are running, with at least `min_tasks` of them, or all paused, or all stopped."),
		"root_cause":         computedString("Why it is not healthy, in one line and redacted. Empty if it is."),
	}
}

func summarize(report lifecycle.Report) summaryModel {
	tasks := map[connect.State]int64{}
	for _, task := range report.Tasks {
		tasks[task.State]++
	}
	return summaryModel{
		Type:             types.StringValue(report.Type),
		Class:            types.StringValue(report.Class),
		State:            types.StringValue(string(report.State)),
		WorkerID:         types.StringValue(report.WorkerID),
		Topics:           nonNil(report.Topics),
		TaskCount:        types.Int64Value(int64(len(report.Tasks))),
		RunningTaskCount: types.Int64Value(tasks[connect.Running]),
		FailedTaskCount:  types.Int64Value(tasks[connect.Failed]),
		Healthy:          types.BoolValue(report.Verdict.Condition == reconcile.Healthy),
		RootCause:        types.StringValue(report.Cause()),
	}
}

func (*connectorsDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "The health of many connectors, from a fixed number of requests. With `settle_time`, one health gate for a whole fleet.",
		withFilters(map[string]schema.Attribute{
			"names": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				MarkdownDescription: "Only connectors with these names. As a result, the names of the matches, sorted. " +
					"If you set it, give resources `keys(connectors)` instead, since a plan takes the configured list for the result. Default: all.",
			},
			"settle_time": schema.StringAttribute{
				Optional: true, Validators: validDuration,
				MarkdownDescription: "First wait until every match has held steady, healthy or failed, for this long. " +
					"One that has not by the read timeout is reported as not healthy. Default: no wait.",
			},
			"min_tasks": schema.Int64Attribute{Optional: true, Validators: validCount, MarkdownDescription: minTasksDescription},

			"connectors": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "The matches, by name.", NestedObject: schema.NestedAttributeObject{Attributes: summaryAttributes()},
			},
			"missing_names":          computedStrings("Those of `names` that no connector has, sorted."),
			"failed_connector_count": computedInt("Number of matches that are FAILED or have a FAILED task."),
			"failed_task_count":      computedInt("Number of FAILED tasks among the matches."),
			"healthy":                computedBool("Whether every match is healthy, and none of `names` is missing."),
		}))
}

func (d *connectorsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &connectorsModel{}, "Cannot list connectors")
}

func (m *connectorsModel) fill(ctx context.Context, report *reporter) error {
	wait := reconcile.Wait{Enabled: !m.SettleTime.IsNull(), Settle: durationOr(m.SettleTime, 0), MinTasks: knownInt(m.MinTasks)}
	fleet, err := m.selectFleet(ctx, report.session.cluster, &wait)

	var names []attr.Value
	var failedConnectors, failedTasks int64
	healthy := len(fleet.Missing) == 0
	m.Connectors = map[string]summaryModel{}
	for _, connector := range report.session.cluster.Describe(ctx, fleet) {
		summary := summarize(connector)
		m.Connectors[connector.Name], names = summary, append(names, types.StringValue(connector.Name))
		healthy, failedTasks = healthy && summary.Healthy.ValueBool(), failedTasks+summary.FailedTaskCount.ValueInt64()
		if reconcile.HasFailure(fleet.Connectors[connector.Name]) {
			failedConnectors++
		}
	}
	m.Names, m.MissingNames = types.ListValueMust(types.StringType, names), nonNil(fleet.Missing)
	m.FailedConnectorCount, m.FailedTaskCount, m.Healthy = types.Int64Value(failedConnectors), types.Int64Value(failedTasks), types.BoolValue(healthy)
	return err
}
