package provider_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"terraform-provider-kafka-connect/internal/kafka"
	"terraform-provider-kafka-connect/internal/testcluster"
)

func saslArgument(mechanism string, arguments ...string) string {
	return block("sasl =", append([]string{argument("mechanism", mechanism)}, arguments...)...)
}

func TestAccKafka_dialsOnlyWhenNeeded(t *testing.T) {
	s := newScenario(t)
	skipIfShort(t)
	closed, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	brokers, sink := providerBlock(kafkaArgument(closed)), s.sink("a", nil, "wait_for_healthy = false")
	s.configure(brokers, sink).apply().quietly()
	s.configure(brokers, sink, progressOf("c", `window = "0s"`)).plan(refused).says(closed, "Check bootstrap_servers")

	for message, arguments := range map[string]string{
		"one host and port":                kafkaArgument("kafka", saslArgument("PLAIN", `username = "u"`, `password = "hidden-password"`)),
		"must be set if sasl or tls is":    "kafka = { tls = {} }",
		"Invalid kafka.sasl.mechanism":     kafkaArgument(closed, saslArgument("GSSAPI", `password = "hidden-password"`)),
		"needs username and password":      kafkaArgument(closed, saslArgument("plain", `password = "hidden-password"`)),
		"OAUTHBEARER needs either":         kafkaArgument(closed, saslArgument("OAUTHBEARER")),
		"KAFKA_CONNECT_KAFKA_TLS_AUTH_KEY": kafkaArgument(closed, `tls = { auth_key = "absent.pem" }`),
	} {
		s.isRefused(message, arguments).omits("hidden-password")
	}
}

func TestAccKafka_secured(t *testing.T) {
	slowSuite(t)
	needLauncher(t)
	broker, err := env.StartSecuredBroker(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, broker.Close()) })
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true, Properties: map[string]string{"bootstrap.servers": broker.Addr}}))
	must(t, broker.Produce(t.Context(), s.id, "waiting"))
	s.createSinkByHand("a", keys{"topics": s.id, "fail.task.start": "true"})

	token := broker.Token(time.Now().Add(time.Hour))
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if _, secret, _ := r.BasicAuth(); secret != "right-secret" {
			http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"access_token": token, "token_type": "Bearer"})
	}))
	defer issuer.Close()

	login := func(mechanism, password string) string {
		return saslArgument(mechanism, argument("username", testcluster.BrokerUser), argument("password", password))
	}
	grant := func(secret string) string {
		return saslArgument("OAUTHBEARER", fmt.Sprintf(`oauth2 = { token_url = %q, client_id = "ci", client_secret = %q }`, issuer.URL, secret))
	}
	plan := func(exitCode int, brokers string) result {
		t.Helper()
		return s.configure(providerBlock(brokers), progressOf(`"lag ${c.lag}, stalled ${c.stalled}"`, `commit_interval = "1ms"`)).
			plan(exitCode).omits(testcluster.BrokerPassword, "wrong-secret", token)
	}
	plain := login("PLAIN", testcluster.BrokerPassword)
	trust := argument("root_ca_file", broker.TLS.CAFile)

	// Each denial names the next right to give, and the three are enough.
	for _, right := range []struct {
		name string
		acl  *kadm.ACLBuilder
	}{
		{`Describe on group "connect-ID-a"`, kadm.NewACLs().Groups("connect-" + s.name("a")).Operations(kadm.OpDescribe)},
		{`Describe on topic "ID"`, kadm.NewACLs().Topics(s.id).Operations(kadm.OpDescribe)},
		{`Read on topic "ID"`, kadm.NewACLs().Topics(s.id).Operations(kadm.OpRead)},
	} {
		plan(refused, kafkaArgument(broker.SASL, plain)).says(right.name)
		must(t, broker.Allow(t.Context(), right.acl))
	}

	for _, brokers := range []string{
		kafkaArgument(broker.SASL, plain),
		kafkaArgument(broker.SASL, login("SCRAM-SHA-256", testcluster.BrokerPassword)),
		kafkaArgument(broker.SASLOverTLS, login("SCRAM-SHA-512", testcluster.BrokerPassword), block("tls =", trust)),
		kafkaArgument(broker.SASLOverTLS, saslArgument("OAUTHBEARER", argument("token", token)), "tls = { auth_is_insecure = true }"),
		kafkaArgument(broker.SASL, grant("right-secret")),
		kafkaArgument(broker.MutualTLS, block("tls =", trust, textOf("auth_crt_pem", broker.TLS.ClientCertFile), textOf("auth_key_pem", broker.TLS.ClientKeyFile))),
	} {
		plan(changes, brokers).says("lag 1, stalled true")
	}

	for brokers, message := range map[string]string{
		kafkaArgument(env.Broker.Addr):                                     "but Connect uses",
		kafkaArgument(broker.SASL):                                         "what this listener expects",
		kafkaArgument(broker.SASL, login("SCRAM-SHA-256", "wrong-secret")): "Check the credentials in kafka.sasl",
		kafkaArgument(broker.SASL, grant("wrong-secret")):                  "cannot get an OAuth2 token",
		kafkaArgument(broker.SASLOverTLS, plain):                           "TLS",
		kafkaArgument(broker.SASLOverTLS, plain, "tls = {}"):               "root_ca_file in kafka.tls",
		kafkaArgument(broker.MutualTLS, block("tls =", trust)):             "kafka.tls",
	} {
		plan(refused, brokers).says(message)
	}

	const prefix = "KAFKA_CONNECT_KAFKA_"
	s.setenv(prefix+"BOOTSTRAP_SERVERS="+broker.MutualTLS, prefix+"TLS_ROOT_CA_FILE="+broker.TLS.CAFile,
		prefix+"TLS_AUTH_CRT="+broker.TLS.ClientCertFile, prefix+"TLS_AUTH_KEY="+broker.TLS.ClientKeyFile)
	plan(changes, "").says("lag 1")
	s.setenv(prefix+"BOOTSTRAP_SERVERS="+broker.SASL, prefix+"TLS_ENABLED=false",
		prefix+"SASL_MECHANISM=PLAIN", prefix+"SASL_USERNAME="+testcluster.BrokerUser, prefix+"SASL_PASSWORD="+testcluster.BrokerPassword)
	plan(changes, "").says("lag 1")
	s.setenv(prefix+"SASL_MECHANISM=OAUTHBEARER", prefix+"SASL_OAUTH2_TOKEN_URL="+issuer.URL,
		prefix+"SASL_OAUTH2_CLIENT_ID=ci", prefix+"SASL_OAUTH2_CLIENT_SECRET=right-secret")
	plan(changes, "").says("lag 1")
}

