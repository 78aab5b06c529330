package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/datasource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func (p *connectProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &clusterDataSource{dataSourceBase{name: "cluster"}} },
		func() datasource.DataSource { return &connectorDataSource{dataSourceBase{name: "connector"}} },
		func() datasource.DataSource { return &connectorsDataSource{dataSourceBase{name: "connectors"}} },
		func() datasource.DataSource { return &offsetsDataSource{dataSourceBase{name: "connector_offsets"}} },
		func() datasource.DataSource { return &pluginsDataSource{dataSourceBase{name: "plugins"}} },
		func() datasource.DataSource { return &progressDataSource{dataSourceBase{name: "progress"}} },
		func() datasource.DataSource { return &tasksDataSource{dataSourceBase{name: "tasks"}} },
	}
}

// readTimeouts is the part of every data source's model that holds its timeouts block.
type readTimeouts struct {
	Timeouts timeouts.Value `tfsdk:"timeouts"`
}

func (t readTimeouts) limit() timeouts.Value { return t.Timeouts }
func (readTimeouts) subject() string         { return "" }

func dataSourceSchema(ctx context.Context, description string, attributes map[string]schema.Attribute) schema.Schema {
	return schema.Schema{
		MarkdownDescription: description,
		Attributes:          attributes,
		Blocks:              map[string]schema.Block{"timeouts": timeouts.BlockWithOpts(ctx, timeouts.Opts{ReadDescription: timeoutDescription})},
	}
}

// dataModel is a data source's arguments and results.
type dataModel interface {
	limit() timeouts.Value
	// subject is the connector that it is about, if it is about one.
	subject() string
	fill(context.Context, *reporter) error
}

// read decodes a data source's arguments into model, completes it, and saves it.
func (s *dataSourceBase) read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse, model dataModel, failure string) {
	resp.Diagnostics.Append(req.Config.Get(ctx, model)...)
	report := s.online(model.subject(), &resp.Diagnostics)
	limited, cancel := withTimeout(ctx, model.limit().Read, &resp.Diagnostics)
	defer cancel()
	if !resp.Diagnostics.HasError() && report.check(failure, model.fill(limited, report)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, model)...)
	}
}

func computedString(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func computedInt(description string) schema.Int64Attribute {
	return schema.Int64Attribute{Computed: true, MarkdownDescription: description}
}

func computedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: description}
}

func computedStrings(description string) schema.ListAttribute {
	return schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

func computedObjects(description string, attributes map[string]schema.Attribute) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{Computed: true, MarkdownDescription: description, NestedObject: schema.NestedAttributeObject{Attributes: attributes}}
}
