package provider_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func TestAccSeed_initialOffsets(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		needKafka(t, "3.7")
		s.produce(count(0, 4)...)
		s.configure(s.sink("a", nil, "initial_offsets = { "+sinkAt(2)+" }")).apply()
		settlesAt(t, "records", s.delivered, count(2, 4))
		s.commits("a", "4")

		s.configure(s.sink("a", nil, "initial_offsets = { "+sinkAt(0)+" }")).apply().wrote()
		s.apply("-replace=" + address("a"))
		s.produce("4")
		settlesAt(t, "records after a replacement", s.delivered, count(2, 5))
	})
}

func TestAccSeed_refusedSeedLeavesNothing(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	s.configure(source("a", keys{"records": "3"}, "initial_offsets = { "+sinkAt(1)+" }")).applyFails().says("the connector is a source")
	s.configure(source("a", keys{"records": "3"}, "offsets_from = "+nameOf("absent"))).applyFails().says("No offsets are stored under the name")
	s.stateEqualsCluster()
	equal(t, "records", s.records(), nil)
}

// steadyFlow keeps a fixture source emitting for longer than any test runs.
var steadyFlow = keys{"records": "1000000", "record.interval.ms": "20"}

// flowsWithoutGapOrDuplicate waits for more records, and checks all that there are.
func (s *scenario) flowsWithoutGapOrDuplicate() {
	s.t.Helper()
	before := len(s.records())
	eventually(s.t, "more records", func() bool { return len(s.records()) > before+10 }, true)
	records := s.records()
	equal(s.t, "records", records, count(0, len(records)))
}

func TestAccSeed_rename(t *testing.T) {
	acceptance(t)
	for name, lifecycle := range map[string]string{"destroy first": "", "create first": "lifecycle { create_before_destroy = true }"} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, s *scenario) {
				needKafka(t, "3.7")
				s.configure(source("a", steadyFlow, "reset_offsets_on_destroy = true", lifecycle)).apply()
				eventually(t, "partitions with offsets", func() int { return len(s.positions("a")) }, 1)
				s.configure(source("a", steadyFlow, "reset_offsets_on_destroy = true", lifecycle, "name = "+nameOf("b"), "offsets_from = "+nameOf("a")))
				renamed := s.apply().says("Connector will be renamed").omits("Offsets stay with the old name")
				equal(t, "offsets were reset", slices.Contains(renamed.writes(), "DELETE a/offsets"), false)
				s.stateEqualsCluster()
				s.flowsWithoutGapOrDuplicate()
				s.plan(noChanges)
			})
		})
	}
}

func TestAccSeed_donorWithoutOffsets(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	s.configure(source("a", nil)).apply()
	s.configure(source("a", nil, "name = "+nameOf("b"), "offsets_from = "+nameOf("a"))).applyFails().says("has committed no offsets yet").wrote()

	// A sink's offsets expire, so a line left over from a rename must not fail a later replacement.
	s.runningSource()
	s.configure(source("a", keys{"records": "3"}, "offsets_from = "+nameOf("expired"))).apply("-replace=" + address("a"))
	s.stateEqualsCluster()
	settlesAt(t, "records", s.records, count(0, 3))
}

func TestAccSeed_failedSuccessorResumesDonor(t *testing.T) {
	s := newScenario(t)
	needKafka(t, "3.7")
	donor := source("a", steadyFlow)
	s.configure(donor).apply()
	s.configure(donor, source("b", steadyFlow.with(taskFails), "offsets_from = "+nameOf("a"))).applyFails().says(rootCause)
	s.becomes("a", "RUNNING RUNNING")
	s.flowsWithoutGapOrDuplicate()

	s.configure(donor, source("b", steadyFlow, "offsets_from = "+nameOf("a"))).apply()
	s.isNow("a", "STOPPED")
	s.flowsWithoutGapOrDuplicate()
}

