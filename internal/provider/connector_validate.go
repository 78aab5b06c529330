package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connectorconfig"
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
		r.add(diag.SeverityError, quotablePath(config.config(), nil, ""), "Missing connector.class",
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
	if config.WaitForProgress.ValueBool() && config.WaitForHealthy.Equal(types.BoolValue(false)) {
		diags.AddAttributeWarning(path.Root("wait_for_progress"), "wait_for_progress has no effect", "It is part of the wait for health, and wait_for_healthy is false.")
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
