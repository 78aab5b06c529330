// Package lifecycle holds the procedures that take a connector from one
// condition to another, and prove that it got there.
package lifecycle

import (
	"context"
	"sync"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// Cluster is a Connect cluster for the length of one plan or one apply. It
// shares reads between operations and is safe for concurrent use.
type Cluster struct {
	client      *connect.Client
	credentials []string
	poller      *poller
	// restarting has a key for each connector whose restart is being awaited.
	restarting sync.Map

	mu         sync.Mutex
	memories   map[string]*memory
	pluginKeys map[string]*pluginKeys
}

// NewCluster returns a cluster whose messages never show the given credentials.
func NewCluster(client *connect.Client, credentials []string) *Cluster {
	return &Cluster{
		client:      client,
		credentials: credentials,
		poller:      &poller{client: client},
		memories:    map[string]*memory{},
		pluginKeys:  map[string]*pluginKeys{},
	}
}

// Open returns an error if something lasting bars the way to the cluster. If the
// cluster answers, its list is requested while Terraform still builds its graph.
func (c *Cluster) Open(ctx context.Context) error {
	reached, err := c.client.CheckAccess(ctx)
	if reached {
		c.poller.prefetch(ctx)
	}
	return err
}

// Client is for reads that need no procedure.
func (c *Cluster) Client() *connect.Client { return c.client }

// Observer hears what an operation has to say besides its result. It must
// pass the text through the connector's Redactor.
type Observer interface {
	Warn(summary, detail string)
	Progress(message string)
}

// Connector is one operation's handle on a connector, which need not exist.
type Connector struct {
	*memory
	name     string
	cluster  *Cluster
	client   *connect.Client
	observer Observer
	// restarted is set once a restart has shown in the statuses.
	restarted bool
}

// Connector returns a handle that reports to observer.
func (c *Cluster) Connector(name string, observer Observer) *Connector {
	return &Connector{memory: c.memory(name), name: name, cluster: c, client: c.client, observer: observer}
}

// Redactor knows the secrets met so far in work on the named connector.
func (c *Cluster) Redactor(name string) *connectorconfig.Redactor {
	return &c.memory(name).redactor
}

func (c *Cluster) memory(name string) *memory {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.memories[name] == nil {
		c.memories[name] = &memory{busy: make(chan struct{}, 1)}
		c.memories[name].redactor.AddValues(c.credentials...)
	}
	return c.memories[name]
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

func (c *Connector) lookUp(ctx context.Context, list func(context.Context) (snapshot, error)) (connect.Connector, error) {
	connectors, err := list(ctx)
	if err != nil {
		return connect.Connector{}, err
	}
	live, listed := connectors[c.name]
	if !listed {
		if live.Info, err = c.client.Connector(ctx, c.name); err != nil {
			return connect.Connector{}, err
		}
	}
	c.redactor.AddConfig(live.Info.Config, nil)
	return live, nil
}
