package connect

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"strings"
	"testing"
)

func TestParseURL(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"http://connect:8083":                  "http://connect:8083",
		"\tHTTPS://connect/a/b/\n":             "https://connect/a/b",
		"http://notconfluent.cloud/connect/v1": "http://notconfluent.cloud/connect/v1",
		"http://[::1]:8083/":                   "http://[::1]:8083",
		"http://me:hunter2@connect":            "http://connect",
	} {
		if got := newClient(t, Config{}, text).URL(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"":                             "http or https",
		"connect:8083":                 "http or https",
		"ftp://me:hunter2@connect":     "http or https",
		"http://:8083":                 "with a host",
		"http://me:hunter2%@connect":   "http or https",
		"http://connect?token=hunter2": "no query",
		"http://connect?":              "no query",
		"http://connect#hunter2":       "fragment",
		"http://connect:80830":         "port",
		"http://connect:0":             "port",

		"https://me:hunter2@API.confluent.cloud.":                             "confluentinc/confluent",
		"https://gateway/cloud/connect/v1/environments/env-1/clusters/lkc-1/": "Confluent Cloud",
	} {
		_, err := ParseURL(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q and no quote", text, err, want)
		}
	}
}

func TestCheckAccessReportsOnlyWhatWaitingCannotCure(t *testing.T) {
	t.Parallel()
	if reached, err := newClient(t, Config{}, downURL).CheckAccess(bounded(t)); reached || err != nil {
		t.Errorf("got %t, %v for a worker that is down", reached, err)
	}
	c, _ := scripted(t, script{getHealth: {answer(401, "")}, getProbe: {answer(401, "")}})
	expectError(t, c.catchUp(bounded(t), true), ErrAccess, "credentials")
}

func TestHeaders(t *testing.T) {
	t.Parallel()
	w := newWorker(t, script{getOrders: {found}})
	config := Config{UserAgent: "provider/1", Headers: map[string]string{"x-api-key": "k", "Host": "connect.internal"}}
	_, err := newClient(t, config, w.URL).Connector(bounded(t), "orders")
	expectError(t, err, nil)
	if got := w.requests()[0]; got.host != "connect.internal" || got.header.Get("X-Api-Key") != "k" || got.header.Get("User-Agent") != "provider/1" {
		t.Errorf("sent %+v", got)
	}

	_, err = newClient(t, Config{Auth: BearerToken("hunter2\n")}, w.URL).Connector(bounded(t), "orders")
	expectError(t, err, ErrAccess, "line break")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error quotes the token: %v", err)
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	config := Config{Auth: BearerToken("t"), Headers: map[string]string{"X-Api-Key": "k"}}
	redirect := func(status int, to string) http.HandlerFunc { return answer(status, jettyPage, "Location", to) }

	t.Run("to another address", func(t *testing.T) {
		other := newWorker(t, nil)
		w := newWorker(t, script{getOrders: {redirect(307, other.URL+"/login?ticket=hunter2")}})
		_, err := newClient(t, config, w.URL).Connector(bounded(t), "orders")
		expectError(t, err, ErrAccess, "redirected to "+other.URL+"/login, and")
		other.expect(t)
	})
	t.Run("on the same address", func(t *testing.T) {
		w := newWorker(t, script{putOrders: {redirect(308, "/moved")}, "PUT /moved": {found}})
		_, err := newClient(t, config, w.URL).UpdateConnector(bounded(t), ordersWrite)
		expectError(t, err, nil)
		if sent := w.requests(); sent[1].body != sent[0].body || sent[1].header.Get("Authorization") != "Bearer t" {
			t.Errorf("sent %+v", sent)
		}
	})
	t.Run("that would turn a write into a read", func(t *testing.T) {
		c, w := scripted(t, script{putOrders: {redirect(302, "/moved")}})
		_, err := c.UpdateConnector(bounded(t), ordersWrite)
		expectError(t, err, ErrAccess, "redirected")
		w.expect(t, putOrders)
	})
	t.Run("in a circle", func(t *testing.T) {
		c, _ := scripted(t, script{getOrders: {redirect(302, "/connectors/orders")}})
		_, err := c.Connector(bounded(t), "orders")
		expectError(t, err, ErrAccess, "redirected")
	})
}

func TestTLS(t *testing.T) {
	t.Parallel()
	secure := newUnstartedWorker(t, script{getOrders: {found}})
	secure.StartTLS()
	trusting := &tls.Config{RootCAs: x509.NewCertPool()}
	trusting.RootCAs.AddCert(secure.Certificate())
	// From TLS 1.3 the refusal comes after the handshake, where it races with the request.
	mutual := newUnstartedWorker(t, nil)
	mutual.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}
	mutual.StartTLS()

	tests := map[string]struct {
		url  string
		tls  *tls.Config
		want error
		text []string
	}{
		"trusted":               {secure.URL, trusting, nil, nil},
		"unknown CA":            {secure.URL, nil, ErrAccess, []string{"tls_root_ca_file"}},
		"no client certificate": {mutual.URL, trusting, ErrAccess, []string{"tls_auth_crt"}},
		"HTTPS to a plain port": {strings.Replace(newWorker(t, nil).URL, "http", "https", 1), nil, ErrAccess, []string{"Use http://"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := newClient(t, Config{TLS: test.tls}, test.url).Connector(bounded(t), "orders")
			expectError(t, err, test.want, test.text...)
		})
	}
}
