package provider

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/kafka"
)

const (
	serversArgument     = "kafka.bootstrap_servers"
	kafkaOAuth2Argument = "kafka.sasl.oauth2"
)

type kafkaModel struct {
	BootstrapServers []string       `tfsdk:"bootstrap_servers"`
	SASL             *saslModel     `tfsdk:"sasl"`
	TLS              *kafkaTLSModel `tfsdk:"tls"`
}

type saslModel struct {
	Mechanism types.String `tfsdk:"mechanism"`
	Username  types.String `tfsdk:"username"`
	Password  types.String `tfsdk:"password"`
	Token     types.String `tfsdk:"token"`
	OAuth2    *oauth2Model `tfsdk:"oauth2"`
}

type kafkaTLSModel struct {
	tlsModel
	Enabled types.Bool `tfsdk:"enabled"`
}

func kafkaAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true,
		MarkdownDescription: "A read-only view of the brokers that Connect uses, for features that need to see topics, such as lag, moves by time and the range check of offsets. " +
			"They are contacted only when one of those is used. Default: none.",
		Attributes: map[string]schema.Attribute{
			"bootstrap_servers": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.NoNullValues()},
				MarkdownDescription: "Brokers, each as `host:port`. Falls back to `" + variable(serversArgument) + "`, separated by commas. Without any, the view is off.",
			},
			"sasl": schema.SingleNestedAttribute{
				Optional: true, MarkdownDescription: "How to log in. Default: no login.",
				Attributes: map[string]schema.Attribute{
					"mechanism": optionalString("`PLAIN`, `SCRAM-SHA-256`, `SCRAM-SHA-512` or `OAUTHBEARER`. Required here or in `KAFKA_CONNECT_KAFKA_SASL_MECHANISM`."),
					"username":  optionalString("User name for PLAIN and SCRAM."),
					"password":  optionalSecret("Password for PLAIN and SCRAM."),
					"token":     optionalSecret("A fixed token for OAUTHBEARER."),
					"oauth2": oauth2Attribute(kafkaOAuth2Argument,
						"Gets tokens for OAUTHBEARER by the client credentials grant, and renews them. `kafka.tls` applies to the token endpoint too."),
				},
			},
			"tls": schema.SingleNestedAttribute{
				Optional: true, MarkdownDescription: "Turns TLS on, even as `{}`. The provider's `tls_*` arguments do not apply to the brokers. Default: plain text.",
				Attributes: map[string]schema.Attribute{
					"enabled": schema.BoolAttribute{
						Optional: true, MarkdownDescription: "Whether to use TLS. Default: `true` if `tls` is set, or the variable of any of its other arguments.",
					},
					"root_ca_file":     optionalString("Path of PEM certificates to trust besides the system's."),
					"root_ca_pem":      optionalString("The same as `root_ca_file`, as text."),
					"auth_crt":         optionalString("Path of a PEM client certificate."),
					"auth_crt_pem":     optionalString("The same as `auth_crt`, as text."),
					"auth_key":         optionalString("Path of the client certificate's unencrypted PEM key."),
					"auth_key_pem":     optionalSecret("The same as `auth_key`, as text."),
					"auth_is_insecure": schema.BoolAttribute{Optional: true, MarkdownDescription: "Accept any broker certificate. Default: `false`."},
				},
			},
		},
	}
}

// kafka returns nil if no brokers are given.
func (a *arguments) kafka(m *kafkaModel) *kafka.Config {
	m = cmp.Or(m, &kafkaModel{})
	servers := m.BootstrapServers
	if len(servers) == 0 {
		servers = strings.Fields(strings.ReplaceAll(os.Getenv(variable(serversArgument)), ",", " "))
	}
	if len(servers) == 0 {
		if m.SASL != nil || m.TLS != nil {
			a.reject(serversArgument, "it must be set if sasl or tls is")
		}
		return nil
	}
	for _, server := range servers {
		if err := kafka.CheckAddress(server); err != nil {
			a.reject(serversArgument, err.Error())
		}
	}
	tlsConfig := a.kafkaTLS(m.TLS)
	return &kafka.Config{BootstrapServers: servers, TLS: tlsConfig, SASL: a.sasl(m.SASL, tlsConfig)}
}

func (a *arguments) kafkaTLS(m *kafkaTLSModel) *tls.Config {
	inBlock := m != nil
	m = cmp.Or(m, &kafkaTLSModel{})
	config := a.tls("kafka.tls.", m.tlsModel)
	implied := inBlock || config.RootCAs != nil || config.Certificates != nil || config.InsecureSkipVerify
	if !a.flag("kafka.tls.enabled", m.Enabled, implied) {
		return nil
	}
	return config
}

func (a *arguments) sasl(m *saslModel, tlsConfig *tls.Config) sasl.Mechanism {
	inBlock := m != nil
	m = cmp.Or(m, &saslModel{})
	mechanism := strings.ToUpper(setting("kafka.sasl.mechanism", m.Mechanism))
	username, password := setting("kafka.sasl.username", m.Username), setting("kafka.sasl.password", m.Password)
	a.secrets = append(a.secrets, password)

	var login sasl.Mechanism
	switch mechanism {
	case "PLAIN":
		login = plain.Auth{User: username, Pass: password}.AsMechanism()
	case "SCRAM-SHA-256":
		login = scram.Auth{User: username, Pass: password}.AsSha256Mechanism()
	case "SCRAM-SHA-512":
		login = scram.Auth{User: username, Pass: password}.AsSha512Mechanism()
	case "OAUTHBEARER":
		return a.oauthBearer(m, tlsConfig)
	default:
		if inBlock || mechanism+username+password != "" {
			a.reject("kafka.sasl.mechanism", "it must be PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER")
		}
		return nil
	}
	if username == "" || password == "" {
		a.rejectUnquoted("Incomplete credentials", mechanism+" needs username and password in kafka.sasl "+
			"(or KAFKA_CONNECT_KAFKA_SASL_USERNAME and KAFKA_CONNECT_KAFKA_SASL_PASSWORD).")
	}
	return login
}

// oauthBearer lets the kind of token that is in the provider block hide the variables of the other.
func (a *arguments) oauthBearer(m *saslModel, tlsConfig *tls.Config) sasl.Mechanism {
	token, client := strings.TrimSpace(setting("kafka.sasl.token", m.Token)), oauth2Client(kafkaOAuth2Argument, m.OAuth2)
	a.secrets = append(a.secrets, token, client.ClientSecret)
	fixed, granted := m.Token.ValueString() != "", m.OAuth2 != nil
	if !fixed && !granted {
		fixed, granted = token != "", client.TokenURL+client.ClientID+client.ClientSecret != ""
	}
	switch {
	case fixed == granted:
		a.reject("kafka.sasl.token", "OAUTHBEARER needs either it or "+kafkaOAuth2Argument+", and not both")
		return nil
	case fixed:
		return oauth.Auth{Token: token}.AsMechanism()
	}
	return bearerOf(a.oauth2(kafkaOAuth2Argument, client, tlsConfig))
}

// bearerOf logs in with the token that auth would put on an HTTP request.
func bearerOf(auth connect.Auth) sasl.Mechanism {
	return oauth.Oauth(func(ctx context.Context) (oauth.Auth, error) {
		req := (&http.Request{Header: http.Header{}}).WithContext(ctx)
		err := auth(req)
		if failure, ok := errors.AsType[*connect.Error](err); ok {
			err = errors.New(failure.Message) // there is no request to name
		}
		_, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
		return oauth.Auth{Token: token}, err
	})
}
