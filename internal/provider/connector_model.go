package provider

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

type connectorModel struct {
	Name                  types.String   `tfsdk:"name"`
	Config                types.Map      `tfsdk:"config"`
	ConfigSensitive       types.Map      `tfsdk:"config_sensitive"`
	ConfigWO              types.Map      `tfsdk:"config_wo"`
	ConfigWOVersion       types.Int64    `tfsdk:"config_wo_version"`
	IgnoreConfigKeys      types.Set      `tfsdk:"ignore_config_keys"`
	AllowUnknownKeys      types.Set      `tfsdk:"allow_unknown_keys"`
	State                 types.String   `tfsdk:"state"`
	WaitForHealthy        types.Bool     `tfsdk:"wait_for_healthy"`
	SettleTime            types.String   `tfsdk:"settle_time"`
	MinTasks              types.Int64    `tfsdk:"min_tasks"`
	WaitForProgress       types.Bool     `tfsdk:"wait_for_progress"`
	OnUnhealthy           types.String   `tfsdk:"on_unhealthy"`
	RestartTriggers       types.Map      `tfsdk:"restart_triggers"`
	AutoRestart           types.Object   `tfsdk:"auto_restart"`
	InitialOffsets        types.Object   `tfsdk:"initial_offsets"`
	OffsetsFrom           types.String   `tfsdk:"offsets_from"`
	ResetOffsetsOnDestroy types.Bool     `tfsdk:"reset_offsets_on_destroy"`
	Timeouts              timeouts.Value `tfsdk:"timeouts"`

	ID                types.String `tfsdk:"id"`
	Type              types.String `tfsdk:"type"`
	AppliedAt         types.String `tfsdk:"applied_at"`
	ChangedSecretKeys types.Set    `tfsdk:"changed_secret_keys"`
	LastRestart       types.Object `tfsdk:"last_restart"`

	// decoded holds the attributes by name, as Terraform sent them.
	decoded map[string]attr.Value
}

const (
	defaultMaxAttempts = 3
	defaultGracePeriod = 5 * time.Minute
)

var lastRestartType = map[string]attr.Type{"at": types.StringType, "attempt": types.Int64Type, "root_cause": types.StringType}

var connectorSchema = sync.OnceValue(func() schema.Schema {
	var resp resource.SchemaResponse
	new(connectorResource).Schema(context.Background(), resource.SchemaRequest{}, &resp)
	return resp.Schema
})

var connectorType = sync.OnceValue(func() attr.Type { return connectorSchema().Type() })

// decodeConnector does what the framework's Get does, which compiles a regular expression for each field.
func decodeConnector(ctx context.Context, raw tftypes.Value, diags *diag.Diagnostics) (m connectorModel) {
	value, err := connectorType().ValueFromTerraform(ctx, raw)
	if err != nil {
		diags.AddError("Cannot decode connector", sentence(err.Error()))
	}
	object, _ := value.(types.Object)
	m.decoded = object.Attributes()
	for tagged, target := range reflect.ValueOf(&m).Elem().Fields() {
		if attribute, ok := m.decoded[tagged.Tag.Get("tfsdk")]; ok {
			target.Set(reflect.ValueOf(attribute))
		}
	}
	return m
}

type connectorIdentity struct {
	Name types.String `tfsdk:"name"`
}

func (m connectorModel) config() connectorconfig.Declaration {
	return connectorconfig.Declaration{
		Name:      m.Name.ValueString(),
		Plain:     knownStrings(m.Config),
		Sensitive: knownStrings(m.ConfigSensitive),
		WriteOnly: knownStrings(m.ConfigWO),
		Ignored:   slices.Sorted(slices.Values(elementStrings(m.IgnoreConfigKeys.Elements()))),
	}
}

// declaration fills in the provider's defaults.
func (m connectorModel) declaration(s *session) reconcile.Declaration {
	d := reconcile.Declaration{Config: m.config(), State: stateOf(m.State), Wait: s.waitFor(m.MinTasks), Triggers: knownStrings(m.RestartTriggers)}
	d.Wait.Settle, d.Wait.Progress = durationOr(m.SettleTime, d.Wait.Settle), m.WaitForProgress.ValueBool()
	d.RollsBack = cmp.Or(m.OnUnhealthy.ValueString(), s.onUnhealthy) == onUnhealthyRollback
	if !m.WaitForHealthy.IsNull() {
		d.Wait.Enabled = m.WaitForHealthy.IsUnknown() || m.WaitForHealthy.ValueBool()
	}
	if !m.ConfigWOVersion.IsNull() {
		d.WriteOnlyVersion = m.ConfigWOVersion.String()
	}
	if !m.AutoRestart.IsNull() {
		d.AutoRestart.MaxAttempts = cmp.Or(field[types.Int64](m.AutoRestart, "max_attempts").ValueInt64(), defaultMaxAttempts)
		d.AutoRestart.GracePeriod = durationOr(field[types.String](m.AutoRestart, "grace_period"), defaultGracePeriod)
	}
	d.LastRestart, _ = time.Parse(time.RFC3339, field[types.String](m.LastRestart, "at").ValueString()) // zero without an attempt
	return d
}

func (m connectorModel) seed(diags *diag.Diagnostics) reconcile.OffsetMove {
	return parseOffsets(path.Root("initial_offsets"), field[types.List](m.InitialOffsets, "sink"), field[types.List](m.InitialOffsets, "source"), diags)
}

// withWriteOnly completes a plan. The rest of the configuration must not be used, as it comes without ignore_changes applied.
func (m connectorModel) withWriteOnly(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) connectorModel {
	diags.Append(config.GetAttribute(ctx, path.Root("config_wo"), &m.ConfigWO)...)
	return m
}

// sameSettings compares every argument that does not go into the connector's config.
func sameSettings(a, b connectorModel) bool {
	for name, value := range a.decoded {
		attribute := connectorSchema().Attributes[name] // nil for a block
		if (attribute == nil || !attribute.IsComputed() && !attribute.IsWriteOnly()) && !value.Equal(b.decoded[name]) {
			return false
		}
	}
	return true
}

func (s *session) stored(ctx context.Context, state connectorModel, private privateData, diags *diag.Diagnostics) reconcile.Stored {
	return reconcile.Stored{Declaration: state.declaration(s), Record: loadPrivate[reconcile.Record](ctx, private, diags)}
}
