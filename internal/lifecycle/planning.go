package lifecycle

import "terraform-provider-kafka-connect/internal/reconcile"

// Intend adds to what this plan has in store for the connector, and returns an error if that cannot all be done at once.
func (c *Connector) Intend(add func(*reconcile.Intent)) error {
	c.planning.Lock()
	defer c.planning.Unlock()
	add(&c.intent)
	return c.intent.Conflict(c.name)
}
