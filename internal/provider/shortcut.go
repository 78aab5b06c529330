package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"terraform-provider-kafka-connect/internal/reconcile"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// shortcut answers the calls of a routine plan itself. The framework walks the
// schema several times for each call, which is most of the cost of a large plan.
type shortcut struct {
	Server
	provider *connectProvider
	// accepted is the last connector in which the framework found nothing wrong.
	accepted atomic.Pointer[connectorModel]
	decoded  sync.Map
}

// ValidateResourceConfig shows the framework only the first of many connectors that have the same settings.
func (s *shortcut) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if req.TypeName != connectorTypeName {
		return viaFramework(ctx, s.Server.ValidateResourceConfig, req)
	}
	var diags diag.Diagnostics
	config := s.connectorOf(ctx, req.Config, &diags)
	if accepted := s.accepted.Load(); accepted != nil && passesLike(config, *accepted) {
		if validateConnector(config, &diags); len(diags) == 0 {
			return &tfprotov6.ValidateResourceConfigResponse{}, nil
		}
	}
	resp, err := viaFramework(ctx, s.Server.ValidateResourceConfig, req)
	if err == nil && len(resp.Diagnostics) == 0 {
		s.accepted.Store(&config)
	}
	return resp, err
}

// passesLike reports whether the schema's checks must pass config, given that they passed accepted.
func passesLike(config, accepted connectorModel) bool {
	for name, value := range config.decoded {
		other := accepted.decoded[name]
		if !value.Equal(other) && (value.IsNull() || other.IsNull() || other.IsUnknown() || !passesAlone(connectorSchema().Attributes[name], value)) {
			return false
		}
	}
	return len(config.decoded) > 0
}

// passesAlone is false for any validator that it cannot run without the framework.
func passesAlone(attribute schema.Attribute, value attr.Value) bool {
	switch attribute := attribute.(type) {
	case schema.MapAttribute:
		return len(attribute.Validators) == 0 && attribute.CustomType == nil
	case schema.StringAttribute:
		text, isText := value.(types.String)
		return isText && !slices.ContainsFunc(attribute.Validators, func(v validator.String) bool {
			own, ok := v.(stringCheck)
			return !ok || own.check(text.ValueString()) != nil
		})
	}
	return false
}

// UpgradeResourceState has nothing to do, and Terraform reads the JSON as it stored it.
func (s *shortcut) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if (req.TypeName != connectorTypeName && req.TypeName != offsetsTypeName) || req.Version != schemaVersion || req.RawState == nil || len(req.RawState.JSON) == 0 {
		return s.Server.UpgradeResourceState(ctx, req)
	}
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: req.RawState.JSON}}, nil
}

func (s *shortcut) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	session := s.provider.session.Load()
	if session != nil && isIdleOffsets(req.TypeName, req.Private) {
		session.refreshed.Store(true)
		return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
	}
	if req.TypeName != connectorTypeName || session == nil || req.CurrentIdentity == nil {
		return viaFramework(ctx, s.Server.ReadResource, req)
	}
	var diags diag.Diagnostics
	state, private := s.connectorOf(ctx, req.CurrentState, &diags), privateOf(req.Private, &diags)
	if diags.HasError() || loadPrivate[reconcile.Record](ctx, private, &diags).Imported { // the framework has a note of its own to clear
		return viaFramework(ctx, s.Server.ReadResource, req)
	}
	next := tfsdk.State{Schema: connectorSchema()}
	session.readConnector(ctx, state, &next, private, &diags)
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, NewIdentity: req.CurrentIdentity, Diagnostics: protocolDiagnostics(diags)}
	var err error
	if next.Raw.Type() != nil {
		resp.NewState = &tfprotov6.DynamicValue{}
		*resp.NewState, err = tfprotov6.NewDynamicValue(connectorValueType(), next.Raw)
	}
	if err == nil && len(private) > 0 {
		resp.Private, err = json.Marshal(private)
	}
	return resp, err
}

func (s *shortcut) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	var diags diag.Diagnostics
	if !s.changesNothing(ctx, req, &diags) {
		return viaFramework(ctx, s.Server.PlanResourceChange, req)
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity, Diagnostics: protocolDiagnostics(diags),
	}, nil
}

// changesNothing is also true after an error, which the framework must not meet a second time.
func (s *shortcut) changesNothing(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest, diags *diag.Diagnostics) bool {
	session := s.provider.session.Load()
	if session == nil || !session.refreshed.Load() || isNull(req.PriorState) || isNull(req.ProposedNewState) {
		return false
	}
	if req.TypeName != connectorTypeName {
		return isIdleOffsets(req.TypeName, req.PriorPrivate) && bytes.Equal(req.ProposedNewState.MsgPack, req.PriorState.MsgPack)
	}
	config, state := s.connectorOf(ctx, req.Config, diags), s.connectorOf(ctx, req.PriorState, diags)
	stored := session.stored(ctx, state, privateOf(req.PriorPrivate, diags), diags)
	plan := planConnector(ctx, config, state, stored, session.report(config.Name.ValueString(), diags))
	if !config.Name.Equal(state.Name) || stored.Record.Destroying || plan.decide(ctx).Updates {
		return diags.HasError()
	}
	plan.warnOfSecrets()
	return true
}

// isIdleOffsets reports whether this is an offsets resource with no import to adopt and no connector to resume.
func isIdleOffsets(typeName string, private []byte) bool {
	return typeName == offsetsTypeName && !bytes.Contains(private, []byte(privateKey))
}

// isNull also holds for a value in JSON, which Terraform does not send.
func isNull(value *tfprotov6.DynamicValue) bool { return value == nil || len(value.MsgPack) <= 1 }

var connectorValueType = sync.OnceValue(func() tftypes.Type { return connectorType().TerraformType(context.Background()) })

// connectorOf decodes only once what Terraform sends twice: a state to read and to plan, a config to validate and to plan.
func (s *shortcut) connectorOf(ctx context.Context, value *tfprotov6.DynamicValue, diags *diag.Diagnostics) connectorModel {
	encoded := string(value.MsgPack) + string(value.JSON)
	if known, ok := s.decoded.LoadAndDelete(encoded); ok {
		m, _ := known.(connectorModel)
		return m
	}
	raw, err := value.Unmarshal(connectorValueType())
	if err != nil {
		diags.AddError("Cannot decode connector", sentence(err.Error()))
		return connectorModel{}
	}
	m := decodeConnector(ctx, raw, diags)
	if !diags.HasError() {
		s.decoded.Store(encoded, m)
	}
	return m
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

// viaFramework drops the loggers from a call if nobody reads them. The framework keeps each call's context until the process ends.
func viaFramework[Request, Response any](ctx context.Context, call func(context.Context, Request) (Response, error), req Request) (Response, error) {
	if os.Getenv(sdkLogVariable) != logsOff {
		return call(ctx, req)
	}
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return call(bare, req)
}
