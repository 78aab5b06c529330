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

// planShortcut answers for an unchanged connector itself. The framework walks the
// schema several times for each call, which is most of the cost of a large plan.
type planShortcut struct {
	Server
	provider *connectProvider
}

func (s planShortcut) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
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

func privateOf(encoded []byte, diags *diag.Diagnostics) (private rawPrivate) {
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
