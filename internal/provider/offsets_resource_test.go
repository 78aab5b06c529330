package provider_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

// moveWrites are the requests of one move on a running connector labelled "a".
var moveWrites = []string{"PUT a/stop", "PATCH a/offsets", "PUT a/resume"}

// runningSource deploys a source that has emitted and committed three records, and returns its HCL.
func (s *scenario) runningSource(arguments ...string) string {
	s.t.Helper()
	needKafka(s.t, "3.6")
	hcl := source("a", keys{"records": "3"}, arguments...)
	s.configure(hcl).apply()
	s.commits("a", "3")
	return hcl
}

func TestAccOffsets_skipPoisonRecord(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		needKafka(t, "3.6")
		sink := s.sink("a", keys{"fail.on.value": "poison"})
		s.produce("0")
		s.configure(sink).apply()
		s.commits("a", "1")
		s.produce("poison", "2")
		s.becomes("a", "RUNNING FAILED")

		s.configure(sink, offsets("a", "sink = [{ topic = local.id, partition = 0, offset = 2, expect = 1 }]", "allow_unchecked = true"))
		s.apply().says("topic ID, partition 0: 1 -> 2 (skips about 1 record)").wrote(moveWrites...)
		settlesAt(t, "records", s.delivered, []string{"0", "2"})
		s.isNow("a", "RUNNING RUNNING")
		s.plan(noChanges).quietly()
	})
}

func TestAccOffsets_replayResetAndUndo(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		needKafka(t, "3.6")
		s.produce(count(0, 3)...)
		s.configure(s.sink("a", nil)).apply()
		s.commits("a", "3")

		s.configure(s.sink("a", nil), offsets("a", sinkAt(1))).apply()
		settlesAt(t, "records after a replay", s.delivered, slices.Concat(count(0, 3), count(1, 3)))
		equal(t, "previous", s.attribute("move", "previous"), `{"sink":[{"offset":3,"partition":0,"topic":"ID"}],"source":[]}`)

		s.configure(s.sink("a", nil), offsets("a", "reset = true")).apply().wrote("PUT a/stop", "DELETE a/offsets", "PUT a/resume")
		all := slices.Concat(count(0, 3), count(1, 3), count(0, 3))
		settlesAt(t, "records after a reset", s.delivered, all)
		s.commits("a", "3")

		stopped := s.sink("a", nil, `state = "stopped"`)
		s.configure(stopped).apply()
		s.configure(stopped, offsets("a", "reset = true"), output("previous", "kafka-connect_connector_offsets.move.previous")).apply()
		equal(t, "offsets", s.positions("a"), nil)
		s.configure(stopped, offsets("a", "sink = "+s.pasted("previous")+".sink", "source = "+s.pasted("previous")+".source")).apply()
		s.produce("3")
		s.configure(s.sink("a", nil, `state = "running"`)).apply()
		settlesAt(t, "records after an undo", s.delivered, append(all, "3"))
	})
}

func TestAccOffsets_appliedOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		deployed := s.runningSource()
		s.configure(deployed, offsets("a", sourceAt(2))).apply().says(`{"position":3} -> {"position":2}`).wrote(moveWrites...)
		want := []string{"0", "1", "2", "2"}
		settlesAt(t, "records", s.records, want)

		s.apply().says("No changes").wrote()
		s.apply("-refresh-only").wrote()
		s.apply("-replace="+address("a")).wrote("DELETE a", "POST")

		later := block(`resource "terraform_data" "name"`, "input = "+nameOf("a"))
		s.configure(deployed, later, block(`resource "kafka-connect_connector_offsets" "move"`, "connector = terraform_data.name.output", sourceAt(2))).apply().wrote()
		s.configure(deployed, offsets("renamed", sourceAt(2))).apply().wrote()
		s.configure(deployed, offsets("a", `source = [{ partition = "{ \"task\": 0 }", offset = "{ \"position\": 2 }" }]`)).apply().wrote()
		s.configure(deployed).apply().says("1 destroyed").wrote()

		s.configure(deployed, offsets("a", sourceAt(0)))
		s.run("import", "kafka-connect_connector_offsets.move", s.name("a")).exits(0).wrote()
		s.apply().omits("Offsets will be written").wrote()
		s.plan(noChanges)
		settlesAt(t, "records", s.records, want)

		s.configure(deployed, offsets("a", sourceAt(0), `triggers = { ticket = "1" }`)).apply().wrote(moveWrites...)
		settlesAt(t, "records", s.records, slices.Concat(want, count(0, 3)))
	})
}

func TestAccOffsets_editWritesOnlyWhatChanged(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	deployed := source("a", keys{"records": "3", "tasks.max": "2"})
	s.configure(deployed).apply()
	s.commits("a", "3", "3")
	recordCount := func() int { return len(s.records()) }

	s.configure(deployed, offsets("a", sourceAt(0, 0))).apply()
	settlesAt(t, "records", recordCount, 12)
	s.configure(deployed, offsets("a", sourceAt(0, 2))).apply()
	settlesAt(t, "records", recordCount, 13)
	s.configure(deployed, offsets("a", sourceAt(0))).apply().wrote()

	s.configure(deployed, offsets("a", "source = [{ partition = jsonencode({ task = 0 }), offset = null }]")).apply()
	settlesAt(t, "records", recordCount, 16)
}

