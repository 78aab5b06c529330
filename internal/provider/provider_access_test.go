package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func argument(name, value string) string { return fmt.Sprintf("%s = %q", name, value) }

func textOf(name, path string) string { return fmt.Sprintf("%s = file(%q)", name, path) }

// works checks that a provider block can read and write.
func (s *scenario) works(arguments ...string) {
	s.t.Helper()
	s.configure(providerBlock(arguments...), source("a", keys{"run": uniqueID()}, "wait_for_healthy = false")).apply().quietly()
}

// isRefused checks that a provider block gives one error, however many resources there are.
func (s *scenario) isRefused(message string, arguments ...string) result {
	s.t.Helper()
	r := s.configure(providerBlock(arguments...), fleet(3, nil)).applyFails().says(message).wrote()
	equal(s.t, "errors in:\n"+r.Output, strings.Count(r.Output, "Error: "), 1)
	return r
}

func TestAccAccess_basicAuth(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{BasicAuth: map[string]string{"ops": "right-password"}}))
	s.isRefused("HTTP 401")
	s.setenv("KAFKA_CONNECT_BASIC_AUTH_USERNAME=ops", "KAFKA_CONNECT_BASIC_AUTH_PASSWORD=wrong-password")
	s.isRefused("the credentials are missing or were refused").omits("wrong-password")
	s.works(argument("basic_auth_username", "ops"), argument("basic_auth_password", "right-password"))
	s.works(argument("url", strings.Replace(s.proxy.URL, "//", "//ops:right-password@", 1)))
	s.setenv("KAFKA_CONNECT_BASIC_AUTH_PASSWORD=right-password")
	s.works()
}

func tlsScenario(t *testing.T, requireClientCert bool) (*scenario, *testcluster.TLS) {
	t.Helper()
	acceptance(t)
	certificates, err := testcluster.NewTLS(t.TempDir())
	must(t, err)
	certificates.RequireClientCert = requireClientCert
	s := scenarioOn(t, ownCluster(t, testcluster.Options{TLS: certificates, Standalone: true}))
	s.setenv("KAFKA_CONNECT_URL=" + s.cluster.URL())
	return s, certificates
}

func TestAccAccess_privateCA(t *testing.T) {
	s, certificates := tlsScenario(t, false)
	other, err := testcluster.NewTLS(t.TempDir())
	must(t, err)
	s.isRefused("Set tls_root_ca_file")
	s.isRefused("Set tls_root_ca_file", argument("tls_root_ca_file", other.CAFile))
	s.isRefused("use https://", argument("url", strings.Replace(s.cluster.URL(), "https", "http", 1)))

	s.works(argument("tls_root_ca_file", certificates.CAFile))
	s.works(textOf("tls_root_ca_pem", certificates.CAFile))
	s.works("tls_auth_is_insecure = true")

	pem, err := os.ReadFile(certificates.CAFile)
	must(t, err)
	s.write("notepad.pem", "\uFEFF"+strings.ReplaceAll(string(pem), "\n", "\r\n"))
	s.works(argument("tls_root_ca_file", "notepad.pem"))

	s.setenv("KAFKA_CONNECT_TLS_IS_INSECURE=true")
	s.works()
}

func TestAccAccess_clientCertificate(t *testing.T) {
	s, certificates := tlsScenario(t, true)
	s.setenv("KAFKA_CONNECT_TLS_ROOT_CA_FILE=" + certificates.CAFile)
	s.isRefused("check tls_auth_crt and tls_auth_key")
	s.isRefused("Incomplete client certificate", argument("tls_auth_crt", certificates.ClientCertFile))
	s.isRefused("cannot read the file", argument("tls_auth_crt", certificates.ClientCertFile), argument("tls_auth_key", "absent.pem"))
	s.isRefused("its unencrypted key", argument("tls_auth_crt", certificates.CAFile), argument("tls_auth_key", certificates.ClientKeyFile))

	s.works(argument("tls_auth_crt", certificates.ClientCertFile), argument("tls_auth_key", certificates.ClientKeyFile))
	s.works(textOf("tls_auth_crt_pem", certificates.ClientCertFile), textOf("tls_auth_key_pem", certificates.ClientKeyFile))
	s.setenv("KAFKA_CONNECT_TLS_AUTH_CRT="+certificates.ClientCertFile, "KAFKA_CONNECT_TLS_AUTH_KEY="+certificates.ClientKeyFile)
	s.works()
}

