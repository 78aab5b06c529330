package connect

import (
	"errors"
	"net/http"
	"net/url"
	"testing"
)

func TestAProxyThatRefusesATunnel(t *testing.T) {
	t.Parallel()
	tests := map[int]struct {
		kind  error
		retry retryClass
		text  string
	}{
		http.StatusProxyAuthRequired: {ErrAccess, retryNever, "HTTPS_PROXY"},
		http.StatusForbidden:         {ErrAccess, retryNever, "NO_PROXY"},
		http.StatusBadGateway:        {ErrUnreachable, retryNotApplied, "HTTP 502: the proxy"},
	}
	for status, test := range tests {
		proxy := newWorker(t, script{"CONNECT connect.invalid:443": {answer(status, jettyPage)}})
		c := newClient(t, Config{}, "https://connect.invalid")
		transport, _ := c.http.Transport.(*http.Transport)
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(proxy.URL) }

		err := c.do(bounded(t), request{method: http.MethodGet, path: "/", noRetry: true})
		expectError(t, err, test.kind, "GET https://connect.invalid/", test.text)
		if failure, _ := errors.AsType[*Error](err); failure.retry != test.retry {
			t.Errorf("%d: got retry %d, want %d", status, failure.retry, test.retry)
		}
	}
}
