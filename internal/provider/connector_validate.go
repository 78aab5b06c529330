package provider

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/lifecycle"
)

// ValidateConfig checks what it can without the cluster. Terraform calls it again as unknown values resolve.
func (*connectorResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config := decodeConnector(ctx, req.Config.Raw, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		validateConnector(config, &resp.Diagnostics)
	}
}

func validateConnector(config connectorModel, diags *diag.Diagnostics) {
	hasClass := false
	for _, m := range []types.Map{config.Config, config.ConfigSensitive, config.ConfigWO} {
		elements := m.Elements()
		class, _ := elements[connectorconfig.ClassKey].(types.String)
		hasClass = hasClass || m.IsUnknown() || class.IsUnknown() || strings.TrimSpace(class.ValueString()) != ""

		if inner, _ := elements[connectorconfig.NameKey].(types.String); !inner.IsNull() && !inner.IsUnknown() && !config.Name.IsUnknown() && !inner.Equal(config.Name) {
			diags.AddAttributeError(path.Root("name"), "Connector names differ",
				`The key "name" in the connector's config does not equal the name argument. The key is optional: remove it, or make the two the same.`)
		}
	}
	if !hasClass {
		r := (&session{}).report("", diags)
		r.add(diag.SeverityError, quotablePath(config.declaration(), nil, ""), "Missing connector.class",
			`Add "connector.class" to config. The kafka-connect_plugins data source lists the classes that are installed.`)
	}

	if !config.OffsetsFrom.IsNull() && !config.OffsetsFrom.IsUnknown() {
		switch {
		case !config.InitialOffsets.IsNull() && !config.InitialOffsets.IsUnknown():
			diags.AddAttributeError(path.Root("offsets_from"), "Conflicting offsets", "Set offsets_from or initial_offsets, not both.")
		case config.OffsetsFrom.Equal(config.Name):
			diags.AddAttributeError(path.Root("offsets_from"), "Invalid offsets_from",
				"This is the connector's own name, whose offsets it keeps anyway. Name the connector that it succeeds, or remove offsets_from.")
		}
	}
	config.seed(diags)
}

// quotablePath points a diagnostic at config, or at one key of it. Terraform
// prints the source lines of a path, so it is empty if they may hold a secret.
func quotablePath(d connectorconfig.Declaration, passwords connectorconfig.PasswordKeys, key string) path.Path {
	_, plain := d.Plain[key]
	switch {
	case len(passwords.SecretKeys(d.Plain)) > 0:
		return path.Empty()
	case key == "":
		return path.Root("config")
	case plain:
		return path.Root("config").AtMapKey(key)
	}
	return path.Empty()
}

func (m connectorModel) seed(diags *diag.Diagnostics) lifecycle.OffsetMove {
	attributes := m.InitialOffsets.Attributes()
	sink, _ := attributes["sink"].(types.List)
	source, _ := attributes["source"].(types.List)
	return parseOffsets(path.Root("initial_offsets"), sink, source, diags)
}

// validates is false during an apply, where the write itself gets the worker's verdict.
func (p *connectorPlan) validates() bool {
	return p.known && !p.repeat && p.planValidation != validationOff
}

// validateOnWorker reports the worker's verdict on a new or changed config.
func (p *connectorPlan) validateOnWorker(ctx context.Context, config map[string]string) {
	if !p.validates() {
		return
	}
	var findings []lifecycle.Finding
	findings, p.passwords = p.report.connector().Validate(ctx, config)
	for _, finding := range findings {
		at, detail := path.Empty(), finding.Message
		if finding.Key != "" {
			at, detail = quotablePath(p.change.Next, p.passwords, finding.Key), finding.Key+": "+finding.Message
		}
		if finding.Incurable || p.planValidation == validationStrict {
			p.report.add(diag.SeverityError, at, "Invalid connector config", detail)
		} else {
			p.report.add(diag.SeverityWarning, at, "Connector config may be refused", detail+"\n\nThe apply will fail unless something cures this first.")
		}
	}
}

func (p *connectorPlan) warnOfSecrets() {
	if held := p.change.StillHeld(); len(held) > 0 && !p.repeat && p.known {
		p.report.warnf("Secrets are not managed", "These keys are kept out of state, and updates leave them as they are: %s.\n\n"+
			"Declare them in config_wo or config_sensitive, or list them in ignore_config_keys.", lifecycle.Enumerate(held, ", "))
	}
	if keys := p.passwords.SecretKeys(p.change.Next.Plain); len(keys) > 0 && !p.repeat {
		p.report.warnf("Secret in config", "Plans show config, and it seems to hold a secret in: %s.\n\n"+
			"Move that to config_wo, which stays out of state too, or to config_sensitive.", lifecycle.Enumerate(keys, ", "))
	}
}

// requireAtPlan fails a plan that needs what the worker lacks. If it cannot ask, the apply will.
func requireAtPlan(ctx context.Context, report *reporter, require func(context.Context, *connect.Client) error) {
	ctx, cancel := context.WithTimeout(ctx, lifecycle.PlanTimeout)
	defer cancel()
	if err := require(ctx, report.session.cluster.Client()); errors.Is(err, connect.ErrUnsupported) {
		report.fail("Kafka Connect is too old", err)
	}
}

func feature(f connect.Feature) func(context.Context, *connect.Client) error {
	return func(ctx context.Context, client *connect.Client) error { return client.Require(ctx, f) }
}
