package provider_test

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func needFullSuite(t *testing.T) {
	t.Helper()
	if !fullSuite() {
		t.Skip("needs KAFKA_CONNECT_TEST_FULL=1")
	}
}

// withoutField takes a field out of every reply, at any depth.
func withoutField(name string) faultproxy.Fault {
	return faultproxy.Rewrite(func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(`"`+name+`":`), []byte(`"other":`)) })
}

func TestAccDistribution_repliesWithGaps(t *testing.T) {
	s := newScenario(t)
	s.createByHand("a", keys{"fail.task.start": "true"})
	s.becomes("a", "RUNNING FAILED")
	s.configure(dataSource("connectors", "all", `name_regex = "^${local.id}"`), output("healthy", "data.kafka-connect_connectors.all.healthy"))
	for _, field := range []string{"info", "tasks"} {
		s.proxy.Intercept(faultproxy.On(http.MethodGet, "^/connectors$", 0, withoutField(field)))
		s.apply()
		equal(t, "health without "+field, s.output("healthy"), "false")
	}
}

func TestAccDistribution_filteredLists(t *testing.T) {
	s := newScenario(t)
	s.configure(source("a", nil, "wait_for_healthy = false")).apply()
	hidden := faultproxy.On(http.MethodGet, "^/connectors$", 0, faultproxy.Rewrite(func(body []byte) []byte {
		if bytes.HasPrefix(body, []byte("[")) {
			return []byte("[]")
		}
		return []byte("{}")
	}))
	s.proxy.Intercept(faultproxy.Chain(hidden, faultproxy.On("", s.id, 0, faultproxy.Reply(http.StatusForbidden, "application/json", `{"error_code":403,"message":"Unauthorized operation"}`))))
	s.plan(refused).says("HTTP 403").omits("will be created")

	s.proxy.Intercept(hidden)
	s.plan(noChanges)
	s.configure(source("a", keys{"batch.size": "2"}, block("timeouts", `update = "1m"`))).apply()
	s.isNow("a", "RUNNING RUNNING")
}

func TestAccDistribution_refused(t *testing.T) {
	s := newScenario(t)
	r := s.isRefused("confluentinc/confluent", argument("url", s.proxy.URL+"/connect/v1/environments/env-1/clusters/lkc-1"))
	equal(t, "requests to Confluent Cloud", len(r.requests), 0)

	s.proxy.Intercept(faultproxy.Chain(
		faultproxy.On("", "^/health$", 0, faultproxy.Reply(http.StatusNotFound, "application/json", `{"error_code":404,"message":"HTTP 404 Not Found"}`)),
		faultproxy.On("", "^/$", 0, faultproxy.Reply(http.StatusOK, "application/json", `{"version":"3.0.2"}`))))
	s.configure(source("a", nil)).plan(refused).says("needs Kafka 3.2", "runs 3.0.2")
	s.setenv("KAFKA_CONNECT_PLAN_VALIDATION=off")
	s.applyFails().says("needs Kafka 3.2").wrote()

	s.proxy.Intercept(faultproxy.Reply(http.StatusProxyAuthRequired, "text/html", ""))
	s.setenv("HTTPS_PROXY="+s.proxy.URL, "https_proxy=", "NO_PROXY=", "no_proxy=")
	r = s.configure(providerBlock(`url = "https://connect.invalid"`), fleet(3, nil)).applyFails().says("HTTP 407: the proxy wants credentials")
	equal(t, "errors in:\n"+r.Output, strings.Count(r.Output, "Error: "), 1)
}

func TestAccDistribution_pinnedVersions(t *testing.T) {
	acceptance(t)
	needFullSuite(t)
	needKafka(t, "4.1")
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true, Plugins: []testcluster.Plugin{testcluster.Fixture, testcluster.FixtureOld}}))
	// The two versions declare the same keys, so the old one's answer is given a password of its own.
	s.proxy.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		fault := faultproxy.Chain()
		if r.URL.RawQuery == (url.Values{"version": {"1.0.0"}}).Encode() {
			fault = faultproxy.Rewrite(func(body []byte) []byte {
				return slices.Concat(bytes.TrimSuffix(body, []byte("]")), []byte(`,{"name":"pin","type":"PASSWORD"}]`))
			})
		}
		fault(w, r, next)
	})
	pinned := keys{"connector.plugin.version": "1.0.0"}
	s.createByHand("a", pinned.with(keys{"pin": "only-the-old-version-knows"}))
	s.configure(source("a", pinned), block("import", "to = "+address("a"), argument("id", s.name("a")))).apply().wrote().omits("only-the-old")
	s.stateOmits("only-the-old")
	s.configure(source("a", keys{"connector.plugin.version": "3.0.0"})).plan(changes).says("may be refused", "3.0.0")
}

func TestAccDistribution_closedPortIsExplainedOnce(t *testing.T) {
	s := newScenario(t)
	needFullSuite(t)
	closed, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	r := s.configure(providerBlock(argument("url", "http://"+closed)), fleet(60, nil)).applyFails().says("Cannot create connector, as the cluster does not answer")
	equal(t, "explanations: one of the plan, and one of the apply", strings.Count(r.text(), "connection refused"), 2)
}

func TestAccDistribution_importHoldsBackEveryKindOfSecret(t *testing.T) {
	s := newScenario(t)
	const token = "q7Zp2LxV9mKd4RtB8wNc3HyF"
	s.createByHand("a", keys{
		"http.headers": "Accept: */*, X-Acme-Team: " + token, "api.url": "https://acme.invalid/run?code=" + token, "hook": "https://hooks.acme.invalid/T1/" + token,
		"db.uri": "mongodb://db.invalid/?authMechanismProperties=AWS_SESSION_TOKEN:" + token, "fs.azure.account.key.acme.dfs.core.windows.net": token, "acme.key": token,
		"database.sslkey": "/etc/ssl/client.pk8", "other.headers": "Accept: text/plain",
	})
	s.configure(block("import", "to = "+address("a"), argument("id", s.name("a"))))
	s.plan(changes, "-generate-config-out=generated.tf").says("/etc/ssl/client.pk8", "Accept: text/plain").omits(token)
	equal(t, "whether the generated file holds a secret", strings.Contains(s.read("generated.tf"), token), false)
	s.apply().wrote()
	s.stateOmits(token)
}
