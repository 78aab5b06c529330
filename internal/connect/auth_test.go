package connect

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

func token(value string, seconds int) http.HandlerFunc {
	return answer(200, fmt.Sprintf(`{"access_token":%q,"token_type":"bearer","expires_in":%d}`, value, seconds), "Content-Type", "application/json")
}

func oauth2From(t *testing.T, answers ...http.HandlerFunc) Auth {
	t.Helper()
	issuer := newWorker(t, script{"POST /token": answers})
	return OAuth2(&clientcredentials.Config{TokenURL: issuer.URL + "/token", ClientID: "id", ClientSecret: "hunter2", AuthStyle: oauth2.AuthStyleInHeader}, nil)
}

func TestAuthorization(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		auth Auth
		want []string
	}{
		"basic":  {BasicAuth("me", "pw"), []string{"Basic bWU6cHc="}},
		"bearer": {BearerToken("t"), []string{"Bearer t"}},
		// A token with a second to live is already due for renewal.
		"OAuth2 renews":          {oauth2From(t, token("a", 1), token("b", 3600), token("c", 3600)), []string{"Bearer a", "Bearer b", "Bearer b"}},
		"OAuth2 outlasts a blip": {oauth2From(t, answer(503, jettyPage), drop, token("a", 3600)), []string{"Bearer a"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorker(t, script{getOrders: {found}})
			c := newClient(t, Config{Auth: test.auth}, w.URL)
			var got []string
			for i := range test.want {
				_, err := c.Connector(bounded(t), "orders")
				expectError(t, err, nil)
				got = append(got, w.requests()[i].header.Get("Authorization"))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("sent %q, want %q", got, test.want)
			}
		})
	}
}

func TestOAuth2Refusals(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		answer http.HandlerFunc
		text   string
	}{
		"wrong secret": {answer(401, `{"error":"invalid_client","error_description":"hunter2 is wrong"}`, "Content-Type", "application/json"), "401 invalid_client"},
		"wrong path":   {htmlMissing, "404. Check token_url"},
		"login page":   {answer(200, jettyPage, "Content-Type", "text/html"), "holds no token"},
		"other JSON":   {answer(200, `{"issuer":"x"}`, "Content-Type", "application/json"), "holds no token"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := newClient(t, Config{Auth: oauth2From(t, test.answer)}, newWorker(t, nil).URL).Connector(bounded(t), "orders")
			expectError(t, err, ErrAccess, "OAuth2", test.text)
			if strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error quotes the secret: %v", err)
			}
		})
	}
}

func TestInterruptDoesNotWaitForAToken(t *testing.T) {
	t.Parallel()
	ctx, interrupt := testContext(t)
	release := make(chan struct{})
	defer close(release)
	auth := oauth2From(t, after(func() { interrupt(); <-release }, token("a", 3600)))
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, downURL, nil)
	expectText(t, auth(req), context.Canceled.Error())
}