func TestAccSeed_resetOnDestroy(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *scenario) {
		deployed := s.runningSource("reset_offsets_on_destroy = true")

		// Planning a destroy must leave no mark that a later replacement acts on.
		s.plan(changes, "-destroy")
		s.apply("-replace="+address("a")).wrote("DELETE a", "POST")
		s.run("taint", address("a")).exits(0)
		s.apply().wrote("DELETE a", "POST")
		settlesAt(t, "records", s.records, count(0, 3))

		s.destroy().says("Offsets will be reset").wrote("PUT a/stop", "DELETE a/offsets", "DELETE a")
		s.apply()
		settlesAt(t, "records", s.records, slices.Concat(count(0, 3), count(0, 3)))

		s.configure().apply().wrote("PUT a/stop", "DELETE a/offsets", "DELETE a")
		s.configure(deployed).apply()
		settlesAt(t, "records", s.records, slices.Concat(count(0, 3), count(0, 3), count(0, 3)))
	})
}

// changedRows returns Debezium's events as "r1" for a snapshot of row 1 and "c2" for an insert of row 2.
func (s *scenario) changedRows() (rows []string) {
	s.t.Helper()
	for _, record := range s.recordsOf(s.id + ".public.orders") {
		var event struct {
			Op    string
			After struct{ ID int }
		}
		must(s.t, json.Unmarshal([]byte(record), &event))
		rows = append(rows, fmt.Sprint(event.Op, event.After.ID))
	}
	return rows
}

func TestAccDebezium_offsets(t *testing.T) {
	acceptance(t)
	needKafka(t, "3.7")
	postgres := ownPostgres(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Plugins: []testcluster.Plugin{testcluster.Debezium}}))
	insert := func(id int) { must(t, postgres.Exec(t.Context(), fmt.Sprintf("INSERT INTO orders VALUES (%d)", id))) }
	password := fmt.Sprintf(`config_sensitive = { "database.password" = %q }`, postgres.Password)
	deployed := connector("a", debezium(postgres), password)

	insert(1)
	s.configure(deployed).apply().quietly()
	eventually(t, "rows", s.changedRows, []string{"r1"})
	insert(2)
	eventually(t, "rows", s.changedRows, []string{"r1", "c2"})

	s.configure(deployed, offsets("a", "reset = true")).apply()
	settlesAt(t, "rows after a reset", s.changedRows, []string{"r1", "c2", "r1", "r2"})
	insert(3)
	eventually(t, "rows", s.changedRows, []string{"r1", "c2", "r1", "r2", "c3"})

	s.configure(deployed, offsets("a", `source = [{ partition = jsonencode({ server = local.id }), offset = jsonencode({ lsn = "44050032" }) }]`))
	s.applyFails().says(`"lsn" is stored as an integer`).wrote()

	s.configure(connector("a", debezium(postgres), password, "name = "+nameOf("b"), "offsets_from = "+nameOf("a"))).apply()
	insert(4)
	settlesAt(t, "rows after a rename", s.changedRows, []string{"r1", "c2", "r1", "r2", "c3", "c4"})

	s.configure(connector("a", debezium(postgres).with(keys{"max.batch.size": "100"}), password, "name = "+nameOf("b")), staleKeys("b")).apply().quietly()
	equal(t, "stale keys", s.output("stale"), "[]")
}

func TestAccOldWorker_namesTheVersionNeeded(t *testing.T) {
	acceptance(t)
	s := scenarioOn(t, ownCluster(t, testcluster.Options{Version: "3.4.0"}))
	s.configure(source("a", nil)).apply()
	for _, test := range []struct{ hcl, version string }{
		{source("a", nil, `state = "stopped"`), "3.5"},
		{source("a", nil) + dataSource("connector_offsets", "a", "connector = "+nameOf("a")), "3.5"},
		{source("a", nil) + offsets("a", sourceAt(1)), "3.6"},
		{source("a", nil, "reset_offsets_on_destroy = true"), "3.6"},
		{source("a", nil) + source("b", nil, `state = "paused"`), "3.7"},
		{source("a", nil) + source("b", nil, "offsets_from = "+nameOf("a")), "3.7"},
		{source("a", nil) + source("b", nil, "initial_offsets = { "+sourceAt(1)+" }"), "3.7"},
	} {
		s.configure(test.hcl).applyFails().says("needs Kafka "+test.version, "runs 3.4.0").wrote()
	}
	s.isNow("a", "RUNNING RUNNING")
}
