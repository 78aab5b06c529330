package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
)

type offsetsDataSource struct{ dataSourceBase }

type offsetsDataModel struct {
	readTimeouts
	Connector types.String `tfsdk:"connector"`
	Sink      types.List   `tfsdk:"sink"`
	Source    types.List   `tfsdk:"source"`
}

func (*offsetsDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "The offsets that a connector has committed, in the shape that the resources take. Needs Kafka 3.5.", map[string]schema.Attribute{
		"connector": schema.StringAttribute{Required: true, Validators: validName, MarkdownDescription: "Name of the connector, which must exist."},
		"sink": schema.ListAttribute{
			Computed: true, ElementType: sinkOffsetType, MarkdownDescription: "A sink's offsets, sorted by topic and partition. Empty for a source.",
		},
		"source": schema.ListAttribute{
			Computed: true, ElementType: sourceOffsetType, MarkdownDescription: "A source's partitions and offsets as JSON, sorted by partition. Empty for a sink.",
		},
	})
}

func (d *offsetsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &offsetsDataModel{}, "Cannot read offsets")
}

func (m *offsetsDataModel) subject() string { return m.Connector.ValueString() }

func (m *offsetsDataModel) fill(ctx context.Context, report *reporter) error {
	live, offsets, err := report.connector().StoredOffsets(ctx, connect.FeatureReadOffsets)
	if err == nil {
		m.Sink, m.Source = offsetLists(live.Info.Type, offsets)
	}
	return err
}
