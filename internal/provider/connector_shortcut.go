package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// shortcut answers for an unchanged connector itself. The framework walks the
// schema several times for each call, which is most of the cost of a large plan.
type shortcut struct {
	Server
	provider *connectProvider
}

// UpgradeResourceState has nothing to do, and Terraform reads the JSON as it stored it.
func (s shortcut) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if req.TypeName != connectorTypeName || req.Version != connectorSchemaVersion || req.RawState == nil || len(req.RawState.JSON) == 0 {
		return s.Server.UpgradeResourceState(ctx, req)
	}
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: req.RawState.JSON}}, nil
}

func (s shortcut) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	session := s.provider.session.Load()
	if req.TypeName != connectorTypeName || session == nil || req.CurrentIdentity == nil {
		return s.Server.ReadResource(ctx, req)
	}
	var diags diag.Diagnostics
	state, private := connectorOf(ctx, req.CurrentState, &diags), privateOf(req.Private, &diags)
	if !diags.HasError() && session.refresh(ctx, &state, private, &diags) != unchanged {
		return s.Server.ReadResource(ctx, req)
	}
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, NewIdentity: req.CurrentIdentity, Diagnostics: protocolDiagnostics(diags)}
	var err error
	if len(private) > 0 {
		resp.Private, err = json.Marshal(private)
	}
	return resp, err
}

func (s shortcut) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	session := s.provider.session.Load()
	if req.TypeName != connectorTypeName || session == nil || !session.refreshed.Load() || !sameValue(req.ProposedNewState, req.PriorState) {
		return s.Server.PlanResourceChange(ctx, req)
	}
	var diags diag.Diagnostics
	config, state := connectorOf(ctx, req.Config, &diags), connectorOf(ctx, req.PriorState, &diags)
	private := loadPrivate[connectorPrivate](ctx, privateOf(req.PriorPrivate, &diags), &diags)
	plan := session.planConnector(ctx, config, state, private, &diags)
	if !diags.HasError() && plan.decide(ctx).updates && !diags.HasError() {
		return s.Server.PlanResourceChange(ctx, req)
	}
	plan.warnOfSecrets()
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity, Diagnostics: protocolDiagnostics(diags),
	}, nil
}

func sameValue(a, b *tfprotov6.DynamicValue) bool {
	return a != nil && b != nil && len(a.MsgPack) > 1 && bytes.Equal(a.MsgPack, b.MsgPack) // null is one byte
}

var connectorValueType = sync.OnceValue(func() tftypes.Type { return connectorType().TerraformType(context.Background()) })

func connectorOf(ctx context.Context, value *tfprotov6.DynamicValue, diags *diag.Diagnostics) connectorModel {
	raw, err := value.Unmarshal(connectorValueType())
	if err != nil {
		diags.AddError("Cannot decode connector", sentence(err.Error()))
		return connectorModel{}
	}
	return decodeConnector(ctx, raw, diags)
}

// rawPrivate is private state as the framework encodes it.
type rawPrivate map[string][]byte

func privateOf(encoded []byte, diags *diag.Diagnostics) rawPrivate {
	private := rawPrivate{}
	// What another provider has left is of no use, and in a form of its own.
	if bytes.Contains(encoded, []byte(privateKey)) {
		if err := json.Unmarshal(encoded, &private); err != nil {
			diags.AddError("Cannot read private state", sentence(err.Error()))
		}
	}
	return private
}

func (p rawPrivate) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) {
	return p[key], nil
}

func (p rawPrivate) SetKey(_ context.Context, key string, value []byte) diag.Diagnostics {
	if p[key] = value; len(value) == 0 {
		delete(p, key)
	}
	return nil
}

func protocolDiagnostics(diags diag.Diagnostics) (converted []*tfprotov6.Diagnostic) {
	for _, d := range diags {
		severity := tfprotov6.DiagnosticSeverityWarning
		if d.Severity() == diag.SeverityError {
			severity = tfprotov6.DiagnosticSeverityError
		}
		converted = append(converted, &tfprotov6.Diagnostic{Severity: severity, Summary: d.Summary(), Detail: d.Detail()})
	}
	return converted
}
