package provider_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"terraform-provider-kafka-connect/internal/testcluster"
)

const invokeMove = "-invoke=action.kafka-connect_move_offsets.it"

func TestAccOffsets_byMeaning(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	nine := time.Now().Add(-3 * time.Hour).Truncate(time.Hour)
	must(t, s.broker().CreateTopic(t.Context(), s.id, 2))
	must(t, s.broker().ProduceRecords(t.Context(), s.id,
		&kgo.Record{Value: []byte("early"), Timestamp: nine.Add(-time.Minute)}, &kgo.Record{Value: []byte("late"), Timestamp: nine},
		&kgo.Record{Value: []byte("early too"), Partition: 1, Timestamp: nine.Add(-time.Minute)}))
	s.createSinkByHand("a", keys{"topics.regex": s.id + ".*", "file": s.file("delivered")})
	s.commits("a", "1", "2")
	to := argument("to", nine.In(time.FixedZone("", 2*60*60)).Format(time.RFC3339))

	s.configure(offsets("a", to)).plan(refused).says("Set bootstrap_servers")
	s.configure(offsets("absent", to)).plan(refused).says("Set bootstrap_servers")
	s.configure(offsets("a", `to = "2026-03-01T09:00:00"`)).plan(refused).says("has no zone")
	s.configure(s.withKafka(), offsets("a", to, `topics = ["other"]`)).plan(refused).says(`does not read topic "other"`)

	s.configure(s.withKafka(), offsets("a", to)).apply().says("partition 0: 2 -> 1 (replays about 1 record)", "partition 1: 1 -> 1").wrote(moveWrites...)
	s.commits("a", "1", "2")
	equal(t, "replayed records", s.delivered()[3:], []string{"late"})
	s.plan(noChanges).quietly()

	// The numbers of a saved plan are not those of its apply.
	s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
	s.becomes("a", "PAUSED PAUSED")
	s.produce("backlog")
	previous := output("previous", moveAddress+".previous.sink")
	s.configure(s.withKafka(), offsets("a", `to = "latest"`, "topics = [local.id]"), previous).plan(changes, "-out=saved").says("2 -> 3 (skips about 1 record)")
	s.produce("more")
	s.run("apply", "saved").exits(0)
	equal(t, "offsets", s.positions("a"), []string{"1", "4"})

	// What retention has deleted meanwhile is no reason to refuse the undo.
	must(t, s.broker().DeleteRecords(t.Context(), s.id, 3))
	s.configure(s.withKafka(), offsets("a", "sink = "+s.pasted("previous"))).apply()
	equal(t, "offsets after an undo", s.positions("a"), []string{"1", "2"})
	s.configure(s.withKafka(), offsets("a", `to = "earliest"`)).apply()
	equal(t, "earliest offsets", s.positions("a"), []string{"0", "3"})
	equal(t, "state", s.status("a").Connector.State, "PAUSED")
}

func TestAccOffsets_range(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	seeded := func(offset int) string {
		return s.sink("a", nil, `state = "stopped"`, "initial_offsets = { "+sinkAt(offset)+" }")
	}
	// A topic that does not exist yet is checked at apply.
	s.configure(s.withKafka(), seeded(99)).plan(changes, "-out=saved").says("will be checked at apply")
	s.applyFails().says(`No such topic: "ID"`)
	s.produce(count(0, 5)...)
	s.run("apply", "saved").exits(1)
	s.plan(refused).says("Invalid initial_offsets", "99 is past the end; give 0 to 5")
	equal(t, "connectors", s.names(), nil)

	s.configure(s.withKafka(), seeded(1)).apply()
	must(t, s.broker().DeleteRecords(t.Context(), s.id, 2))
	s.apply("-replace=" + address("a")) // writes no seed, so its range does not matter
	equal(t, "offsets", s.positions("a"), []string{"1"})

	move := func(arguments ...string) *scenario {
		return s.configure(s.withKafka(), seeded(1), offsets("a", arguments...))
	}
	move(sinkAt(6), "allow_unchecked = true").plan(refused).says("6 is past the end; give 2 to 5")
	move(sinkAt(0)).plan(refused).says("0 has been deleted")
	move(`sink = [{ topic = "${local.id}-later", partition = 0, offset = 1 }]`).applyFails().says("As things stand", "No such topic").wrote()
	move(sinkAt(5)).apply()
	equal(t, "offsets", s.positions("a"), []string{"5"})

	// Brokers that are down do not block a repair.
	closed, err := testcluster.FreeAddress(t.Context())
	must(t, err)
	s.configure(providerBlock(kafkaArgument(closed)), seeded(1), offsets("a", sinkAt(3))).apply().says("are not checked", closed)
	equal(t, "offsets", s.positions("a"), []string{"3"})
}

