package provider

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

func (r *connectorResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	identity := connectorIdentity{types.StringValue(req.ID)}
	if req.ID == "" && req.Identity != nil {
		resp.Diagnostics.Append(req.Identity.Get(ctx, &identity)...)
	}
	report := r.online("", &resp.Diagnostics)
	if report == nil {
		return
	}
	if err := connect.CheckName(identity.Name.ValueString()); err != nil {
		report.fail("Cannot import connector", err, "The import ID is the connector's name.")
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), identity.Name)...)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, identity)...)
	savePrivate(ctx, resp.Private, reconcile.Record{Imported: true}, &resp.Diagnostics)
}

func (r *connectorResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{state.Name})...)
	r.readConnector(ctx, state, &resp.State, resp.Private, &resp.Diagnostics)
}

// readConnector brings a connector and its record in line with the cluster. It writes to state only if that changes.
func (s *session) readConnector(ctx context.Context, m connectorModel, state *tfsdk.State, private privateData, diags *diag.Diagnostics) {
	s.refreshed.Store(true)
	if s.awaitsApply() {
		return
	}
	report := s.online(m.Name.ValueString(), diags)
	if report == nil {
		return
	}
	ctx, cancel := withTimeout(ctx, m.Timeouts.Read, diags)
	defer cancel()

	connector, stored := report.connector(), s.stored(ctx, m, private, diags)
	live, err := connector.Cached(ctx)
	if errors.Is(err, connect.ErrNotFound) {
		state.RemoveResource(ctx)
		return
	} else if err == nil {
		stored, err = connector.Refresh(ctx, stored, live)
	}
	if err != nil {
		report.failRefresh(err)
		return
	}
	if reconcile.HasFailure(live) {
		report.Warn(stored.FailureWarning(connector.Describe(ctx, live).Failures()))
	} else if summary, detail := stored.TaskWarning(live); summary != "" {
		report.Warn(summary, detail)
	}
	savePrivate(ctx, private, stored.Record, diags)
	if m.adopt(stored.Declaration, live.Info.Type) {
		diags.Append(state.Set(ctx, m)...)
	}
}

// adopt takes over what a refresh has found, and reports whether that changed anything.
func (m *connectorModel) adopt(found reconcile.Declaration, connectorType string) bool {
	isNew := m.Type.IsNull()
	changed := !m.ID.Equal(m.Name) || m.Type.ValueString() != connectorType
	m.ID, m.Type = m.Name, types.StringValue(connectorType)
	for target, values := range map[*types.Map]map[string]string{&m.Config: found.Config.Plain, &m.ConfigSensitive: found.Config.Sensitive} {
		if target.IsNull() || !maps.Equal(knownStrings(*target), values) {
			*target, changed = stringMap(values), true
		}
	}
	// Keys that stayed would show no difference at their next rotation. An import starts with none.
	if len(m.ChangedSecretKeys.Elements()) > 0 || isNew {
		m.ChangedSecretKeys, changed = stringSet(nil), true
	}
	if found.State != stateOf(m.State) {
		m.State, changed = types.StringValue(stateText(found.State)), true
	}
	return changed
}
