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
	FeatureStop         = Feature{"stopping a connector", 3, 5}
	FeatureReadOffsets  = Feature{"reading offsets", 3, 5}
	FeatureWriteOffsets = Feature{"changing offsets", 3, 6}
	FeatureInitialState = Feature{"creating a connector paused, stopped or with offsets", 3, 7}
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
	if err != nil || info.supports(feature) {
		return err
	}
	return fmt.Errorf("%w: %s needs Kafka %d.%d (Confluent Platform %d.%d) or later, and %s runs %s", ErrUnsupported,
		feature.name, feature.major, feature.minor, feature.major+confluentMajorOffset, feature.minor, c.URL(), info.Version)
}

// verifyCluster keeps every request from a worker of the wrong Kafka cluster.
func (c *Client) verifyCluster(ctx context.Context, w *worker) *Error {
	if c.config.KafkaClusterID == "" {
		return nil
	}
	info := w.info.Load()
	if info == nil {
		info = &ServerInfo{}
		if failure := c.getOnce(ctx, w, "/", info); failure != nil {
			return failure
		}
		w.info.Store(info)
	}
	if info.KafkaClusterID == c.config.KafkaClusterID {
		return nil
	}
	return &Error{Request: w.base, kind: ErrAccess, Message: fmt.Sprintf(
		"this worker belongs to Kafka cluster %q, but kafka_cluster_id is %q. Check url and failover_urls",
		info.KafkaClusterID, c.config.KafkaClusterID)}
}
