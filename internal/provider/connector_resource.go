package provider

import (
	"context"
	"strings"

	"terraform-provider-kafka-connect/internal/reconcile"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const connectorTypeName = typeName + "_connector"

var (
	_ resource.ResourceWithConfigure      = (*connectorResource)(nil)
	_ resource.ResourceWithIdentity       = (*connectorResource)(nil)
	_ resource.ResourceWithImportState    = (*connectorResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*connectorResource)(nil)
	_ resource.ResourceWithMoveState      = (*connectorResource)(nil)
	_ resource.ResourceWithValidateConfig = (*connectorResource)(nil)
)

const minTasksDescription = "The fewest tasks with which a running connector counts as healthy. " +
	"Default: `1`, but `0` for MirrorMaker's connectors, which have none while they have no work."

type connectorResource struct{ resourceBase }

func (r *connectorResource) Metadata(ctx context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	r.resourceBase.Metadata(ctx, req, resp)
	resp.ResourceBehavior.MutableIdentity = true // a rename with offsets_from is an update
}

func replacesUnlessOffsetsFollow() planmodifier.String {
	const description = "A change replaces the connector, unless offsets_from is its old name."
	return stringplanmodifier.RequiresReplaceIf(func(ctx context.Context, req planmodifier.StringRequest, resp *stringplanmodifier.RequiresReplaceIfFuncResponse) {
		var donor types.String
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("offsets_from"), &donor)...)
		resp.RequiresReplace = !donor.Equal(req.StateValue)
	}, description, description)
}

func (*connectorResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"name": identityschema.StringAttribute{RequiredForImport: true, Description: "Name of the connector."},
	}}
}

