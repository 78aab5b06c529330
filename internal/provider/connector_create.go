package provider

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// notProven is the summary for a write that is stored, but was not seen to work.
func notProven(err error) string {
	if lifecycle.IsUnhealthy(err) {
		return "Connector is not healthy"
	}
	return "Connector was not seen healthy"
}

func (m connectorModel) creation(s *session, diags *diag.Diagnostics) lifecycle.Creation {
	d := m.declaration(s)
	return lifecycle.Creation{Declaration: d.Config, State: d.State, Wait: d.Wait, Seed: m.seed(diags), OffsetsFrom: m.OffsetsFrom.ValueString()}
}

func (r *connectorResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.created.Store(true)
	plan := decodeConnector(ctx, req.Plan.Raw, &resp.Diagnostics)
	creation := plan.withWriteOnly(ctx, req.Config, &resp.Diagnostics).creation(r.session, &resp.Diagnostics)
	report := r.online(plan.Name.ValueString(), &resp.Diagnostics)
	ctx, cancel := withTimeout(ctx, plan.Timeouts.Create, &resp.Diagnostics)
	defer cancel()
	if resp.Diagnostics.HasError() {
		return
	}

	created, err := report.connector().Create(ctx, creation)
	if created != nil {
		plan.Type, plan.AppliedAt = types.StringValue(created.Type), now()
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		resp.Diagnostics.Append(resp.Identity.Set(ctx, connectorIdentity{plan.Name})...)
		savePrivate(ctx, resp.Private, reconcile.Record{WriteOnlyKeys: connectorconfig.Keys(creation.Declaration.WriteOnly), Masking: created.Masking}, &resp.Diagnostics)
	}
	switch {
	case err == nil:
	case created != nil:
		report.fail(notProven(err), err, "The next apply replaces it and keeps its offsets. To accept it as it is, set wait_for_healthy = false.")
	case errors.Is(err, connect.ErrAlreadyExists):
		report.fail("Connector already exists", errors.New("the name is taken, and that connector was left as it is"),
			"To manage it here, import it:\n\n"+importBlock(report.name),
			"If an apply was killed while it created the connector, delete that and apply again, which keeps its offsets. An import would not check its health.",
			"If this resource already manages it and is being replaced, run terraform untaint on it, or remove create_before_destroy: two connectors cannot share a name.")
	case errors.Is(err, connect.ErrOutcomeUnknown):
		report.fail("Cannot tell whether the connector was created", err, "If the next apply finds that it exists, import it:\n\n"+importBlock(report.name))
	default:
		report.fail("Cannot create connector", err)
	}
}

// importBlock relies on names having no braces, so that none can start an HCL template.
func importBlock(name string) string {
	quoted := strings.ReplaceAll(name, `"`, `\"`)
	return fmt.Sprintf("  import {\n    to = %s.<this resource>\n    id = \"%s\"\n  }", connectorTypeName, quoted)
}
