package provider_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
)

const moveAddress = "kafka-connect_connector_offsets.move"

// caughtUpSink deploys a sink that has delivered and committed five records, and returns its HCL.
func (s *scenario) caughtUpSink(extra keys, arguments ...string) string {
	s.t.Helper()
	needKafka(s.t, "3.6")
	s.produce(count(0, 5)...)
	hcl := s.sink("a", extra, arguments...)
	s.configure(hcl).apply()
	s.commits("a", "5")
	return hcl
}

func TestAccOffsets_uncheckedSkip(t *testing.T) {
	s := newScenario(t)
	s.caughtUpSink(nil)
	stopped := s.sink("a", nil, `state = "stopped"`)
	s.configure(stopped, offsets("a", sinkAt(99))).plan(refused).says("partition 0: 5 -> 99", "allow_unchecked", "bootstrap_servers")

	s.configure(stopped, offsets("a", sinkAt(1))).apply()
	s.configure(stopped, offsets("a", sinkAt(4))).plan(refused).says("allow_unchecked")
	s.configure(stopped, offsets("a", sinkAt(5))).apply() // back to previous
	equal(t, "offsets", s.positions("a"), []string{"5"})
}

func TestAccOffsets_sharedGroup(t *testing.T) {
	s := newScenario(t)
	group := keys{"consumer.override.group.id": s.id}
	deployed := s.caughtUpSink(group, "reset_offsets_on_destroy = true")
	s.call(http.MethodPut, s.path("a")+"/stop", nil, nil) // so that Kafka would let the group be deleted
	s.createSinkByHand("other", group.with(keys{"topics": s.id}))
	s.becomes("other", "RUNNING RUNNING")
	s.configure(deployed, offsets("a", sinkAt(1))).applyFails().says(`in use by "ID-other"`).wrote()
	s.call(http.MethodPut, s.path("other")+"/stop", nil, nil)
	s.becomes("other", "STOPPED")

	s.configure(deployed, offsets("a", "reset = true")).plan(refused).says(`consumer group "ID"`, `"ID-other"`, "null offset")
	s.configure(deployed, offsets("a", sinkAt("null"))).apply().says("shares its consumer group", `"ID-other"`)
	equal(t, "offsets", s.positions("other"), nil)
	s.configure(deployed, offsets("a", sinkAt(5))).apply()

	s.destroy().says("Offsets will be kept", "Offsets were not reset", `"ID-other"`).omits("Offsets will be reset").wrote("DELETE a")
	equal(t, "offsets of the other", s.positions("other"), []string{"5"})
}

func TestAccOffsets_consumerWithoutAdminTwin(t *testing.T) {
	s := newScenario(t)
	const reset, twin = "reset_offsets_on_destroy = true", "admin.override.bootstrap.servers"
	config := keys{"consumer.override.bootstrap.servers": s.broker().Addr}
	deployed := s.caughtUpSink(config, reset)
	s.configure(deployed, offsets("a", "reset = true")).plan(refused).says(twin)
	s.configure(deployed).plan(refused, "-destroy").says(twin, "reset_offsets_on_destroy = false")

	// The brokers can show that it is the workers' own cluster.
	s.configure(s.withKafka(), deployed).plan(changes, "-destroy").says("Offsets will be reset")

	config[twin] = s.broker().Addr
	s.configure(s.sink("a", config, reset, "wait_for_healthy = false")).apply()
	s.destroy().wrote("PUT a/stop", "DELETE a/offsets", "DELETE a")
}

// lastOfNullPartition reads what Connect's API does not show. A deleted offset is empty.
func (w *worker) lastOfNullPartition(label string) (offset string) {
	w.t.Helper()
	client, err := kgo.NewClient(kgo.SeedBrokers(w.broker().Addr), kgo.ConsumeRegex(), kgo.ConsumeTopics(`-offsets$`))
	must(w.t, err)
	defer client.Close()
	for found, behind := false, true; !found || behind; {
		fetches := client.PollFetches(w.t.Context())
		must(w.t, fetches.Err())
		fetches.EachPartition(func(p kgo.FetchTopicPartition) {
			for _, record := range p.Records {
				if strings.Contains(string(record.Key), fmt.Sprintf("[%q,null]", w.name(label))) {
					offset, found = string(record.Value), true
				}
				behind = record.Offset+1 < p.HighWatermark
			}
		})
	}
	return offset
}

func TestAccOffsets_resetNullPartition(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	needLauncher(t)
	s.createByHand("a", nil)
	s.call(http.MethodPut, s.path("a")+"/stop", nil, nil)
	s.becomes("a", "STOPPED")
	s.call(http.MethodPatch, s.path("a")+"/offsets", map[string]any{"offsets": []any{map[string]any{"partition": nil, "offset": keys{"position": "3"}}}}, nil)
	equal(t, "offset", s.lastOfNullPartition("a"), `{"position":"3"}`)

	s.configure(offsets("a", "reset = true")).apply()
	equal(t, "offset after a reset", s.lastOfNullPartition("a"), "")
}

func TestAccOffsets_withConfigChange(t *testing.T) {
	acceptance(t)
	for name, order := range map[string]struct{ connector, move, firstWrite string }{
		"config first": {move: "depends_on = [" + address("a") + "]", firstWrite: "PUT a/config"},
		"move first":   {connector: "depends_on = [" + moveAddress + "]", firstWrite: "PUT a/stop"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			s.caughtUpSink(nil)
			move := offsets("a", sinkAt(3), order.move)
			s.configure(s.sink("a", keys{"topics": s.id + ",more"}, order.connector), move).plan(refused).says("Changes conflict", "(topics)")

			applied := s.configure(s.sink("a", keys{"file": s.file("new"), "fail.on.value": "poison"}, order.connector), move).apply()
			equal(t, "first write", applied.writes()[0], order.firstWrite)
			equal(t, "moves", len(slices.DeleteFunc(applied.writes(), func(write string) bool { return write != "PATCH a/offsets" })), 1)
			s.produce("5")
			eventually(t, "the new config delivers", func() bool { return slices.Contains(s.lines("new"), "5") }, true)
			equal(t, "records", slices.Concat(s.delivered(), s.lines("new")), slices.Concat(count(0, 5), count(3, 6)))
			s.plan(noChanges).quietly()
		})
	}
}

func TestAccOffsets_planShowsEveryPartition(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	s.createByHand("a", nil)
	const moves, partitions = 7, 200
	planned := s.configure(offsets("a", fmt.Sprintf("count = %d", moves), fmt.Sprintf(`source = [for n in range(%d) : {
		partition = jsonencode({ move = count.index, n = n }), offset = jsonencode({ position = 1 })
	}]`, partitions))).plan(changes)
	equal(t, "partitions shown", strings.Count(planned.text(), `no offset -> {"position":1}`), moves*partitions)
}

func (s *scenario) withKafka() string {
	s.t.Helper()
	return providerBlock(kafkaArgument(s.broker().Addr))
}
