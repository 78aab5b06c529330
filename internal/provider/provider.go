// Package provider maps Terraform's types and plans onto the procedures of package lifecycle.
package provider

import (
	"context"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

const (
	typeName = "kafka-connect"
	// schemaVersion is also that of Mongey/kafka-connect, whose state is a subset of ours.
	schemaVersion = 0
)

var (
	_ provider.ProviderWithActions       = (*connectProvider)(nil)
	_ provider.ProviderWithFunctions     = (*connectProvider)(nil)
	_ provider.ProviderWithListResources = (*connectProvider)(nil)
)

type connectProvider struct {
	version string
	session atomic.Pointer[session]
}

func (p *connectProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = typeName, p.version
}

func (p *connectProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	text, secret := optionalString, optionalSecret
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages connectors and their offsets through the Kafka Connect REST API.",
		Attributes: map[string]schema.Attribute{
			"url": text("Address of a worker or of a gateway in front of the cluster, with a path prefix if it needs one. " +
				"Required here or in `KAFKA_CONNECT_URL`. It may be unknown at plan."),
			"failover_urls": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.NoNullValues()},
				MarkdownDescription: "Other workers of the same cluster, used when `url` does not answer. " +
					"Writes go straight to the leader if it is among them. No other address is ever contacted. Default: none.",
			},
			"basic_auth_username": text("User name for basic authentication. Needs `basic_auth_password`."),
			"basic_auth_password": secret("Password for basic authentication."),
			"bearer_token":        secret("Token to send as `Authorization: Bearer`."),
			"oauth2":              oauth2Attribute("oauth2", "Gets tokens by the OAuth2 client credentials grant, and renews them. The TLS arguments apply to the token endpoint too."),
			"kafka":               kafkaAttribute(),
			"tls_root_ca_file":    text("Path of PEM certificates to trust besides the system's."),
			"tls_root_ca_pem":     text("The same as `tls_root_ca_file`, as text."),
			"tls_auth_crt":        text("Path of a PEM client certificate."),
			"tls_auth_crt_pem":    text("The same as `tls_auth_crt`, as text."),
			"tls_auth_key":        text("Path of the client certificate's unencrypted PEM key."),
			"tls_auth_key_pem":    secret("The same as `tls_auth_key`, as text."),
			"tls_auth_is_insecure": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Accept any server certificate. Its variable is `KAFKA_CONNECT_TLS_IS_INSECURE`. Default: `false`.",
			},
			"headers": schema.MapAttribute{
				Optional: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "Headers for every request to Connect. Default: none.",
			},
			"request_timeout":  text("Limit for one HTTP request. Default: `100s`, which is above the 90 s after which a worker gives up."),
			"kafka_cluster_id": text("Refuse any worker that reports another Kafka cluster. It cannot tell apart two Connect clusters on one Kafka. Default: no check."),
			"wait_for_healthy": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Whether resources and actions wait until the connector and its tasks are in the state asked for. Default: `true`.",
			},
			"settle_time": text("How long a running connector must hold steady to count as healthy. " +
				"Default: `5s`, since a stock broker holds back a new sink's first record for 3 s."),
			"plan_validation": text("How a plan treats the worker's verdict on a new or changed config. `auto` fails on what only a change to the config can cure " +
				"and warns of the rest, `strict` fails on everything, `off` does not ask, and so finds no misspelt keys either. Default: `auto`."),
			"on_unhealthy": text("What follows an update that ends unhealthy: `rollback` writes the old config back, `keep` leaves the new one. Default: `rollback`."),
			"max_failed_updates": schema.Int64Attribute{
				Optional: true,
				MarkdownDescription: "Begin only this many config updates at first, and one more at a time for each that proves healthy. " +
					"Once this many have failed, the rest fail without a write. Default: no limit.",
			},
		},
	}
}

func optionalString(description string) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description}
}

func optionalSecret(description string) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}

func (p *connectProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	s := &session{offline: errUnknownConfig, wait: defaultWait}
	if req.Config.Raw.IsFullyKnown() {
		var model providerModel
		if resp.Diagnostics.Append(req.Config.Get(ctx, &model)...); resp.Diagnostics.HasError() {
			return
		}
		userAgent := "terraform-provider-kafka-connect/" + p.version + " Terraform/" + req.TerraformVersion
		s = model.open(ctx, userAgent, &resp.Diagnostics)
	}
	p.session.Store(s)
	resp.ResourceData, resp.DataSourceData, resp.ActionData, resp.ListResourceData = s, s, s, s
}

func (p *connectProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{func() list.ListResource { return &connectorResource{resourceBase{name: "connector"}} }}
}

func (p *connectProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{newDecodeJSON, newDecodeProperties}
}