func TestAccAccess_badArguments(t *testing.T) {
	s := newScenario(t)
	for _, test := range []struct{ message, argument string }{
		{"Invalid url", `url = "connect:8083"`},
		{"Invalid failover_urls", `failover_urls = ["ftp://connect"]`},
		{"Invalid request_timeout", `request_timeout = "100"`},
		{"Invalid settle_time", `settle_time = "-1s"`},
		{"Invalid plan_validation", `plan_validation = "maybe"`},
		{"holds no PEM certificate", `tls_root_ca_pem = "text"`},
		{"cannot read the file", `tls_root_ca_file = "absent.pem"`},
	} {
		s.isRefused(test.message, test.argument).says(test.argument)
	}
	s.isRefused("Incomplete credentials", `basic_auth_password = "half-given"`).omits("half-given")
	s.isRefused("Incomplete credentials", `oauth2 = { client_id = "id" }`)
	s.isRefused("Conflicting credentials", `bearer_token = "one-kind"`, `basic_auth_username = "u"`, `basic_auth_password = "another-kind"`).omits("-kind")
	s.isRefused(`but kafka_cluster_id is "production"`, `kafka_cluster_id = "production"`)

	var root struct {
		ID string `json:"kafka_cluster_id"`
	}
	s.call(http.MethodGet, "/", nil, &root)
	s.works(argument("kafka_cluster_id", root.ID))
}

// gateway lets through the requests that it accepts, and answers others with a 401 page.
func gateway(accepts func(*http.Request) bool) faultproxy.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if accepts(r) {
			next.ServeHTTP(w, r)
			return
		}
		faultproxy.Reply(http.StatusUnauthorized, "text/html", "<html>Who are you?</html>")(w, r, next)
	}
}

func TestAccAccess_gatewayWithPrefix(t *testing.T) {
	s := newScenario(t)
	const prefix = "/api/v1/namespaces/kafka/services/http:c:8083/proxy"
	s.proxy.Intercept(gateway(func(r *http.Request) (ok bool) {
		r.URL.Path, ok = strings.CutPrefix(r.URL.Path, prefix)
		return ok && !strings.Contains(r.URL.Path, "//") && r.Header.Get("Cookie") == "session=s3cret" && r.Header.Get("Authorization") == "Bearer t0ken"
	}))
	s.setenv("KAFKA_CONNECT_URL=" + s.proxy.URL + prefix + "/")
	s.isRefused("HTTP 401", `bearer_token = "t0ken"`).omits("<html>")
	s.works(`bearer_token = "t0ken\n"`, `headers = { Cookie = "session=s3cret" }`)
}

func TestAccAccess_oauth2IsRenewed(t *testing.T) {
	s := newScenario(t)
	// The library renews a token 10 s before it expires.
	const lifetime = 11 * time.Second
	var issued sync.Map
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if id, secret, _ := r.BasicAuth(); id != "ci" || secret != "right-secret" || r.FormValue("scope") != "connect" || r.FormValue("audience") != "api" {
			http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			return
		}
		token := uniqueID()
		issued.Store("Bearer "+token, time.Now().Add(lifetime))
		_ = json.NewEncoder(w).Encode(map[string]any{"access_token": token, "token_type": "Bearer", "expires_in": lifetime.Seconds()})
	}))
	defer issuer.Close()
	s.proxy.Intercept(gateway(func(r *http.Request) bool {
		stored, _ := issued.Load(r.Header.Get("Authorization"))
		expiry, _ := stored.(time.Time)
		return time.Now().Before(expiry)
	}))
	credentials := fmt.Sprintf(`oauth2 = { token_url = %q, client_id = "ci", scopes = ["connect"], audience = "api" }`, issuer.URL)

	s.setenv("KAFKA_CONNECT_OAUTH2_CLIENT_SECRET=wrong-secret")
	s.isRefused("cannot get an OAuth2 token", credentials).omits("wrong-secret")
	s.setenv("KAFKA_CONNECT_OAUTH2_CLIENT_SECRET=right-secret")
	s.configure(providerBlock(credentials), source("a", nil, `settle_time = "12s"`)).apply()
}

func TestAccAccess_proxyVariables(t *testing.T) {
	s := newScenario(t)
	// Go sends nothing for a loopback address through a proxy. No resolver knows .invalid.
	s.setenv("HTTP_PROXY="+s.proxy.URL, "http_proxy=", "NO_PROXY=", "no_proxy=")
	s.works(`url = "http://connect.invalid:8083"`)
	s.becomes("a", "RUNNING RUNNING")
}

func TestAccAccess_unknownAtPlan(t *testing.T) {
	s := newScenario(t)
	s.proxy.Intercept(gateway(func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer t0ken" }))
	s.configure(
		block(`resource "terraform_data" "cluster"`, fmt.Sprintf(`input = { url = %q, token = "t0ken" }`, s.proxy.URL)),
		providerBlock("url = terraform_data.cluster.output.url", "bearer_token = terraform_data.cluster.output.token"),
		source("a", nil),
	)
	equal(t, "requests", len(s.plan(changes).quietly().requests), 0)
	s.apply()
	s.isNow("a", "RUNNING RUNNING")
	s.plan(noChanges)

	// The cluster's own resource is replaced, and the address is unknown again.
	s.apply("-replace=terraform_data.cluster").wrote()
	s.destroy().wrote("DELETE a")
}
