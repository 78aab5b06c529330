package provider

import (
	"context"
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/lifecycle"
)

// The connectors data source and the list resource have the same filters, in schema types of their own.
const (
	namesFilterDescription      = "Only connectors with these names."
	nameRegexFilterDescription  = "Only connectors whose name matches this RE2 expression. Default: all."
	typeFilterDescription       = "Only `source` or only `sink` connectors. Default: both."
	classFilterDescription      = "Only connectors of this class, by full name or alias. Default: all."
	stateFilterDescription      = "Only connectors in this state, such as `running` or `failed`, in any letter case. Default: all."
	failedOnlyFilterDescription = "Only connectors that are FAILED or have a FAILED task. Default: `false`."
)

type filterModel struct {
	Names      types.List   `tfsdk:"names"`
	NameRegex  types.String `tfsdk:"name_regex"`
	Type       types.String `tfsdk:"type"`
	Class      types.String `tfsdk:"class"`
	State      types.String `tfsdk:"state"`
	FailedOnly types.Bool   `tfsdk:"failed_only"`
}

func (m filterModel) selectFleet(ctx context.Context, report *reporter, settle *time.Duration) lifecycle.Fleet {
	filter := lifecycle.Filter{Type: m.Type.ValueString(), Class: m.Class.ValueString(), State: stateOf(m.State), FailedOnly: m.FailedOnly.ValueBool()}
	if !m.Names.IsNull() {
		filter.Names = map[string]bool{}
		for _, name := range elementStrings(m.Names.Elements()) {
			filter.Names[name] = true
		}
	}
	var fleet lifecycle.Fleet
	var err error
	if filter.NameRegex, err = regexp.Compile(m.NameRegex.ValueString()); err == nil {
		fleet, err = report.session.cluster.Select(ctx, filter, settle)
	}
	if err != nil {
		report.fail("Cannot list connectors", err)
	}
	return fleet
}
