package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type connectorDataSource struct{ dataSourceBase }

type connectorDataModel struct {
	readTimeouts
	Name          types.String `tfsdk:"name"`
	IncludeConfig types.Bool   `tfsdk:"include_config"`
	MinTasks      types.Int64  `tfsdk:"min_tasks"`

	summaryModel
	ActiveTopics []string          `tfsdk:"active_topics"`
	SecretKeys   []string          `tfsdk:"secret_keys"`
	Config       map[string]string `tfsdk:"config"`
}

func (*connectorDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name":           schema.StringAttribute{Required: true, Validators: validName, MarkdownDescription: "Name of the connector, which must exist."},
		"include_config": schema.BoolAttribute{Optional: true, MarkdownDescription: "Whether to fill `config`. Default: `false`."},
		"min_tasks":      schema.Int64Attribute{Optional: true, Validators: validCount, MarkdownDescription: minTasksDescription},
		"active_topics":  computedStrings("Topics that the connector has read or written, sorted. Empty if the worker does not track them."),
		"secret_keys":    computedStrings("Keys of the config that hold a secret or a masked value, sorted."),
		"config": schema.MapAttribute{
			Computed: true, Sensitive: true, ElementType: types.StringType,
			MarkdownDescription: "With `include_config`, the config without `name` and without `secret_keys`, ready to be used for a copy. Otherwise empty.",
		},
	}
	maps.Copy(attributes, summaryAttributes())
	resp.Schema = dataSourceSchema(ctx, "The status of one connector, and on request its config without secrets.", attributes)
}

func (d *connectorDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &connectorDataModel{}, "Cannot read connector")
}

func (m *connectorDataModel) subject() string { return m.Name.ValueString() }

func (m *connectorDataModel) fill(ctx context.Context, report *reporter) error {
	cluster := report.session.cluster
	live, err := report.connector().Current(ctx)
	if err != nil {
		return err
	}
	passwords, err := cluster.PasswordKeys(ctx, live.Info.Config)
	if err != nil {
		return err
	}
	topics, err := cluster.Client().ActiveTopics(ctx, report.name)
	if err != nil {
		return err
	}
	for key, value := range live.Info.Config {
		passwords[key] = passwords[key] || report.redactor.Knows(value)
	}
	observed := connectorconfig.Declaration{}.Observe(live.Info.Config, passwords)
	m.summaryModel = summarize(report.connector().DescribeBy(ctx, live, reconcile.Wait{MinTasks: knownInt(m.MinTasks)}))
	m.ActiveTopics, m.SecretKeys, m.Config = nonNil(slices.Sorted(slices.Values(topics))), nonNil(observed.Withheld), map[string]string{}
	if m.IncludeConfig.ValueBool() {
		m.Config = observed.Plain
	}
	return nil
}