func TestAccOffsets_keepsRunState(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		deployed := s.runningSource()
		s.call(http.MethodPut, s.path("a")+"/pause", nil, nil)
		s.becomes("a", "PAUSED PAUSED")
		s.configure(deployed, offsets("a", sourceAt(1))).apply()
		s.isNow("a", "PAUSED")

		s.call(http.MethodPut, s.path("a")+"/stop", nil, nil)
		s.becomes("a", "STOPPED")
		const largest = "9223372036854775807"
		read := dataSource("connector_offsets", "read", "connector = kafka-connect_connector_offsets.move.id", "depends_on = [kafka-connect_connector_offsets.move]")
		s.configure(deployed, offsets("a", sourceAt(largest)), read, output("read", "data.kafka-connect_connector_offsets.read.source")).apply().says("is stopped, and will stay so")
		s.isNow("a", "STOPPED")
		equal(t, "offsets", s.positions("a"), []string{largest})
		equal(t, "offsets read", s.output("read"), `[{"offset":"{\"position\":`+largest+`}","partition":"{\"task\":0}"}]`)
		settlesAt(t, "records", s.records, count(0, 3))
	})
}

func TestAccOffsets_largestSinkOffset(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	const largest = "9223372036854775807"
	s.produce("0")
	read := dataSource("connector_offsets", "read", "connector = "+address("a")+".id", "depends_on = ["+address("a")+"]")
	s.configure(s.sink("a", nil, `state = "stopped"`, "initial_offsets = { "+sinkAt(largest)+" }"), read, output("read", "data.kafka-connect_connector_offsets.read.sink")).apply()
	equal(t, "offsets read", s.output("read"), `[{"offset":`+largest+`,"partition":0,"topic":"ID"}]`)
	s.plan(noChanges)
}

func TestAccOffsets_badInput(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		deployed := s.runningSource()
		entry := func(offset string) string {
			return fmt.Sprintf("source = [{ partition = jsonencode({ task = 0 }), offset = %s }]", offset)
		}
		for _, test := range []struct{ move, message string }{
			{offsets("a", sinkAt(-1)), "must be at least 0"},
			{offsets("a", `sink = [{ topic = "t", partition = -1, offset = 1 }]`), "must be between 0"},
			{offsets("a", `sink = [{ topic = "t", partition = 0, offset = 1 }, { topic = "t", partition = 0, offset = 2 }]`), "Duplicate partition"},
			{offsets("a", entry("jsonencode({ position = [1] })")), "is nested"},
			{offsets("a", entry(`"{position: 1}"`)), "must be a JSON object"},
			{offsets("a", sourceAt("9223372036854775808")), "does not fit"},
			{offsets("a", sourceAt(`"1"`)), "is stored as an integer"},
			{offsets("a", sinkAt(1)), "the connector is a source"},
			{offsets("a", sourceAt(1), "reset = true"), "Conflicting offsets"},
			{offsets("a"), "No offsets to write"},
			{offsets("a", `to = "earliest"`), "is for sinks"},
			{offsets("absent", sourceAt(1)), "The connector does not exist"},
			{offsets("a", entry("jsonencode({ position = 1 }), expect = jsonencode({ position = 2 })")), "expect does not hold"},
		} {
			s.configure(deployed, test.move).applyFails().says(test.message).wrote()
		}
		equal(t, "offsets", s.positions("a"), []string{"3"})
		s.isNow("a", "RUNNING RUNNING")
	})
}

func TestAccOffsets_refusedWriteResumes(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.6")
	s.produce("0", "1")
	s.configure(s.sink("a", nil)).apply()
	s.commits("a", "2")

	s.configure(s.sink("a", nil), offsets("a", "sink = [{ topic = local.id, partition = 0, offset = 0 }, { topic = local.id, partition = 7, offset = 0 }]", "allow_unchecked = true"))
	s.applyFails().says("check that each topic and partition exists")
	s.becomes("a", "RUNNING RUNNING")
	equal(t, "offsets", s.positions("a"), []string{"2"})
	s.produce("2")
	settlesAt(t, "records", s.delivered, count(0, 3))
}

func TestAccOffsets_slowStopOnFollower(t *testing.T) {
	acceptance(t)
	needKafka(t, "3.6")
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Workers: 2}))
	follower, err := s.cluster.Follower(t.Context())
	must(t, err)
	// With two tasks, one runs on the follower. Both are still emitting when they are stopped.
	deployed := source("a", keys{"tasks.max": "2", "records": "1000", "record.interval.ms": "500", "task.stop.delay.ms": "2000"})
	s.configure(deployed).apply()
	eventually(t, "a task on the follower", func() bool {
		return slices.Contains(s.status("a").Tasks, instanceStatus{"RUNNING", follower.ID}) && len(s.positions("a")) == 2
	}, true)

	s.configure(deployed, offsets("a", sourceAt(999, 999))).apply()
	s.commits("a", "1000", "1000")
	last := slices.DeleteFunc(s.records(), func(record string) bool { return record != "999" && record != "998" })
	equal(t, "last records", last, []string{"999", "999"})
}
