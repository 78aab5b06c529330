package lifecycle

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// cleanupTime covers a rebalance and the 5 s that tasks get to stop, which undoing may have to wait for.
const cleanupTime = 20 * time.Second

// perConnector is what all of a run's operations on one connector share.
type perConnector struct {
	secrets connectorconfig.Redactor

	// planning guards what the resources of one plan tell each other.
	planning sync.Mutex
	intent   reconcile.Intent
	// stored is what state holds for it, if this run has been shown that.
	stored *reconcile.Stored

	// busy is the lock on the connector and on the fields below.
	busy chan struct{}
	// asked is the state last asked for. Statuses lag, and no endpoint shows the target.
	asked     connect.State
	deletedAt time.Time
}

// Observer hears what an operation has to say besides its result. It must
// pass the text through the connector's Redactor.
type Observer interface {
	Warn(summary, detail string)
	Progress(message string)
}

// Connector is one operation's handle on a connector, which need not exist.
type Connector struct {
	*perConnector
	name     string
	cluster  *Cluster
	client   *connect.Client
	observer Observer
	// redactor is the one that the observer uses.
	redactor *connectorconfig.Redactor

	// What the last proof has found: that no status can be an old one, the keys whose
	// old values the tasks still have, and where records stood before the new tasks ran.
	fresh    bool
	outdated []string
	flow     *flow
}

// Other returns a handle on a connector that this operation has to touch too. What it reports is redacted for both.
func (c *Connector) Other(name string) *Connector {
	other := c.cluster.Connector(name, c.observer)
	c.redactor.Include(other.redactor)
	other.redactor = c.redactor
	return other
}

// Cached returns the connector as the run's shared list has it. It returns
// connect.ErrNotFound only once Connect has confirmed that.
func (c *Connector) Cached(ctx context.Context) (connect.Connector, error) {
	return c.lookUp(ctx, c.cluster.poller.latest)
}

// Current is like Cached, from a list requested after the call.
func (c *Connector) Current(ctx context.Context) (connect.Connector, error) {
	return c.lookUp(ctx, c.cluster.poller.next)
}

func (c *Connector) lookUp(ctx context.Context, list func(context.Context) (reconcile.Snapshot, error)) (connect.Connector, error) {
	connectors, err := list(ctx)
	if err != nil {
		return connect.Connector{}, err
	}
	live, listed := connectors[c.name]
	if !listed {
		if live.Info, err = c.client.Connector(ctx, c.name); err == nil {
			live.Status, err = c.client.Status(ctx, c.name) // it has one if a filter has hidden it from the list
		}
		if err != nil {
			return connect.Connector{}, err
		}
	}
	c.redactor.AddConfig(live.Info.Config, nil)
	return live, nil
}

// Refresh brings state in line with live, and teaches the redactor its secrets.
func (c *Connector) Refresh(ctx context.Context, stored reconcile.Stored, live connect.Connector) (_ reconcile.Stored, err error) {
	c.redactor.AddDeclaration(stored.Config)
	for _, key := range stored.SecretKeys() {
		c.redactor.AddValues(live.Info.Config[key])
	}
	var passwords connectorconfig.PasswordKeys
	if stored.NeedsPasswordKeys(live) {
		passwords, err = c.cluster.PasswordKeys(ctx, live.Info.Config)
	}
	refreshed := stored.Refresh(live, passwords, time.Now())
	// Only now are the values from before someone's write known, by which to tell whether it has reached the tasks.
	if write := stored.DriftTo(refreshed, live); err == nil && len(write.Changed) > 0 {
		ctx, cancel := context.WithTimeout(ctx, PlanTimeout)
		defer cancel()
		if tasks, err := c.client.TaskConfigs(ctx, c.name); err == nil { // it is for the apply to fail if they cannot be read
			refreshed.Record.OutdatedKeys = c.outdatedKeys(ctx, write.Finishing(stored.Record.OutdatedKeys, tasks), tasks)
		}
	}
	c.Remember(refreshed)
	return refreshed, err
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

func (c *Connector) ask(ctx context.Context, state connect.State) error {
	c.observer.Progress(fmt.Sprintf("Setting connector %q to %s", c.name, strings.ToLower(string(state))))
	if err := c.client.SetState(ctx, c.name, state); err != nil {
		return err
	}
	c.asked = state
	return nil
}

// cleanupContext is for undoing, which goes on after an interrupt or a timeout.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return connect.WithGrace(ctx, cleanupTime, cleanupTime)
}
