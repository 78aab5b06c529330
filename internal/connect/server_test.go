package connect

import (
	"fmt"
	"net/http"
	"testing"
)

func root(version, clusterID string) http.HandlerFunc {
	return answer(200, fmt.Sprintf(`{"version":%q,"commit":"abc","kafka_cluster_id":%q}`, version, clusterID))
}

func TestSupports(t *testing.T) {
	t.Parallel()
	for version, want := range map[string]bool{
		"2.8.2": false, "3.5.2": false, "3.6.0": true, "3.10.0": true, "4.0.0": true, "3.6.0-SNAPSHOT": true,
		"6.2.1-ccs": false, "7.5.3-ccs": false, "7.5.3-ce": false, "7.6.0-ccs": true, "8.0.0-0-ce": true,
		"3.4.0.redhat-00006": false, "3.7.0.redhat-00004": true, "3.4.1.7.1.9.0-387": false,
		"": true, "unknown": true,
	} {
		if got := (ServerInfo{Version: version}).supports(FeatureWriteOffsets); got != want {
			t.Errorf("%q: got %t, want %t", version, got, want)
		}
	}
}

func TestRequire(t *testing.T) {
	t.Parallel()
	c, w := scripted(t, script{"GET /": {root("3.5.1", "prod")}})
	expectError(t, c.Require(bounded(t), FeatureStop), nil)
	expectError(t, c.Require(bounded(t), FeatureInitialState), ErrUnsupported, "needs Kafka 3.7 (Confluent Platform 7.7)", "runs 3.5.1")
	w.expect(t, "GET /")
}

func TestKafkaClusterID(t *testing.T) {
	t.Parallel()
	prod := newWorker(t, script{"GET /": {root("4.3.1", "prod")}, getOrders: {found, drop}})
	staging := newWorker(t, script{"GET /": {root("4.3.1", "staging")}})
	c := newClient(t, Config{KafkaClusterID: "prod"}, prod.URL, staging.URL)
	_, err := c.Connector(bounded(t), "orders")
	expectError(t, err, nil)
	_, err = c.Connector(bounded(t), "orders")
	expectError(t, err, ErrAccess, `Kafka cluster "staging", but kafka_cluster_id is "prod"`)
	prod.expect(t, "GET /", getOrders, getOrders)
	staging.expect(t, "GET /")
}

func TestOneAttemptToCatchUp(t *testing.T) {
	t.Parallel()
	tests := map[string]struct {
		script script
		text   string
	}{
		"wrong path prefix":           {script{getHealth: {noRoute}, getProbe: {noRoute}}, "correct the path"},
		"standalone, loading a file":  {script{getHealth: {starting}, getProbe: {notFound}}, "still starting"},
		"distributed, in a rebalance": {script{getHealth: {noRoute}, getProbe: {rebalancing}}, "rebalance"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c, _ := scripted(t, test.script)
			expectText(t, c.catchUp(bounded(t), true), test.text)
			if c.workers.isCaughtUp(c.workers.inUse.Load()) {
				t.Error("the worker counts as caught up")
			}
		})
	}
}

func TestALostClusterCheckLeavesNoWriteInDoubt(t *testing.T) {
	t.Parallel()
	for name, lost := range map[string]http.HandlerFunc{"dropped": drop, "a worker stops": stopping} {
		t.Run(name, func(t *testing.T) {
			w := newWorker(t, script{"GET /": {lost, root("4.3.1", "prod")}, postOrders: {found}})
			_, err := newClient(t, Config{KafkaClusterID: "prod"}, w.URL).CreateConnector(bounded(t), ordersWrite, Running)
			expectError(t, err, nil)
			w.expect(t, "GET /", "GET /", postOrders)
		})
	}
}

func TestNothingIsWrittenToAWorkerThatIsTooOld(t *testing.T) {
	t.Parallel()
	const deleteOrders = "DELETE /connectors/orders"
	tests := map[string]struct {
		root http.HandlerFunc
		want error
		seen []string
	}{
		"3.1":                {root("3.1.2", ""), ErrUnsupported, []string{"GET /"}},
		"Confluent 6.2":      {root("6.2.0-ce", ""), ErrUnsupported, []string{"GET /"}},
		"3.2":                {root("3.2.0", ""), nil, []string{"GET /", deleteOrders}},
		"a gateway hides it": {htmlMissing, nil, []string{"GET /", deleteOrders}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			c, w := scripted(t, script{"GET /": {test.root}, deleteOrders: {answer(204, "")}})
			c.workers.inUse.Load().hasHealth.Store(false)
			expectError(t, c.DeleteConnector(bounded(t), "orders"), test.want)
			w.expect(t, test.seen...)
		})
	}
}
