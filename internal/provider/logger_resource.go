package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

var (
	_ resource.ResourceWithConfigure   = (*loggerResource)(nil)
	_ resource.ResourceWithImportState = (*loggerResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*loggerResource)(nil)
)

type loggerResource struct{ resourceBase }

type loggerModel struct {
	Name          types.String   `tfsdk:"name"`
	Level         types.String   `tfsdk:"level"`
	PreviousLevel types.String   `tfsdk:"previous_level"`
	Timeouts      timeouts.Value `tfsdk:"timeouts"`
}

func (*loggerResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Sets the level of a logger on the workers, and restores it on destroy.",
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Required: true, Validators: []validator.String{stringCheck{"logger name", connect.CheckLoggerName}},
				PlanModifiers:       []planmodifier.String{stringplanmodifier.RequiresReplace()},
				MarkdownDescription: "A package or class, such as `io.debezium`, or `root`. A change restores the old logger and sets the new one.",
			},
			"level": schema.StringAttribute{
				Required: true, Validators: []validator.String{stringvalidator.OneOfCaseInsensitive("OFF", "FATAL", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "ALL")},
				MarkdownDescription: "`OFF`, `FATAL`, `ERROR`, `WARN`, `INFO`, `DEBUG`, `TRACE` or `ALL`, in any letter case.",
			},
			"previous_level": schema.StringAttribute{
				Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
				MarkdownDescription: "The level that a destroy restores. If it is null, the logger gets the level that its nearest ancestor has then.",
			},
		},
		Blocks: timeoutsBlock(ctx, true),
	}
}

// ModifyPlan plans no change for a level that differs only in letter case.
func (*loggerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var planned, prior types.String
	resp.Diagnostics.Append(req.Plan.GetAttribute(ctx, path.Root("level"), &planned)...)
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("level"), &prior)...)
	if !planned.IsUnknown() && strings.EqualFold(planned.ValueString(), prior.ValueString()) {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("level"), prior)...)
	}
}

// logger returns nil if diags has an error.
func (r *loggerResource) logger(m loggerModel, diags *diag.Diagnostics) (*lifecycle.Logger, *reporter) {
	report := r.online(m.Name.ValueString(), diags)
	if diags.HasError() {
		return nil, nil
	}
	return r.cluster.Logger(m.Name.ValueString(), report), report
}

func (r *loggerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m loggerModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	ctx, cancel := withTimeout(ctx, m.Timeouts.Create, &resp.Diagnostics)
	defer cancel()
	logger, report := r.logger(m, &resp.Diagnostics)
	if logger == nil {
		return
	}
	earlier, err := logger.Set(ctx, m.Level.ValueString())
	if earlier != nil {
		if m.PreviousLevel = types.StringNull(); *earlier != "" {
			m.PreviousLevel = types.StringValue(*earlier)
		}
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
	report.check("Cannot set logger", err)
}

func (r *loggerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.refreshed.Store(true)
	if r.awaitsApply() {
		return
	}
	var m loggerModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	ctx, cancel := withTimeout(ctx, m.Timeouts.Read, &resp.Diagnostics)
	defer cancel()
	logger, report := r.logger(m, &resp.Diagnostics)
	if logger == nil {
		return
	}
	level, err := logger.Level(ctx, m.Level.ValueString())
	if !report.check("Cannot read logger", err) {
		return
	}
	if m.Level.IsNull() && logger.IsRoot() { // imported, and with no ancestor to fall back on
		m.PreviousLevel = types.StringValue(level)
	}
	m.Level = types.StringValue(level)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *loggerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m loggerModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	ctx, cancel := withTimeout(ctx, m.Timeouts.Update, &resp.Diagnostics)
	defer cancel()
	if logger, report := r.logger(m, &resp.Diagnostics); logger != nil {
		if _, err := logger.Set(ctx, m.Level.ValueString()); report.check("Cannot set logger", err) {
			resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
		}
	}
}

func (r *loggerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m loggerModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	ctx, cancel := withTimeout(ctx, m.Timeouts.Delete, &resp.Diagnostics)
	defer cancel()
	if logger, report := r.logger(m, &resp.Diagnostics); logger != nil {
		_, err := logger.Set(ctx, m.PreviousLevel.ValueString())
		report.check("Cannot restore logger", err, "To leave the level as it is, remove the resource from state.")
	}
}

func (r *loggerResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if report := r.online("", &resp.Diagnostics); report != nil && report.check("Cannot import logger", connect.CheckLoggerName(req.ID), "The import ID is the logger's name.") {
		resource.ImportStatePassthroughID(ctx, path.Root("name"), req, resp)
	}
}
