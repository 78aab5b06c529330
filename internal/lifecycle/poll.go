package lifecycle

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	// absenceCheck is how often a connector that is missing from the list is looked up.
	absenceCheck = 5 * time.Second
	// progressEvery is how often a wait that goes on says why.
	progressEvery = 5 * time.Second
)

// poll calls done with each new list until it returns true. When it runs out
// of time, its error gives the last reason that done returned.
func (c *Connector) poll(ctx context.Context, purpose string, done func(reconcile.Snapshot) (ok bool, reason string)) error {
	reason := "Connect has not shown its status"
	lastSeen, lastProgress := time.Now(), time.Now()
	for {
		connectors, err := c.cluster.poller.next(ctx)
		if _, listed := connectors[c.name]; listed {
			lastSeen = time.Now()
		} else if err == nil && time.Since(lastSeen) > absenceCheck {
			_, err = c.client.Connector(ctx, c.name)
			lastSeen = time.Now()
		}
		if err != nil {
			return fmt.Errorf("waiting for connector %q %s (%s): %w", c.name, purpose, reason, err)
		}
		var ok bool
		if ok, reason = done(connectors); ok {
			return nil
		}
		if time.Since(lastProgress) > progressEvery {
			c.observer.Progress(fmt.Sprintf("Waiting for connector %q %s: %s", c.name, purpose, reason))
			lastProgress = time.Now()
		}
	}
}
