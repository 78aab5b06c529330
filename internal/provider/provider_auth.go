package provider

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/oauth2/clientcredentials"

	"terraform-provider-kafka-connect/internal/connect"
)

type oauth2Model struct {
	TokenURL     types.String `tfsdk:"token_url"`
	ClientID     types.String `tfsdk:"client_id"`
	ClientSecret types.String `tfsdk:"client_secret"`
	Scopes       []string     `tfsdk:"scopes"`
	Audience     types.String `tfsdk:"audience"`
}

// oauth2Attribute describes the argument of that name, which may be a nested one.
func oauth2Attribute(name, description string) schema.SingleNestedAttribute {
	required := func(field string) string { return " Required here or in `" + variable(name+"."+field) + "`." }
	return schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: description,
		Attributes: map[string]schema.Attribute{
			"token_url":     optionalString("Token endpoint." + required("token_url")),
			"client_id":     optionalString("Client ID." + required("client_id")),
			"client_secret": optionalSecret("Client secret." + required("client_secret")),
			"audience":      optionalString("Sent as the `audience` parameter. Default: none."),
			"scopes": schema.ListAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.List{listvalidator.NoNullValues()},
				MarkdownDescription: "Scopes to ask for. Default: none.",
			},
		},
	}
}

func oauth2Client(name string, m *oauth2Model) *clientcredentials.Config {
	m = cmp.Or(m, &oauth2Model{})
	client := &clientcredentials.Config{
		TokenURL:     setting(name+".token_url", m.TokenURL),
		ClientID:     setting(name+".client_id", m.ClientID),
		ClientSecret: setting(name+".client_secret", m.ClientSecret),
		Scopes:       m.Scopes,
	}
	if audience := setting(name+".audience", m.Audience); audience != "" {
		client.EndpointParams = url.Values{"audience": {audience}}
	}
	return client
}

// auth returns the one kind of credentials in use. A kind given in the
// provider block hides the variables of the others, so that aliases can differ.
func (a *arguments) auth(m providerModel, config connect.Config) connect.Auth {
	username, password := setting("basic_auth_username", m.BasicAuthUsername), setting("basic_auth_password", m.BasicAuthPassword)
	token := strings.TrimSpace(setting("bearer_token", m.BearerToken)) // a token file ends in a line break
	client := oauth2Client("oauth2", m.OAuth2)
	var inURL *url.Userinfo
	if len(config.URLs) > 0 {
		inURL = config.URLs[0].User
	}
	inHeaders := false
	for name, value := range config.Headers {
		inHeaders = inHeaders || strings.EqualFold(name, "Authorization")
		a.secrets = append(a.secrets, value)
	}
	a.secrets = append(a.secrets, token, client.ClientSecret)

	type kind struct {
		name           string
		inBlock, given bool
		build          func() connect.Auth
	}
	kinds := []kind{
		{"basic_auth_username and basic_auth_password", m.BasicAuthUsername.ValueString()+m.BasicAuthPassword.ValueString() != "", username+password != "",
			func() connect.Auth { return a.basicAuth(username, password) }},
		{"bearer_token", m.BearerToken.ValueString() != "", token != "", func() connect.Auth { return connect.BearerToken(token) }},
		{"oauth2", m.OAuth2 != nil, m.OAuth2 != nil || client.TokenURL+client.ClientID+client.ClientSecret != "",
			func() connect.Auth { return a.oauth2("oauth2", client, config.TLS) }},
		{"an Authorization header", inHeaders, inHeaders, func() connect.Auth { return nil }},
		{"a password in url", inURL != nil && m.URL.ValueString() != "", inURL != nil, func() connect.Auth {
			password, _ := inURL.Password()
			return a.basicAuth(inURL.Username(), password)
		}},
	}
	anyInBlock := slices.ContainsFunc(kinds, func(k kind) bool { return k.inBlock })
	kinds = slices.DeleteFunc(kinds, func(k kind) bool { return !k.given || (anyInBlock && !k.inBlock) })
	switch len(kinds) {
	case 0:
		return nil
	case 1:
		return kinds[0].build()
	}
	a.rejectUnquoted("Conflicting credentials", "Only one kind of credentials can be sent, but the provider block or KAFKA_CONNECT_* variables give both "+
		kinds[0].name+", and "+kinds[1].name+". Remove one.")
	return nil
}

func (a *arguments) basicAuth(username, password string) connect.Auth {
	if username == "" || password == "" {
		a.rejectUnquoted("Incomplete credentials", "Basic authentication needs both basic_auth_username and basic_auth_password "+
			"(or KAFKA_CONNECT_BASIC_AUTH_USERNAME and KAFKA_CONNECT_BASIC_AUTH_PASSWORD). Set both or neither.")
	}
	a.secrets = append(a.secrets, password, base64.StdEncoding.EncodeToString([]byte(username+":"+password)))
	return connect.BasicAuth(username, password)
}

func (a *arguments) oauth2(name string, client *clientcredentials.Config, tlsConfig *tls.Config) connect.Auth {
	endpoint, err := url.Parse(client.TokenURL)
	switch {
	case client.TokenURL == "" || client.ClientID == "" || client.ClientSecret == "":
		a.rejectUnquoted("Incomplete credentials", name+" needs token_url, client_id and client_secret, each in the provider block or in its "+variable(name)+"_* variable.")
	case err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https"):
		a.rejectUnquoted("Invalid "+name, "token_url must be an http or https URL with a host.")
	}
	return connect.OAuth2(client, tlsConfig)
}
