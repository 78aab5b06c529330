// Package connect is a client for the Kafka Connect REST API. It retries what
// is transient, fails over between configured workers and returns typed errors.
package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

const (
	// DefaultRequestTimeout outlasts the 90 s after which a worker gives up by itself.
	DefaultRequestTimeout = 100 * time.Second

	defaultPatience = 30 * time.Second
	// briefPatience is for a request that a plan can do without.
	briefPatience = 5 * time.Second
	dialTimeout   = 10 * time.Second
	checkTimeout  = 2 * time.Second
	maxRedirects  = 5
	maxIdleConns  = 128
	maxReplyBytes = 256 << 20
)

var (
	confluentCloudHost = regexp.MustCompile(`(?i)(^|\.)confluent\.cloud\.?$`)
	confluentCloudPath = regexp.MustCompile(`/connect/v1/environments/[^/]+/clusters/`)
)

// Config says where a cluster is and how to get in.
type Config struct {
	// URLs are workers of one cluster, in order of preference.
	URLs    []*url.URL
	Auth    Auth
	TLS     *tls.Config
	Headers map[string]string
	// KafkaClusterID, if set, must be what each worker reports before it is used.
	KafkaClusterID string
	UserAgent      string
	RequestTimeout time.Duration
	// Patience is how long addresses that never answered as Connect are tried,
	// over the client's whole life. Zero means 30 s.
	Patience time.Duration
	// Transport, if set, takes the place of the network.
	Transport http.RoundTripper
}

// Client talks to one Connect cluster. It is safe for concurrent use.
type Client struct {
	config    Config
	http      *http.Client
	workers   *workers
	pauseLock *pauseLock
	maxReply  int64
	// foundByName has a key for each connector that is known to exist, until a list shows it.
	foundByName sync.Map
}

// New returns a client. It makes no request.
func New(config Config) *Client {
	config.RequestTimeout = cmp.Or(config.RequestTimeout, DefaultRequestTimeout)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	client := newHTTPClient(config.TLS, config.RequestTimeout)
	client.Transport = cmp.Or(config.Transport, client.Transport)
	return &Client{
		config:    config,
		workers:   newWorkers(config.URLs),
		http:      client,
		pauseLock: newPauseLock(len(config.URLs)),
		maxReply:  maxReplyBytes,
	}
}

func newHTTPClient(tlsConfig *tls.Config, timeout time.Duration) *http.Client {
	transport := cleanhttp.DefaultPooledTransport()
	transport.TLSClientConfig = tlsConfig.Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = maxIdleConns, maxIdleConns
	transport.OnProxyConnectResponse = checkTunnel
	transport.DialContext = (&net.Dialer{Timeout: dialTimeout}).DialContext
	return &http.Client{Transport: transport, Timeout: timeout, CheckRedirect: checkRedirect}
}

// checkRedirect keeps credentials on the configured host, and keeps a write
// from being turned into a GET that succeeds.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	upgrade := first.URL.Scheme == "http" && next.URL.Scheme == "https" && next.URL.Host == first.URL.Host
	if len(via) > maxRedirects || next.Method != first.Method || (!sameOrigin && !upgrade) {
		return http.ErrUseLastResponse
	}
	return nil
}

// ParseURL checks a worker's address. Its errors never quote the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return nil, errors.New("it must be an http or https URL with a host, such as http://connect:8083")
	case confluentCloudHost.MatchString(u.Hostname()) || confluentCloudPath.MatchString(u.Path):
		return nil, errors.New("it is an address of Confluent Cloud, whose API differs from Kafka Connect's. " +
			"Manage its connectors with the resource confluent_connector of the provider confluentinc/confluent")
	case u.RawQuery != "" || u.ForceQuery || u.Fragment != "":
		return nil, errors.New("it may have a path prefix, but no query or fragment")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("its port must be between 1 and 65535")
	}
	return u, nil
}

// CheckAccess makes a brief attempt to reach the cluster. Its error is only one
// that waiting cannot cure: a certificate, credentials or the wrong cluster.
func (c *Client) CheckAccess(ctx context.Context) (reached bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	defer c.workers.restartPatience() // the cluster may be started by this very apply
	if err = c.catchUp(ctx, true); errors.Is(err, ErrAccess) {
		return false, err
	}
	return err == nil, nil
}

// Workers returns a client for each configured address, which never fails over.
func (c *Client) Workers() []*Client {
	clients := make([]*Client, len(c.config.URLs))
	for i := range clients {
		config := c.config
		config.URLs = c.config.URLs[i : i+1]
		clients[i] = &Client{config: config, http: c.http, workers: newWorkers(config.URLs), pauseLock: c.pauseLock, maxReply: c.maxReply}
	}
	return clients
}

// URL is the address in use.
func (c *Client) URL() string { return c.workers.inUse.Load().base }

// Sleep waits, or returns the error of Ended.
func (c *Client) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return c.Ended(ctx)
	case <-time.After(d):
		return nil
	}
}
