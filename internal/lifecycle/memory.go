package lifecycle

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// cleanupTime is how long undoing may go on after an interrupt or a timeout.
const cleanupTime = 20 * time.Second

// memory is what one run knows about a connector beyond what Connect shows.
type memory struct {
	redactor connectorconfig.Redactor

	// busy is the lock on the connector and on the fields below.
	busy chan struct{}
	// asked is the state last asked for. Statuses lag, and no endpoint shows the target.
	asked     connect.State
	deletedAt time.Time
}

// lock serialises work on one connector.
func (c *Connector) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case c.busy <- struct{}{}:
		return func() { <-c.busy }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for other work on connector %q: %w", c.name, c.client.Ended(ctx))
	}
}

// outlast returns a context for work that must not be left half done. It ends cleanupTime after ctx.
func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	return connect.WithGrace(ctx, cleanupTime, cleanupTime)
}
