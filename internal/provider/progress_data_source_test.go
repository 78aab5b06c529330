package provider_test

import (
	"fmt"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func kafkaArgument(server string, arguments ...string) string {
	return block("kafka =", append([]string{fmt.Sprintf("bootstrap_servers = [%q]", server)}, arguments...)...)
}

// progressOf reads the test's connectors into the output "progress", by label.
func progressOf(expression string, arguments ...string) string {
	return dataSource("progress", "p", append([]string{`name_regex = "^${local.id}"`}, arguments...)...) +
		output("progress", `{ for name, c in data.kafka-connect_progress.p.connectors : trimprefix(name, "${local.id}-") => `+expression+` }`)
}

func (w *worker) createSinkByHand(label string, extra keys) {
	w.t.Helper()
	w.createByHand(label, keys{"connector.class": testcluster.FixtureSink, "file": w.file(label)}.with(extra))
}

func TestAccProgress_stalls(t *testing.T) {
	s := newScenario(t)
	must(t, s.broker().CreateTopic(t.Context(), s.id, 2))
	must(t, s.broker().Transact(t.Context(), s.id, kgo.TryCommit, "first", "poison"))
	must(t, s.broker().CreateTopic(t.Context(), s.id+"-longer", 1))
	s.createSinkByHand("done", keys{"topics.regex": s.id})
	s.createSinkByHand("stuck", keys{"topics": s.id + "," + s.id + "-absent", "fail.on.value": "first", "consumer.override.allow.auto.create.topics": "false"})
	s.becomes("stuck", "RUNNING FAILED")
	brokers := s.withKafka()

	// The marker may leave a lag of one.
	s.configure(brokers, progressOf("[c.lag < 2, c.stalled]", `window = "0s"`))
	eventually(t, "progress", func() string {
		s.apply().quietly().wrote()
		return s.output("progress")
	}, `{"done":[true,null],"stuck":[false,null]}`)

	s.configure(brokers, progressOf("[c.advanced, c.stalled, length(c.partitions)]", `commit_interval = "200ms"`),
		output("partitions", `data.kafka-connect_progress.p.connectors["${local.id}-stuck"].partitions`)).apply()
	equal(t, "progress", s.output("progress"), `{"done":[false,false,2],"stuck":[false,true,2]}`)
	equal(t, "partitions", s.output("partitions"), `[{"end":3,"lag":3,"offset":null,"partition":0,"stalled":true,"topic":"ID"},`+
		`{"end":0,"lag":0,"offset":null,"partition":1,"stalled":false,"topic":"ID"}]`)
}

func TestAccProgress_advanced(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.5")
	closed, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	s.createByHand("source", keys{"records": "100000", "record.interval.ms": "50"})
	s.createSinkByHand("sink", keys{"topics": s.id})
	s.createSinkByHand("foreign", keys{"topics": s.id, "consumer.override.bootstrap.servers": closed})
	eventually(t, "whether the sink has committed", func() bool { return len(s.positions("sink")) > 0 }, true)
	progress := progressOf("[c.advanced, c.stalled, c.lag != null, c.partitions != null]", `commit_interval = "2s"`)

	s.configure(progress).apply().says("Progress is only partly known: ID-foreign", "admin.override.bootstrap.servers").wrote()
	equal(t, "progress without kafka", s.output("progress"), `{"foreign":[false,null,false,false],"sink":[true,null,false,false],"source":[true,null,false,false]}`)

	s.setenv("KAFKA_CONNECT_KAFKA_BOOTSTRAP_SERVERS=" + s.broker().Addr)
	s.apply().says("Progress is only partly known: ID-foreign", "points to another cluster")
	equal(t, "progress", s.output("progress"), `{"foreign":[false,null,false,false],"sink":[true,false,true,true],"source":[true,null,false,false]}`)

	s.configure(progressOf("c", `window = "1h"`)).plan(refused).says("does not fit in the read timeout")
}

func TestAccExample_fleetLag(t *testing.T) {
	s := newScenario(t)
	s.produce(count(0, 3)...)
	s.createSinkByHand("behind", keys{"topics": s.id, "fail.task.start": "true"})
	s.createSinkByHand("idle", keys{"topics": s.id + "-empty", "fail.task.start": "true"})
	s.loadExample("fleet-health")
	s.setVariable("urls", "{ east = %q, west = %q }", s.proxy.URL, s.proxy.URL)
	s.setVariable("east_brokers", "[%q]", s.broker().Addr)
	s.setVariable("max_lag", "2")
	s.run("plan").exits(0).wrote().says("ID-behind is 3 records behind").omits("ID-idle is")
}
