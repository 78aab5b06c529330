package connect

import (
	"context"
	"net/http"
	"net/url"
)

const proxyWantsCredentials = "the proxy wants credentials, or has refused them. " +
	"Give them in HTTPS_PROXY or HTTP_PROXY, as http://user:password@proxy:port, or list this host in NO_PROXY"

// checkTunnel classifies a proxy's answer to CONNECT, which net/http would reduce to a line of text.
func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, resp *http.Response) error {
	e := &Error{StatusCode: resp.StatusCode, kind: ErrAccess, notFromConnect: true}
	switch {
	case resp.StatusCode == http.StatusOK:
		return nil
	case resp.StatusCode == http.StatusProxyAuthRequired:
		e.Message = proxyWantsCredentials
	case resp.StatusCode >= http.StatusInternalServerError, resp.StatusCode == http.StatusTooManyRequests:
		e.kind, e.retry, e.Message = ErrUnreachable, retryNotApplied, "the proxy could not connect to this address"
	default:
		e.Message = "the proxy refuses to connect to this address. Have it allow that, or list this host in NO_PROXY"
	}
	return e
}
