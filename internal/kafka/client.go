// Package kafka is a read-only view of the brokers behind a Connect cluster.
// It joins no group, creates no topic and writes nothing.
package kafka

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
)

const (
	clientID       = "terraform-provider-kafka-connect"
	defaultTimeout = 30 * time.Second
	// retryPause is also how long metadata is cached, so that a retry sees a new leader.
	retryPause = 250 * time.Millisecond
)

// Config says where the brokers are and how to get in.
type Config struct {
	BootstrapServers []string
	// TLS is nil for plain text, and SASL for no login.
	TLS  *tls.Config
	SASL sasl.Mechanism
	// ClusterID returns the ID that Connect reports, which the brokers must have.
	ClusterID func(context.Context) (string, error)
	// Timeout bounds each call, retries included. Zero means 30 s.
	Timeout time.Duration
}

// Client reads from one Kafka cluster. It is safe for concurrent use.
type Client struct {
	config Config

	mu   sync.Mutex
	conn *connection
}

// connection is a client whose brokers have shown the right cluster ID.
type connection struct {
	client    *kgo.Client
	admin     *kadm.Client
	addresses []string
}

// New returns a client. It dials on first use.
func New(config Config) *Client {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	return &Client{config: config}
}

// CheckAddress refuses what is not a broker's host:port. Its error never quotes the text, which may hold a password.
func CheckAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	if number, _ := strconv.Atoi(port); err != nil || host == "" || strings.ContainsAny(host, "/@, ") || number < 1 || number > 65535 {
		return errors.New("each must be one host and port, such as kafka:9092")
	}
	return nil
}

// Addresses returns the bootstrap servers and the addresses that the brokers advertise, in lower case.
func (c *Client) Addresses(ctx context.Context) ([]string, error) {
	return c.call(ctx, func(_ context.Context, conn *connection) ([]string, error) { return conn.addresses, nil })
}

// Close hangs up.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil {
		c.conn.client.Close()
	}
}

// connect holds no lock while it dials, so that callers do not wait out each other's timeouts.
func (c *Client) connect(ctx context.Context) (*connection, error) {
	c.mu.Lock()
	conn := c.conn
	c.mu.Unlock()
	if conn != nil {
		return conn, nil
	}

	conn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn == nil {
		c.conn = conn
	} else {
		conn.client.Close()
	}
	return c.conn, nil
}

func (c *Client) dial(ctx context.Context) (*connection, error) {
	want, err := c.config.ClusterID(ctx)
	if err != nil {
		return nil, fmt.Errorf("asking Connect for its Kafka cluster ID: %w", err)
	}
	options := []kgo.Opt{
		kgo.SeedBrokers(c.config.BootstrapServers...), kgo.DialTLSConfig(c.config.TLS),
		kgo.ClientID(clientID), kgo.DisableClientMetrics(), kgo.MetadataMinAge(retryPause),
	}
	if c.config.SASL != nil {
		options = append(options, kgo.SASL(c.config.SASL))
	}
	client, err := kgo.NewClient(options...)
	if err != nil {
		return nil, err
	}
	conn := &connection{client: client, admin: kadm.NewClient(client)}

	cluster, err := attempt(ctx, c.config, conn.admin.BrokerMetadata)
	if err == nil && cluster.Cluster != want {
		err = fmt.Errorf("the brokers belong to Kafka cluster %q, but Connect uses %q. Check bootstrap_servers in kafka", cluster.Cluster, want)
	}
	if err != nil {
		client.Close()
		return nil, err
	}
	for _, address := range c.config.BootstrapServers {
		conn.addresses = append(conn.addresses, strings.ToLower(address))
	}
	for _, broker := range cluster.Brokers {
		conn.addresses = append(conn.addresses, strings.ToLower(net.JoinHostPort(broker.Host, strconv.Itoa(int(broker.Port)))))
	}
	return conn, nil
}

// call connects if need be, and attempts a read.
func (c *Client) call[T any](ctx context.Context, read func(context.Context, *connection) (T, error)) (T, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		var none T
		return none, err
	}
	return attempt(ctx, c.config, func(ctx context.Context) (T, error) { return read(ctx, conn) })
}

// attempt repeats a read while brokers answer with an error that passes, such as a change of leader.
func attempt[T any](ctx context.Context, config Config, read func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	for {
		result, err := read(limited)
		if err == nil {
			return result, nil
		}
		if kerr.IsRetriable(err) {
			select {
			case <-time.After(retryPause):
				continue
			case <-limited.Done():
			}
		}
		servers := strings.Join(config.BootstrapServers, ", ")
		switch {
		case errors.Is(ctx.Err(), context.Canceled):
			return result, fmt.Errorf("waiting for Kafka at %s: %w", servers, ctx.Err())
		case errors.Is(err, context.DeadlineExceeded):
			// The cause is left out, since brokers that are silent for this long are not cured by a longer timeout.
			return result, fmt.Errorf("no answer from Kafka at %s in time. %s", servers, checkNetwork)
		}
		return result, fmt.Errorf("asking Kafka at %s: %w", servers, explain(err))
	}
}
