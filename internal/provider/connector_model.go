package provider

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

type connectorModel struct {
	Name                  types.String   `tfsdk:"name"`
	Config                types.Map      `tfsdk:"config"`
	ConfigSensitive       types.Map      `tfsdk:"config_sensitive"`
	ConfigWO              types.Map      `tfsdk:"config_wo"`
	ConfigWOVersion       types.Int64    `tfsdk:"config_wo_version"`
	IgnoreConfigKeys      types.Set      `tfsdk:"ignore_config_keys"`
	State                 types.String   `tfsdk:"state"`
	WaitForHealthy        types.Bool     `tfsdk:"wait_for_healthy"`
	SettleTime            types.String   `tfsdk:"settle_time"`
	RestartTriggers       types.Map      `tfsdk:"restart_triggers"`
	AutoRestart           types.Object   `tfsdk:"auto_restart"`
	InitialOffsets        types.Object   `tfsdk:"initial_offsets"`
	OffsetsFrom           types.String   `tfsdk:"offsets_from"`
	ResetOffsetsOnDestroy types.Bool     `tfsdk:"reset_offsets_on_destroy"`
	Timeouts              timeouts.Value `tfsdk:"timeouts"`

	ID          types.String `tfsdk:"id"`
	Type        types.String `tfsdk:"type"`
	AppliedAt   types.String `tfsdk:"applied_at"`
	LastRestart types.Object `tfsdk:"last_restart"`
}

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
	attributes := object.Attributes()
	for field, target := range reflect.ValueOf(&m).Elem().Fields() {
		if attribute, ok := attributes[field.Tag.Get("tfsdk")]; ok {
			target.Set(reflect.ValueOf(attribute))
		}
	}
	return m
}

type connectorIdentity struct {
	Name types.String `tfsdk:"name"`
}

// connectorPrivate is stored in state, unencrypted. It holds key names, never values or digests.
type connectorPrivate struct {
	WriteOnlyKeys []string `json:"write_only_keys,omitempty"`
	// Imported is set from an import until its first Read.
	Imported bool `json:"imported,omitempty"`
	// HeldKeys are undeclared secrets that updates keep; StrayKeys are those that the next update removes.
	HeldKeys  []string `json:"held_keys,omitempty"`
	StrayKeys []string `json:"stray_keys,omitempty"`

	// Unproven is set by a red update, until the connector is seen healthy.
	Unproven bool `json:"unproven,omitempty"`
	// OldStatus is set until the restart that makes statuses belong to the config last written.
	OldStatus bool `json:"old_status,omitempty"`
	LostTasks bool `json:"lost_tasks,omitempty"`

	// FailedAt is when the last refresh found a failure. Plans judge the grace
	// period by it, not by the clock, so that they decide the same at apply.
	FailedAt        time.Time `json:"failed_at,omitzero"`
	RestartAttempts int64     `json:"restart_attempts,omitempty"`

	// Destroying tells Delete that this is a destroy, not a replacement.
	Destroying bool `json:"destroying,omitempty"`
}

func (m connectorModel) declaration() connectorconfig.Declaration {
	return connectorconfig.Declaration{
		Name:      m.Name.ValueString(),
		Plain:     knownStrings(m.Config),
		Sensitive: knownStrings(m.ConfigSensitive),
		WriteOnly: knownStrings(m.ConfigWO),
		Ignored:   elementStrings(m.IgnoreConfigKeys.Elements()),
	}
}

// storedDeclaration is the declaration in state, where write-only keys have no values.
func (m connectorModel) storedDeclaration(private connectorPrivate) connectorconfig.Declaration {
	d := m.declaration()
	for _, key := range private.WriteOnlyKeys {
		d.WriteOnly[key] = ""
	}
	return d
}

// changeTo leads from this state to a configuration.
func (m connectorModel) changeTo(config connectorModel, private connectorPrivate) connectorconfig.Change {
	return connectorconfig.Change{
		Prior:     m.storedDeclaration(private),
		Next:      config.declaration(),
		Held:      private.HeldKeys,
		Versioned: !config.ConfigWOVersion.IsNull(),
		Rotated:   !config.ConfigWOVersion.Equal(m.ConfigWOVersion),
	}
}

func (m connectorModel) wait(fallback lifecycle.Wait) lifecycle.Wait {
	wait := lifecycle.Wait{Enabled: fallback.Enabled, Settle: durationOr(m.SettleTime, fallback.Settle)}
	if !m.WaitForHealthy.IsNull() {
		wait.Enabled = m.WaitForHealthy.ValueBool()
	}
	return wait
}

func keysOf(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
