package provider

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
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
	savePrivate(ctx, resp.Private, connectorPrivate{Imported: true}, &resp.Diagnostics)
}

func (r *connectorResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := decodeConnector(ctx, req.State.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{state.Name})...)
	switch r.refresh(ctx, &state, resp.Private, &resp.Diagnostics) {
	case gone:
		resp.State.RemoveResource(ctx)
	case drifted:
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
}

// finding is what a refresh made of a connector.
type finding int

const (
	unchanged finding = iota
	drifted
	gone
)

// refresh brings state and private state in line with the cluster.
func (s *session) refresh(ctx context.Context, state *connectorModel, data privateData, diags *diag.Diagnostics) finding {
	s.refreshed.Store(true)
	if s.awaitsApply() {
		return unchanged
	}
	report := s.online(state.Name.ValueString(), diags)
	if report == nil {
		return unchanged
	}
	ctx, cancel := withTimeout(ctx, state.Timeouts.Read, diags)
	defer cancel()
	private := loadPrivate[connectorPrivate](ctx, data, diags)

	changed := false
	live, err := report.connector().Cached(ctx)
	if errors.Is(err, connect.ErrNotFound) {
		return gone
	} else if err == nil {
		changed, err = state.observe(ctx, report, live, &private)
	}
	if err != nil {
		report.failRefresh(err)
		return unchanged
	}
	state.observeHealth(ctx, report, live, &private)
	private.Destroying = false
	savePrivate(ctx, data, private, diags)
	if changed {
		return drifted
	}
	return unchanged
}

// observe brings the model in line with the live connector, and reports whether that changed it.
func (m *connectorModel) observe(ctx context.Context, report *reporter, live connect.Connector, private *connectorPrivate) (bool, error) {
	declared, config := m.storedDeclaration(*private), live.Info.Config
	report.redactor.AddDeclaration(declared)
	for _, key := range slices.Concat(private.WriteOnlyKeys, private.HeldKeys, keysOf(declared.Sensitive)) {
		report.redactor.AddValues(config[key])
	}

	passwords := connectorconfig.PasswordKeys{}
	if declared.BringsNewValues(config) {
		var err error
		if passwords, err = report.session.cluster.PasswordKeys(ctx, config); err != nil {
			return false, err
		}
	}
	for _, key := range private.HeldKeys {
		passwords[key] = true
	}
	observed := declared.Observe(config, passwords)
	held := private.HeldKeys
	private.HeldKeys, private.StrayKeys = nil, nil
	for _, key := range observed.Withheld {
		if private.Imported || slices.Contains(held, key) {
			private.HeldKeys = append(private.HeldKeys, key)
		} else {
			private.StrayKeys = append(private.StrayKeys, key)
		}
	}
	// A secret in config that has drifted leaves state. Under ignore_changes it would then pass for a stray.
	for _, key := range keysOf(declared.Plain) {
		_, exists := config[key]
		if _, kept := observed.Plain[key]; exists && !kept {
			private.HeldKeys = append(private.HeldKeys, key)
		}
	}
	private.Imported = false

	prior := *m
	if m.Config.IsNull() || !maps.Equal(observed.Plain, declared.Plain) {
		m.Config = stringMap(observed.Plain)
	}
	if m.ConfigSensitive.IsNull() || !maps.Equal(observed.Sensitive, declared.Sensitive) {
		m.ConfigSensitive = stringMap(observed.Sensitive)
	}
	m.ID, m.Type = m.Name, types.StringValue(live.Info.Type)
	if state, shown := visibleRunState(live, stateOf(m.State)); shown && !m.State.IsNull() && state != stateOf(m.State) {
		m.State = types.StringValue(stateText(state))
	}
	return !m.Config.Equal(prior.Config) || !m.ConfigSensitive.Equal(prior.ConfigSensitive) ||
		!m.ID.Equal(prior.ID) || !m.Type.Equal(prior.Type) || !m.State.Equal(prior.State), nil
}

// visibleRunState returns the run state, if the status shows it. FAILED may hide a pause, but not a stop.
func visibleRunState(live connect.Connector, declared connect.State) (connect.State, bool) {
	if live.Status == nil {
		return "", false
	}
	state := lifecycle.RunState(live)
	return state, state == live.Status.Connector.State || (live.Status.Connector.State == connect.Failed && declared == connect.Stopped)
}

// observeHealth warns of a failure, and notes it for the plan.
func (m *connectorModel) observeHealth(ctx context.Context, report *reporter, live connect.Connector, private *connectorPrivate) {
	running := lifecycle.RunState(live) == connect.Running
	healthy := lifecycle.Assess(live, connect.Running).Condition == lifecycle.Healthy && (!private.LostTasks || len(live.Info.Tasks) > 0)
	if (healthy && !private.OldStatus) || !running {
		private.Unproven, private.OldStatus, private.LostTasks = false, false, false
	}
	if healthy {
		private.RestartAttempts = 0
	}
	private.FailedAt = time.Time{}
	if !lifecycle.HasFailure(live) {
		return
	}
	if running {
		private.FailedAt = time.Now().UTC()
	}

	failures := report.connector().Describe(ctx, live).Failures()
	switch policy := m.restartPolicy(); {
	case m.AutoRestart.IsNull() && !private.Unproven:
		report.warnf("Connector has failed", "%s\n\nOnce the cause is gone, restart it with restart_triggers, auto_restart or the kafka-connect_restart action.", failures)
	case policy.maxAttempts > 0 && private.RestartAttempts >= policy.maxAttempts:
		report.warnf("Connector has a persistent failure", "%s\n\nThis is a persistent failure: auto_restart has stopped after %d attempts. "+
			"Once the cause is gone, restart it with restart_triggers or the kafka-connect_restart action.", failures, private.RestartAttempts)
	default:
		report.Warn("Connector has failed", failures)
	}
}