func (w *worker) kafkaView() *kafka.Client {
	w.t.Helper()
	var root struct {
		ID string `json:"kafka_cluster_id"`
	}
	w.call(http.MethodGet, "/", nil, &root)
	view := kafka.New(kafka.Config{BootstrapServers: []string{w.broker().Addr}, ClusterID: func(context.Context) (string, error) { return root.ID, nil }})
	w.t.Cleanup(view.Close)
	return view
}

func TestAccKafka_offsetsByTime(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	w := newWorker(t, env.Connect)
	view, nine := w.kafkaView(), time.Now().Add(-3*time.Hour).Truncate(time.Hour)
	must(t, w.broker().CreateTopic(t.Context(), w.id, 3))
	must(t, w.broker().ProduceRecords(t.Context(), w.id,
		&kgo.Record{Timestamp: nine.Add(-time.Minute)}, &kgo.Record{Timestamp: nine}, &kgo.Record{Timestamp: nine.Add(time.Minute)},
		&kgo.Record{Partition: 1, Timestamp: nine.Add(-time.Minute)}))

	first, second := kafka.Partition{Topic: w.id}, kafka.Partition{Topic: w.id, Number: 1}
	for at, want := range map[time.Time]kafka.Offsets{nine: {first: 1}, time.Now(): nil, time.UnixMilli(-1): {first: 0, second: 0}} {
		got, err := view.OffsetsAt(t.Context(), at, w.id, w.id+"-absent")
		must(t, err)
		equal(t, "offsets at "+at.String(), got, want)
	}
	topics, err := view.Topics(t.Context())
	must(t, err)
	topics = slices.DeleteFunc(topics, func(topic string) bool { return !strings.HasPrefix(topic, w.id) })
	equal(t, "topics, of which none was created by asking", topics, []string{w.id})
}

func TestAccKafka_markersAreNoRecords(t *testing.T) {
	acceptance(t)
	skipIfShort(t)
	w := newWorker(t, env.Connect)
	view, partition := w.kafkaView(), kafka.Partition{Topic: w.id}
	large := strings.Repeat("x", 100_000)
	must(t, w.broker().Transact(t.Context(), w.id, kgo.TryCommit, "kept")) // 0, and a marker at 1
	must(t, w.broker().Transact(t.Context(), w.id, kgo.TryAbort, large))   // 2 and 3
	must(t, w.broker().Transact(t.Context(), w.id, kgo.TryCommit, large))  // 4 and 5
	eventually(t, "the range", func() kafka.Range {
		ranges, err := view.Ranges(t.Context(), w.id)
		must(t, err)
		return ranges[partition]
	}, kafka.Range{End: 6})

	span := func(start, end int64) kafka.Span {
		return kafka.Span{Partition: partition, Start: start, End: end}
	}
	got, err := view.HoldRecords(t.Context(), span(0, 2), span(1, 4), span(1, 6), span(5, 6))
	must(t, err)
	equal(t, "spans with records", got, map[kafka.Span]bool{span(0, 2): true, span(1, 4): false, span(1, 6): true, span(5, 6): false})
}