// printedUndo returns the arguments that the action has printed.
func (r result) printedUndo() string {
	r.s.t.Helper()
	match := regexp.MustCompile(`(?s)in place of the move's:\n(.*?\n\])`).FindStringSubmatch(r.Output)
	if match == nil {
		r.s.t.Fatalf("output lacks an undo:\n%s", r.Output)
	}
	return match[1]
}

func TestAccAction_moveOffsets(t *testing.T) {
	acceptance(t)
	needTerraform(t, "1.14")
	needKafka(t, "3.6")
	t.Run("sink", func(t *testing.T) {
		s := newScenario(t)
		s.produce(count(0, 3)...)
		s.createSinkByHand("a", keys{"topics": s.id})
		s.commits("a", "3")
		s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
		s.becomes("a", "PAUSED PAUSED")

		s.configure(s.withKafka(), action("move_offsets", sinkAt(4))).plan(refused, invokeMove).says("past the end")
		moved := s.configure(s.withKafka(), action("move_offsets", `to = "earliest"`)).apply(invokeMove).wrote("PUT a/stop", "PATCH a/offsets", "PUT a/pause")
		equal(t, "previews in:\n"+moved.Output, strings.Count(moved.text(), "3 -> 0 (replays about 3 records)"), 1)
		equal(t, "offsets", s.positions("a"), []string{"0"})
		equal(t, "state", s.status("a").Connector.State, "PAUSED")
		s.plan(noChanges).quietly()

		s.configure(action("move_offsets", moved.printedUndo())).apply(invokeMove)
		equal(t, "offsets after an undo", s.positions("a"), []string{"3"})
	})
	t.Run("source", func(t *testing.T) {
		s := newScenario(t)
		s.createByHand("a", nil)
		s.call(http.MethodPut, s.path("a")+"/stop", nil, nil)
		s.becomes("a", "STOPPED")
		s.configure(action("move_offsets", `source = [{ partition = jsonencode({ file = "C:\\$${x}" }), offset = "{\"position\":1.0}" }]`)).apply(invokeMove)
		stored := func() string {
			_, reply := s.send(http.MethodGet, s.path("a")+"/offsets", nil)
			return string(reply)
		}
		before := stored()

		reset := s.configure(action("move_offsets", "reset = true")).apply(invokeMove)
		equal(t, "offsets", s.positions("a"), nil)
		s.configure(action("move_offsets", reset.printedUndo())).apply(invokeMove)
		equal(t, "offsets after an undo", stored(), before)
	})
}

// The steps are those of the guide "Move offsets safely".
func TestAccOffsets_poisonRecipe(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	s.useDefaultSettleTime()
	s.produce("0", "1", "{poison", "3")
	config := keys{"value.converter": "org.apache.kafka.connect.json.JsonConverter", "value.converter.schemas.enable": "false"}
	// On a slow machine the failure comes after settle_time, and the recipe is the same.
	s.configure(s.withKafka(), s.sink("a", config)).run("apply", "-auto-approve")
	s.becomes("a", "RUNNING FAILED")
	equal(t, "records that came in one batch with the poison", s.delivered(), nil)

	oneByOne := s.sink("a", config.with(keys{"consumer.override.max.poll.records": "1"}))
	s.configure(s.withKafka(), oneByOne).run("apply", "-auto-approve")
	s.commits("a", "2")
	s.becomes("a", "RUNNING FAILED")

	waiting := dataSource("progress", "archive", "names = ["+nameOf("a")+"]", `window = "0s"`) +
		output("waiting", `[for p in data.kafka-connect_progress.archive.connectors[`+nameOf("a")+`].partitions : "${p.topic} ${p.partition} ${p.end - p.lag}" if p.lag > 0]`)
	s.configure(s.withKafka(), oneByOne, waiting).run("plan").exits(0).says(`"ID 0 2"`)

	skip := offsets("a", "sink = [{ topic = local.id, partition = 0, offset = 3, expect = 2 }]")
	s.setenv("KAFKA_CONNECT_SETTLE_TIME=1s")
	s.configure(s.withKafka(), oneByOne, skip).apply("-target=" + moveAddress).says("skips about 1 record")
	s.commits("a", "4")

	s.configure(s.withKafka(), s.sink("a", config)).apply()
	s.produce("4")
	s.commits("a", "5")
	equal(t, "records", s.delivered(), slices.Concat(count(0, 2), count(3, 5)))
	s.stateEqualsCluster()
	s.plan(noChanges).quietly()
}
