// Package lifecycle holds the procedures that take a connector from one
// condition to another, and prove that it got there.
package lifecycle

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/connectorconfig"
	"terraform-provider-kafka-connect/internal/kafka"
)

// Cluster is a Connect cluster for the length of one plan or one apply. It
// shares reads between operations and is safe for concurrent use.
type Cluster struct {
	client *connect.Client
	// brokers is nil unless ViewKafka was called.
	brokers     *kafka.Client
	credentials []string
	poller      *poller
	// canary is nil unless LimitFailedUpdates was called.
	canary  *canary
	glances *glances
	// lastRenewal is when an update last saw its task configs published.
	lastRenewal atomic.Pointer[time.Time]
	// connectors holds a *perConnector by name, pluginKeys a *pluginKeys by class, and barriers a *barrier by worker.
	connectors, pluginKeys, barriers sync.Map
}

// NewCluster returns a cluster whose messages never show the given credentials.
func NewCluster(client *connect.Client, credentials []string) *Cluster {
	return &Cluster{client: client, credentials: credentials, poller: &poller{client: client}, glances: newGlances()}
}

// ViewKafka lets procedures read from the workers' brokers. It must precede them.
func (c *Cluster) ViewKafka(config kafka.Config) {
	config.ClusterID = func(ctx context.Context) (string, error) {
		info, err := c.client.ServerInfo(ctx)
		if err != nil {
			return "", err
		}
		return info.KafkaClusterID, nil
	}
	c.brokers = kafka.New(config)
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

// Connector returns a handle that reports to observer.
func (c *Cluster) Connector(name string, observer Observer) *Connector {
	shared := c.sharedFor(name)
	return &Connector{perConnector: shared, redactor: &shared.secrets, name: name, cluster: c, client: c.client, observer: observer}
}

// Redactor knows the secrets met so far in work on the named connector.
func (c *Cluster) Redactor(name string) *connectorconfig.Redactor {
	return &c.sharedFor(name).secrets
}

func (c *Cluster) sharedFor(name string) *perConnector {
	known, ok := c.connectors.Load(name)
	if !ok {
		fresh := &perConnector{busy: make(chan struct{}, 1)}
		fresh.secrets.AddValues(c.credentials...)
		known, _ = c.connectors.LoadOrStore(name, fresh)
	}
	shared, _ := known.(*perConnector)
	return shared
}
