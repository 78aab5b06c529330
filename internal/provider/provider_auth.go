package provider

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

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

// auth returns the one kind of credentials in use. A kind given in the
// provider block hides the variables of the others, so that aliases can differ.
func (a *arguments) auth(m providerModel, config connect.Config) connect.Auth {
	var oauth oauth2Model
	if m.OAuth2 != nil {
		oauth = *m.OAuth2
	}
	username, password := setting("basic_auth_username", m.BasicAuthUsername), setting("basic_auth_password", m.BasicAuthPassword)
	token := strings.TrimSpace(setting("bearer_token", m.BearerToken)) // a token file ends in a line break
	client := &clientcredentials.Config{
		TokenURL:     setting("oauth2_token_url", oauth.TokenURL),
		ClientID:     setting("oauth2_client_id", oauth.ClientID),
		ClientSecret: setting("oauth2_client_secret", oauth.ClientSecret),
		Scopes:       oauth.Scopes,
	}
	if audience := setting("oauth2_audience", oauth.Audience); audience != "" {
		client.EndpointParams = url.Values{"audience": {audience}}
	}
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
			func() connect.Auth { return a.oauth2(client, config) }},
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

func (a *arguments) oauth2(client *clientcredentials.Config, config connect.Config) connect.Auth {
	endpoint, err := url.Parse(client.TokenURL)
	switch {
	case client.TokenURL == "" || client.ClientID == "" || client.ClientSecret == "":
		a.rejectUnquoted("Incomplete credentials", "oauth2 needs token_url, client_id and client_secret, each in the provider block or in its KAFKA_CONNECT_OAUTH2_* variable.")
	case err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https"):
		a.rejectUnquoted("Invalid oauth2", "token_url must be an http or https URL with a host.")
	}
	return connect.OAuth2(client, config.TLS)
}
