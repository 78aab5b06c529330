package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/lifecycle"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Values of plan_validation.
const (
	validationAuto   = "auto"
	validationStrict = "strict"
	validationOff    = "off"
)

// Values of on_unhealthy.
const (
	onUnhealthyRollback = "rollback"
	onUnhealthyKeep     = "keep"
)

var defaultWait = reconcile.Wait{Enabled: true, Settle: 5 * time.Second}

type providerModel struct {
	URL               types.String `tfsdk:"url"`
	FailoverURLs      []string     `tfsdk:"failover_urls"`
	BasicAuthUsername types.String `tfsdk:"basic_auth_username"`
	BasicAuthPassword types.String `tfsdk:"basic_auth_password"`
	BearerToken       types.String `tfsdk:"bearer_token"`
	OAuth2            *oauth2Model `tfsdk:"oauth2"`
	TLSRootCAFile     types.String `tfsdk:"tls_root_ca_file"`
	TLSRootCAPEM      types.String `tfsdk:"tls_root_ca_pem"`
	TLSAuthCrt        types.String `tfsdk:"tls_auth_crt"`
	TLSAuthCrtPEM     types.String `tfsdk:"tls_auth_crt_pem"`
	TLSAuthKey        types.String `tfsdk:"tls_auth_key"`
	TLSAuthKeyPEM     types.String `tfsdk:"tls_auth_key_pem"`
	TLSAuthIsInsecure types.Bool   `tfsdk:"tls_auth_is_insecure"`
	Headers           types.Map    `tfsdk:"headers"`
	Kafka             *kafkaModel  `tfsdk:"kafka"`
	RequestTimeout    types.String `tfsdk:"request_timeout"`
	KafkaClusterID    types.String `tfsdk:"kafka_cluster_id"`
	WaitForHealthy    types.Bool   `tfsdk:"wait_for_healthy"`
	SettleTime        types.String `tfsdk:"settle_time"`
	PlanValidation    types.String `tfsdk:"plan_validation"`
	OnUnhealthy       types.String `tfsdk:"on_unhealthy"`
	MaxFailedUpdates  types.Int64  `tfsdk:"max_failed_updates"`
}

// open checks the arguments, and that nothing lasting bars the way to the cluster.
func (m providerModel) open(ctx context.Context, userAgent string, diags *diag.Diagnostics) *session {
	args := &arguments{diags: diags}
	config := connect.Config{
		UserAgent:      userAgent,
		URLs:           args.urls(m),
		Headers:        knownStrings(m.Headers),
		TLS:            args.tls("tls_", m.tlsModel()),
		KafkaClusterID: setting("kafka_cluster_id", m.KafkaClusterID),
		RequestTimeout: args.duration("request_timeout", m.RequestTimeout, connect.DefaultRequestTimeout),
	}
	config.Auth = args.auth(m, config)
	if config.RequestTimeout == 0 {
		args.reject("request_timeout", "it must be above zero")
	}
	s := &session{
		wait: reconcile.Wait{
			Enabled: args.flag("wait_for_healthy", m.WaitForHealthy, defaultWait.Enabled),
			Settle:  args.duration("settle_time", m.SettleTime, defaultWait.Settle),
		},
		planValidation: cmp.Or(setting("plan_validation", m.PlanValidation), validationAuto),
		onUnhealthy:    cmp.Or(setting("on_unhealthy", m.OnUnhealthy), onUnhealthyRollback),
	}
	if err := checkOnUnhealthy(s.onUnhealthy); err != nil {
		args.reject("on_unhealthy", err.Error())
	}
	maxFailedUpdates := args.positive("max_failed_updates", m.MaxFailedUpdates)
	if v := s.planValidation; v != validationAuto && v != validationStrict && v != validationOff {
		args.reject("plan_validation", `it must be "auto", "strict" or "off"`)
	}
	brokers := args.kafka(m.Kafka)
	if len(config.URLs) == 0 || diags.HasError() {
		s.offline = errNoURL
		return s
	}

	s.cluster = lifecycle.NewCluster(connect.New(config), args.secrets)
	if brokers != nil {
		s.cluster.ViewKafka(*brokers)
	}
	if maxFailedUpdates > 0 {
		s.cluster.LimitFailedUpdates(maxFailedUpdates)
	}
	// One error here spares the user the same one for every resource.
	if err := s.cluster.Open(ctx); err != nil {
		s.report("", diags).fail("Cannot use the Kafka Connect cluster", err)
	}
	return s
}

// arguments reads provider arguments, which fall back to environment variables.
type arguments struct {
	diags *diag.Diagnostics
	// secrets collects the credentials, to be redacted.
	secrets []string
}

func variable(name string) string {
	if name == "tls_auth_is_insecure" {
		return "KAFKA_CONNECT_TLS_IS_INSECURE"
	}
	return "KAFKA_CONNECT_" + strings.ToUpper(strings.ReplaceAll(name, ".", "_"))
}

// setting treats an empty string as unset, as modules often pass one for that.
func setting(name string, value types.String) string {
	return cmp.Or(value.ValueString(), os.Getenv(variable(name)))
}

func (a *arguments) reject(name, problem string) {
	summary, detail := "Invalid "+name, fmt.Sprintf("Check %s (or %s): %s.", name, variable(name), problem)
	if strings.Contains(name, ".") { // Terraform would print the whole object, passwords included
		a.rejectUnquoted(summary, detail)
	} else {
		a.diags.AddAttributeError(path.Root(name), summary, detail)
	}
}

// rejectUnquoted is for arguments whose source line Terraform must not print, as it may hold a secret.
func (a *arguments) rejectUnquoted(summary, detail string) {
	a.diags.AddError(summary, detail)
}

func (a *arguments) flag(name string, value types.Bool, fallback bool) bool {
	text := os.Getenv(variable(name))
	if !value.IsNull() {
		return value.ValueBool()
	} else if text == "" {
		return fallback
	}
	parsed, err := strconv.ParseBool(text)
	if err != nil {
		a.reject(name, "it must be true or false")
	}
	return parsed
}

// positive returns 0 if the argument is unset.
func (a *arguments) positive(name string, value types.Int64) int {
	text := os.Getenv(variable(name))
	if !value.IsNull() {
		text = value.String()
	} else if text == "" {
		return 0
	}
	parsed, err := strconv.Atoi(text)
	if err != nil || parsed < 1 {
		a.reject(name, "it must be a whole number above zero")
	}
	return parsed
}

func (a *arguments) duration(name string, value types.String, fallback time.Duration) time.Duration {
	text := setting(name, value)
	if text == "" {
		return fallback
	}
	if err := checkDuration(text); err != nil {
		a.reject(name, err.Error())
		return fallback
	}
	return durationOr(types.StringValue(text), fallback)
}

func (a *arguments) urls(m providerModel) []*url.URL {
	first := setting("url", m.URL)
	if first == "" {
		return nil
	}
	var urls []*url.URL
	for i, text := range append([]string{first}, m.FailoverURLs...) {
		parsed, err := connect.ParseURL(text)
		switch {
		case err == nil:
			urls = append(urls, parsed)
		case strings.Contains(text, "@"):
			a.rejectUnquoted("Invalid url", fmt.Sprintf("Check url and failover_urls: %s. Put a password in basic_auth_password.", err))
		case i == 0:
			a.reject("url", err.Error())
		default:
			a.diags.AddAttributeError(path.Root("failover_urls").AtListIndex(i-1), "Invalid failover_urls", sentence(err.Error()))
		}
	}
	return urls
}
