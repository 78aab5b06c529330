package lifecycle

import (
	"context"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Intend adds to what this plan has in store for the connector, and returns an error if that cannot all be done at once.
func (c *Connector) Intend(add func(*reconcile.Intent)) error {
	c.planning.Lock()
	defer c.planning.Unlock()
	add(&c.intent)
	return c.intent.Conflict(c.name)
}

// Remember keeps what state holds for the rest of the plan. Terraform plans a replacement as a creation, without it.
func (c *Connector) Remember(stored reconcile.Stored) {
	c.planning.Lock()
	defer c.planning.Unlock()
	c.stored = &stored
}

// Remembered returns what Remember was given, if anything.
func (c *Connector) Remembered() *reconcile.Stored {
	c.planning.Lock()
	defer c.planning.Unlock()
	return c.stored
}

// Listed returns the connector as the run's first list has it, unless this run has deleted it. It is no proof of absence.
func (c *Connector) Listed(ctx context.Context) (live connect.Connector, listed bool) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return live, false
	}
	defer unlock()
	if c.deletedAt.IsZero() && c.cluster.poller.hasBegun() {
		connectors, _ := c.cluster.poller.latest(ctx)
		live, listed = connectors[c.name]
	}
	return live, listed
}
