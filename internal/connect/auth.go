package connect

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Auth adds credentials to a request, before each attempt.
type Auth func(*http.Request) error

// BasicAuth sends a user name and password.
func BasicAuth(username, password string) Auth {
	return func(req *http.Request) error {
		req.SetBasicAuth(username, password)
		return nil
	}
}

// BearerToken sends a fixed token.
func BearerToken(token string) Auth {
	return func(req *http.Request) error {
		req.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
}

// OAuth2 sends a client-credentials token and renews it before it expires.
func OAuth2(config *clientcredentials.Config, tlsConfig *tls.Config) Auth {
	// The source keeps its context for every renewal, so no caller's will do.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, newHTTPClient(tlsConfig, dialTimeout))
	tokens := config.TokenSource(ctx)
	return func(req *http.Request) error {
		token, err := awaitToken(req.Context(), tokens)
		if err != nil {
			return tokenError(err)
		}
		token.SetAuthHeader(req)
		return nil
	}
}

// awaitToken lets a caller leave a renewal that hangs.
func awaitToken(ctx context.Context, tokens oauth2.TokenSource) (*oauth2.Token, error) {
	var token *oauth2.Token
	done := make(chan error, 1)
	go func() {
		var err error
		token, err = tokens.Token()
		done <- err
	}()
	select {
	case err := <-done:
		return token, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// tokenError leaves out the token endpoint's reply, which may echo the client secret.
func tokenError(err error) *Error {
	const prefix = "cannot get an OAuth2 token: "
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		// The library has no error type for a success that it cannot use.
		if text := err.Error(); strings.Contains(text, "missing access_token") || strings.Contains(text, "cannot parse") {
			return &Error{Message: prefix + "the answer holds no token. Check token_url in oauth2", kind: ErrAccess, notFromConnect: true}
		}
		failure := transportError(err)
		failure.Message = prefix + failure.Message
		return failure.beforeSending()
	}
	status := refusal.Response.StatusCode
	message := strings.TrimSpace(fmt.Sprintf("%sthe token endpoint answered %d %s", prefix, status, refusal.ErrorCode))
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return &Error{Message: message, retry: retryNotApplied, notFromConnect: true}
	}
	return &Error{Message: message + ". Check token_url, client_id, client_secret and scopes in oauth2", kind: ErrAccess, notFromConnect: true}
}
