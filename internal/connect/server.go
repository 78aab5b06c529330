package connect

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

// ServerInfo is what a worker says about itself.
type ServerInfo struct {
	Version        string `json:"version"`
	Commit         string `json:"commit"`
	KafkaClusterID string `json:"kafka_cluster_id"`
}

// Feature is a part of the API that older workers lack.
type Feature struct {
	name         string
	major, minor int
}

// Features, with the Kafka version that added each.
var (
	// Older workers do not say which keys are passwords, and before 3.0 they cannot restart tasks with their connector.
	featureWrites         = Feature{"making any change with this provider", 3, 2}
	featurePluginKeys     = Feature{"reading a plugin's keys", 3, 2}
	FeatureStop           = Feature{"stopping a connector", 3, 5}
	FeatureReadOffsets    = Feature{"reading offsets", 3, 5}
	FeatureWriteOffsets   = Feature{"changing offsets", 3, 6}
	FeatureInitialState   = Feature{"creating a connector paused, stopped or with offsets", 3, 7}
	FeatureRawTaskConfigs = Feature{"comparing task configs before references are resolved", 3, 8}
	FeatureClusterLoggers = Feature{"setting a logger on the whole cluster", 3, 7}
)

// confluentMajorOffset relates Confluent Platform to Kafka: 7.N is 3.N, and 8.N is 4.N.
const confluentMajorOffset = 4

// supports gives a version that it cannot read the benefit of the doubt.
func (s ServerInfo) supports(feature Feature) bool {
	// Vendors append what no version library parses, as in 3.4.0.redhat-00006.
	var major, minor int
	if _, err := fmt.Sscanf(s.Version, "%d.%d", &major, &minor); err != nil {
		return true
	}
	if strings.HasSuffix(s.Version, "-ccs") || strings.HasSuffix(s.Version, "-ce") {
		major -= confluentMajorOffset
	}
	return major > feature.major || (major == feature.major && minor >= feature.minor)
}

// ServerInfo describes the worker in use. It asks each worker once.
func (c *Client) ServerInfo(ctx context.Context) (*ServerInfo, error) {
	if info := c.workers.inUse.Load().info.Load(); info != nil {
		return info, nil
	}
	info := &ServerInfo{}
	w, err := c.send(ctx, request{method: http.MethodGet, path: "/", reply: info})
	if err != nil {
		return nil, err
	}
	w.info.Store(info)
	return info, nil
}

// Require returns an error that wraps ErrUnsupported if the worker lacks the feature.
func (c *Client) Require(ctx context.Context, feature Feature) error {
	info, err := c.ServerInfo(ctx)
	if err != nil {
		return err
	}
	return c.require(info, feature)
}

// RequireWritable is Require for what every write relies on. It never waits for a
// worker, and gives one whose version a gateway hides the benefit of the doubt.
func (c *Client) RequireWritable(ctx context.Context) error {
	w := c.workers.inUse.Load()
	if w.hasHealth.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if info, failure := c.infoOf(ctx, w); failure == nil {
		return c.require(info, featureWrites)
	}
	return nil
}

// infoOf is ServerInfo for one worker, with no retry.
func (c *Client) infoOf(ctx context.Context, w *worker) (*ServerInfo, *Error) {
	if info := w.info.Load(); info != nil {
		return info, nil
	}
	info := &ServerInfo{}
	if failure := c.getOnce(ctx, w, "/", info); failure != nil {
		return nil, failure
	}
	w.info.Store(info)
	return info, nil
}

func (c *Client) require(info *ServerInfo, feature Feature) error {
	if info.supports(feature) {
		return nil
	}
	return fmt.Errorf("%w: %s needs Kafka %d.%d (Confluent Platform %d.%d) or later, and %s runs %s", ErrUnsupported,
		feature.name, feature.major, feature.minor, feature.major+confluentMajorOffset, feature.minor, c.URL(), info.Version)
}

// verifyCluster keeps every request from a worker of the wrong Kafka cluster.
func (c *Client) verifyCluster(ctx context.Context, w *worker) *Error {
	if c.config.KafkaClusterID == "" {
		return nil
	}
	info, failure := c.infoOf(ctx, w)
	if failure != nil || info.KafkaClusterID == c.config.KafkaClusterID {
		return failure
	}
	return &Error{Request: w.base, kind: ErrAccess, Message: fmt.Sprintf(
		"this worker belongs to Kafka cluster %q, but kafka_cluster_id is %q. Check url and failover_urls",
		info.KafkaClusterID, c.config.KafkaClusterID)}
}
