package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func logger(label, name, level string) string {
	return block(fmt.Sprintf(`resource "kafka-connect_logger" %q`, label), argument("name", name), argument("level", level))
}

// levels returns the levels of the named loggers on one worker, as in "WARN DEBUG".
func (w *worker) levels(names ...string) string {
	w.t.Helper()
	levels := make([]string, len(names))
	for i, name := range names {
		var reply struct{ Level string }
		w.call(http.MethodGet, "/admin/loggers/"+name, nil, &reply)
		levels[i] = reply.Level
	}
	return strings.Join(levels, " ")
}

func (w *worker) setLevelByHand(name, level string) {
	w.t.Helper()
	w.call(http.MethodPut, "/admin/loggers/"+name, keys{"level": level}, nil)
}

func TestAccLogger_basic(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{AdjustableLoggers: true}))
	s.setLevelByHand("shop", "ERROR")
	s.setLevelByHand("shop.noisy", "OFF")
	s.setLevelByHand("shop.quiet", "FATAL")

	s.configure(logger("a", "shop", "debug"), logger("b", "shop.db.Pool$1", "TRACE"), logger("c", "shop.noisy", "info")).apply().quietly()
	equal(t, "levels", s.levels("shop", "shop.db.Pool$1", "shop.noisy", "shop.quiet"), "DEBUG TRACE INFO FATAL")
	equal(t, "previous levels", s.attribute("a", "previous_level")+s.attribute("b", "previous_level"), `"ERROR"null`)
	s.configure(logger("a", "shop", "Debug"), logger("b", "shop.db.Pool$1", "TRACE"), logger("c", "shop.noisy", "info")).plan(noChanges)

	s.setLevelByHand("shop.db.Pool$1", "WARN")
	s.apply().says(`"WARN" -> "TRACE"`, "1 changed")
	s.destroy()
	equal(t, "levels", s.levels("shop", "shop.db.Pool$1", "shop.quiet"), "ERROR ERROR FATAL")

	s.loadExample("resources/kafka-connect_logger")
	s.setLevelByHand("io.debezium", "DEBUG")
	s.configure(logger("root", "ROOT", "warn"), block("import", "to = kafka-connect_logger.root", `id = "ROOT"`)).apply().says("2 imported, 0 added, 0 changed").wrote()
	s.destroy()
	equal(t, "levels", s.levels("root", "io.debezium", "shop"), "WARN WARN ERROR")
}

func TestAccLogger_onEveryWorker(t *testing.T) {
	acceptance(t)
	needFullSuite(t)
	cluster := ownCluster(t, testcluster.Options{Workers: 2, AdjustableLoggers: true})
	s, second := scenarioOn(t, cluster), cluster.Workers()[1]
	other := &worker{t: t, url: second.URL}
	provider := providerBlock(fmt.Sprintf("failover_urls = [%q]", second.URL))
	wholeCluster := atLeast(cluster.Version(), "3.7")
	if wholeCluster {
		s.configure(logger("a", "shop", "INFO")).apply()
		eventually(t, "whether a worker that is not configured follows", func() bool {
			_, reply := other.send(http.MethodGet, "/admin/loggers/shop", nil)
			return strings.Contains(string(reply), "INFO")
		}, true)
	}
	s.configure(provider, logger("a", "shop", "DEBUG")).apply().quietly()
	equal(t, "levels", s.levels("shop")+" "+other.levels("shop"), "DEBUG DEBUG")

	must(t, second.Stop())
	apply := s.configure(provider, logger("a", "shop", "TRACE")).apply()
	equal(t, "whether it warns of the stopped worker", strings.Contains(apply.text(), "not set on every worker"), !wholeCluster)
	must(t, second.Start(t.Context()))
	s.apply().says(`"WARN" -> "TRACE"`)
	equal(t, "level after a restart", other.levels("shop"), "TRACE")
	s.destroy()
	equal(t, "levels", s.levels("shop")+" "+other.levels("shop"), "WARN WARN")
}

func TestAccLogger_refusals(t *testing.T) {
	s := newScenario(t)
	s.configure(logger("a", "io.debezium.*", "DEBUG"), logger("b", "shop", "verbose")).plan(refused).says("Invalid logger name", `"TRACE"`)
	s.inject("", "^/admin", 0, faultproxy.Reply(http.StatusNotFound, "text/html", "<html>Not here</html>"))
	s.configure(logger("a", "shop", "DEBUG")).applyFails().says("does not offer its loggers", "admin.listeners").wrote()
	equal(t, "resources in state", len(s.instances("")), 0)
}
