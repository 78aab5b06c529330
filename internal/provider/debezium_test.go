package provider_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

// capture is a scenario with Debezium and a database of its own.
type capture struct {
	*scenario
	postgres *testcluster.Postgres
}

func newCapture(t *testing.T) capture {
	t.Helper()
	slowSuite(t)
	postgres := ownPostgres(t)
	return capture{scenarioOn(t, ownCluster(t, testcluster.Options{Plugins: []testcluster.Plugin{testcluster.Debezium}})), postgres}
}

func (c capture) deploy(extra keys, arguments ...string) *scenario {
	password := fmt.Sprintf(`config_sensitive = { "database.password" = %q }`, c.postgres.Password)
	return c.configure(connector("a", debezium(c.postgres).with(extra), append(arguments, password)...))
}

// keepInserting writes rows from 1 on, until the function that it returns is called. That checks that all have arrived.
func (c capture) keepInserting() (noneIsLost func()) {
	ctx, stop := context.WithCancel(c.t.Context())
	var group errgroup.Group
	inserted := 0
	group.Go(func() error {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if err := c.postgres.Exec(c.t.Context(), fmt.Sprintf("INSERT INTO orders VALUES (%d)", inserted+1)); err != nil {
				return err
			}
			inserted++
		}
		return nil
	})
	return func() {
		c.t.Helper()
		stop()
		must(c.t, group.Wait())
		eventually(c.t, "distinct rows", func() int {
			ids := map[string]bool{}
			for _, row := range c.changedRows() {
				ids[row[1:]] = true
			}
			return len(ids)
		}, inserted)
	}
}

func TestAccDebezium_rollbackLosesNoRow(t *testing.T) {
	c := newCapture(t)
	noneIsLost := c.keepInserting()
	c.deploy(nil).apply()
	// Without the wait for records, a busy worker could find these faults only after the tests' short settle_time.
	const limit = `timeouts { update = "2m" }`
	c.deploy(keys{"publication.name": "missing"}, awaitsProgress, limit).applyFails().says(runsAgain)
	c.deploy(keys{"slot.name": "another"}, awaitsProgress, limit).applyFails().says("no longer available on the server", runsAgain)
	c.deploy(nil).plan(noChanges).quietly()
	noneIsLost()

	// With the database down, Connect refuses every config.
	c.inject(http.MethodPut, "/config$", 1, faultproxy.BeforeReply(func() { _ = c.postgres.Stop() })) // the test fails below if this did
	c.deploy(keys{"transforms": "x", "transforms.x.type": "org.apache.kafka.connect.transforms.HoistField$Value", "transforms.x.field": "f"},
		awaitsProgress, `timeouts { update = "30s" }`).applyFails().says("Writing the old config back failed too", "refused")
	c.plan(changes).says("did not end healthy")
}

func TestAccDebezium_runningIsNotFlowing(t *testing.T) {
	c := newCapture(t)
	c.keepInserting()
	beating := keys{"heartbeat.interval.ms": "200"}
	c.deploy(beating, awaitsProgress).apply()
	c.deploy(beating.with(keys{"max.batch.size": "100"}), awaitsProgress).apply()

	const limit = `timeouts { update = "45s" }`
	c.deploy(beating.with(keys{"slot.stream.params": "bogus=1"}), awaitsProgress, limit).applyFails().says("it is RUNNING, but", runsAgain)
	c.deploy(beating.with(keys{"table.include.list": "public.other"}), awaitsProgress, limit).applyFails().says("written only to __debezium-heartbeat.ID", runsAgain)
}

func TestAccDebezium_updateEmitsOneSnapshot(t *testing.T) {
	c := newCapture(t)
	must(t, c.postgres.Exec(t.Context(), "INSERT INTO orders VALUES (1)"))
	always := keys{"snapshot.mode": "always"}
	c.deploy(always).apply()
	settlesAt(t, "rows", c.changedRows, []string{"r1"})
	c.proxy.Intercept(faultproxy.Delay(100 * time.Millisecond))
	c.deploy(always.with(keys{"max.batch.size": "100"})).apply().wrote("PUT a/stop", "PUT a/config", "PUT a/resume")
	settlesAt(t, "rows", c.changedRows, []string{"r1", "r1"})

	c.deploy(always).killAt("PUT /config$")
	c.applyFails().says(`Set state to "running"`)
	c.deploy(always, `state = "running"`).apply()
	settlesAt(t, "rows", c.changedRows, []string{"r1", "r1", "r1"})
}
