package provider

import (
	"context"
	"maps"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// withFilters adds the arguments of filterModel that attributes lacks.
func withFilters(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	all := map[string]schema.Attribute{
		"names":       schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Only connectors with these names. Default: all."},
		"name_regex":  schema.StringAttribute{Optional: true, Validators: validRegexp, MarkdownDescription: "Only connectors whose name matches this RE2 expression. Default: all."},
		"type":        schema.StringAttribute{Optional: true, Validators: validType, MarkdownDescription: "Only `source` or only `sink` connectors. Default: both."},
		"class":       schema.StringAttribute{Optional: true, MarkdownDescription: "Only connectors of this class, by full name or alias. Default: all."},
		"state":       schema.StringAttribute{Optional: true, Validators: validAnyState, MarkdownDescription: "Only connectors in this state, such as `running` or `failed`, in any letter case. Default: all."},
		"failed_only": schema.BoolAttribute{Optional: true, MarkdownDescription: "Only connectors that are FAILED or have a FAILED task. Default: `false`."},
	}
	maps.Copy(all, attributes)
	return all
}

type filterModel struct {
	Names      types.List   `tfsdk:"names"`
	NameRegex  types.String `tfsdk:"name_regex"`
	Type       types.String `tfsdk:"type"`
	Class      types.String `tfsdk:"class"`
	State      types.String `tfsdk:"state"`
	FailedOnly types.Bool   `tfsdk:"failed_only"`
}

func (m filterModel) selectFleet(ctx context.Context, cluster *lifecycle.Cluster, wait *reconcile.Wait) (_ lifecycle.Fleet, err error) {
	filter := lifecycle.Filter{Type: m.Type.ValueString(), Class: m.Class.ValueString(), State: stateOf(m.State), FailedOnly: m.FailedOnly.ValueBool()}
	if !m.Names.IsNull() {
		filter.Names = map[string]bool{}
		for _, name := range elementStrings(m.Names.Elements()) {
			filter.Names[name] = true
		}
	}
	if filter.NameRegex, err = regexp.Compile(m.NameRegex.ValueString()); err != nil {
		return lifecycle.Fleet{}, err
	}
	return cluster.Select(ctx, filter, wait)
}
