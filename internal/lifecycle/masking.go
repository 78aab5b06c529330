package lifecycle

import (
	"context"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// followerLag is how long a worker may still show the config from before a write.
const followerLag = 300 * time.Millisecond

// readMasking reads a write back, to learn which keys the cluster masks. It returns nil if that fails.
// A list serves, since a read of one connector would wait out every rebalance.
func (c *Connector) readMasking(ctx context.Context, d connectorconfig.Declaration, sent map[string]string) *connectorconfig.Masking {
	ctx, cancel := context.WithTimeout(ctx, PlanTimeout)
	defer cancel()
	learn := func(live connect.Connector) *connectorconfig.Masking {
		if live.Info == nil || !d.Matches(sent, live.Info.Config) {
			return nil
		}
		return connectorconfig.LearnMasking(sent, live.Info.Config)
	}
	connectors, _ := c.cluster.poller.latest(ctx)
	masking := learn(connectors[c.name])
	switch {
	case masking != nil && len(masking.Keys) == 0:
		return masking
	case masking == nil && !d.HasSecrets():
		return nil // not worth holding up a rollout that does not wait
	case masking != nil && c.client.Sleep(ctx, followerLag) != nil: // stars in the old config would pass for a mask
		return nil
	}
	live, _ := c.Current(ctx)
	return learn(live)
}