func (*connectorResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:             schemaVersion,
		MarkdownDescription: "A connector. An apply succeeds only once it and its tasks are in the state asked for, on the config just written.",
		Attributes: map[string]schema.Attribute{
			"name": schema.StringAttribute{
				Required: true, Validators: validName, PlanModifiers: []planmodifier.String{replacesUnlessOffsetsFollow()},
				MarkdownDescription: "Name of the connector, without `/ \\ % ; { }` or outer white space. " +
					"With the old name in `offsets_from`, a change is an update that keeps the offsets. Otherwise it replaces the connector, which starts afresh.",
			},
			// Both maps are Computed only so that an equivalent prior map can be planned.
			"config": schema.MapAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The connector's config. One of the three maps must hold `connector.class`. `name` is optional, and a null value counts as absent.",
			},
			"config_sensitive": schema.MapAttribute{
				Optional: true, Computed: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "Config that plans hide but state keeps. It wins over `config`.",
			},
			// Nothing ever prints it, and a new Sensitive mark would plan an update of migrated state.
			"config_wo": schema.MapAttribute{
				Optional: true, WriteOnly: true, ElementType: types.StringType,
				MarkdownDescription: "Config that is never in state or plan files. It wins over the other two maps. " +
					"Each plan compares it with the cluster, so rotation and drift need no version. Needs Terraform or OpenTofu 1.11.",
			},
			"config_wo_version": schema.Int64Attribute{
				Optional: true,
				MarkdownDescription: "If set, a change of this number plans the update, and differing `config_wo` values do not. " +
					"For short-lived credentials. Required on workers that mask values. Default: unset.",
			},
			"ignore_config_keys": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: validKeyPatterns,
				MarkdownDescription: "Keys, or `prefix*`, that someone else owns. They are never drift, and updates keep their live values. " +
					"One that is also declared is sent at creation and whenever its declared value changes. Default: none.",
			},
			"allow_unknown_keys": schema.SetAttribute{
				Optional: true, ElementType: types.StringType, Validators: validKeyPatterns,
				MarkdownDescription: "Keys, or `prefix*`, that are no typos although they nearly match a key that the plugin declares. Default: none.",
			},
			"state": schema.StringAttribute{
				Optional: true, Validators: validRunState,
				MarkdownDescription: "`running`, `paused` or `stopped`, in any letter case. Changing it sends no config. " +
					"Default: the connector starts running, and a pause by hand is left alone. " +
					"`stopped` needs Kafka 3.5, and creating a connector paused or stopped needs 3.7.",
			},
			"wait_for_healthy": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "Whether to wait until the connector and its tasks are in the state asked for. Default: the provider's.",
			},
			"settle_time": schema.StringAttribute{
				Optional: true, Validators: validDuration,
				MarkdownDescription: "How long the running connector must hold steady to count as healthy. Default: the provider's.",
			},
			"min_tasks": schema.Int64Attribute{Optional: true, Validators: validCount, MarkdownDescription: minTasksDescription},
			"wait_for_progress": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Whether the wait for health also needs records to move: a source has to write one, and a sink has to commit an offset or, " +
					"with the provider's `kafka`, be caught up. For connectors with steady traffic. A sink needs Kafka 3.5. Default: `false`.",
			},
			"on_unhealthy": schema.StringAttribute{
				Optional: true, Validators: validOnUnhealthy,
				MarkdownDescription: "What follows an update that ends unhealthy: `rollback` writes the old config back, `keep` leaves the new one. Default: the provider's.",
			},
			"restart_triggers": schema.MapAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "A change restarts the connector and its tasks, as after a secret behind `${file:…}` is rotated or a plugin is upgraded. " +
					"Removing the whole map restarts nothing. Default: none.",
			},
			"auto_restart": schema.SingleNestedAttribute{
				Optional: true,
				MarkdownDescription: "When a refresh finds the connector or a task failed, plan an update that restarts what failed. " +
					"Paused and stopped connectors are left alone. `{}` takes the defaults. Default: only warn.",
				Attributes: map[string]schema.Attribute{
					"max_attempts": schema.Int64Attribute{
						Optional: true, Validators: []validator.Int64{int64validator.AtLeast(1)},
						MarkdownDescription: "Restarts before the failure counts as persistent. A healthy refresh resets the count. Default: `3`.",
					},
					"grace_period": schema.StringAttribute{
						Optional: true, Validators: validDuration, MarkdownDescription: "Least time between attempts. Default: `5m`.",
					},
				},
			},
			"initial_offsets": schema.SingleNestedAttribute{
				Optional: true, Attributes: offsetEntryAttributes(false),
				MarkdownDescription: "Offsets to start from, written at creation for partitions that have none. Later edits change nothing. " +
					"Default: none. Needs Kafka 3.7.",
			},
			"offsets_from": schema.StringAttribute{
				Optional: true, Validators: validName,
				MarkdownDescription: "Name of a connector, existing or deleted, whose offsets to start from. If it exists it is stopped, and resumed should the creation fail. " +
					"Used at creation, for partitions that have no offset, and at a rename, for all. Conflicts with `initial_offsets`. Default: none. Needs Kafka 3.7.",
			},
			"reset_offsets_on_destroy": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Delete the offsets when the connector is destroyed, but not when it is replaced. Default: `false`. Needs Kafka 3.6.",
			},

			"id":   schema.StringAttribute{Computed: true, MarkdownDescription: "The same as `name`."},
			"type": schema.StringAttribute{Computed: true, MarkdownDescription: "`source` or `sink`."},
			"applied_at": schema.StringAttribute{
				Computed: true, MarkdownDescription: "Time of the last create or update, in RFC 3339. Null after an import.",
			},
			"changed_secret_keys": schema.SetAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "In the plan of an update, the keys of `config_sensitive` and `config_wo` that it changes. " +
					"An apply that would change others writes nothing. The next refresh empties it. Null counts as empty.",
			},
			// As a nested attribute it would crash -generate-config-out in Terraform 1.5.
			"last_restart": schema.ObjectAttribute{
				Computed: true, AttributeTypes: lastRestartType,
				MarkdownDescription: "The last attempt by `auto_restart`, or null: its time in RFC 3339, " +
					"its number since the connector was last healthy, and the failure that led to it, redacted.",
			},
		},
		Blocks: timeoutsBlock(ctx, true),
	}
}

// MoveState serves a moved block that is applied along with a change of the provider's source.
func (*connectorResource) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName != connectorTypeName || !strings.HasSuffix(req.SourceProviderAddress, typeName) || req.SourceSchemaVersion != schemaVersion {
			return
		}
		state, err := req.SourceRawState.UnmarshalWithOpts(resp.TargetState.Schema.Type().TerraformType(ctx),
			tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}})
		if err != nil {
			resp.Diagnostics.AddError("Cannot read the state to move", sentence(err.Error()))
			return
		}
		resp.TargetState.Raw = state
		savePrivate(ctx, resp.TargetPrivate, loadPrivate[reconcile.Record](ctx, req.SourcePrivate, &resp.Diagnostics), &resp.Diagnostics)
		var moved connectorModel
		resp.Diagnostics.Append(resp.TargetState.Get(ctx, &moved)...)
		resp.Diagnostics.Append(resp.TargetIdentity.Set(ctx, connectorIdentity{moved.Name})...)
	}}}
}
