package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

type pluginsDataSource struct{ dataSourceBase }

type pluginsModel struct {
	readTimeouts
	Class   types.String  `tfsdk:"class"`
	Plugins []pluginModel `tfsdk:"plugins"`
	Keys    []keyModel    `tfsdk:"keys"`
}

type pluginModel struct {
	Class   string `tfsdk:"class"`
	Type    string `tfsdk:"type"`
	Version string `tfsdk:"version"`
}

type keyModel struct {
	Name          string  `tfsdk:"name"`
	Type          string  `tfsdk:"type"`
	Required      bool    `tfsdk:"required"`
	Default       *string `tfsdk:"default"`
	Documentation string  `tfsdk:"documentation"`
}

func pluginsAttribute(description string) schema.ListNestedAttribute {
	return computedObjects(description, map[string]schema.Attribute{
		"class":   computedString("Full class name."),
		"type":    computedString("`source`, `sink`, `converter`, `header_converter`, `transformation` or `predicate`."),
		"version": computedString("Version, or empty if the plugin gives none. From Kafka 4.1, a class is listed once for each installed version."),
	})
}

func pluginModels(plugins []connect.Plugin) []pluginModel {
	models := make([]pluginModel, len(plugins))
	for i, plugin := range plugins {
		models[i] = pluginModel(plugin)
	}
	return models
}

func (*pluginsDataSource) Schema(ctx context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = dataSourceSchema(ctx, "The plugins that a worker has, and the config keys of one of them.", map[string]schema.Attribute{
		"class": schema.StringAttribute{
			Optional: true, Validators: []validator.String{stringvalidator.LengthAtLeast(1)},
			MarkdownDescription: "Only this class, by full name or alias, and fill `keys`. It must be installed. Default: all.",
		},
		"plugins": pluginsAttribute("The plugins, sorted by class."),
		"keys": computedObjects("With `class`, the keys that it declares, sorted by name. Otherwise empty.", map[string]schema.Attribute{
			"name":          computedString("The key."),
			"type":          computedString("Kafka's type for it, such as `STRING`, `INT` or `PASSWORD`."),
			"required":      computedBool("Whether it has no default."),
			"default":       computedString("Its default, or null."),
			"documentation": computedString("The plugin's own description of it."),
		}),
	})
}

func (d *pluginsDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.read(ctx, req, resp, &pluginsModel{}, "Cannot read plugins")
}

func (m *pluginsModel) fill(ctx context.Context, report *reporter) error {
	client := report.session.cluster.Client()
	plugins, err := client.Plugins(ctx)
	m.Plugins, m.Keys = pluginModels(plugins), []keyModel{}
	if err != nil || m.Class.IsNull() {
		return err
	}
	matches := lifecycle.PluginsOfClass(plugins, m.Class.ValueString())
	if len(matches) == 0 {
		return errors.New(lifecycle.UnknownClass(plugins, m.Class.ValueString()))
	}
	m.Plugins = pluginModels(matches)
	keys, err := client.PluginKeys(ctx, matches[0].Class)
	for _, key := range keys {
		m.Keys = append(m.Keys, keyModel(key))
	}
	return err
}
