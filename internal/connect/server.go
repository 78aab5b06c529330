package connect

import (
	"context"
	"errors"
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
	if info := c.workers.serverInfo(c.workers.current()); info != nil {
		return info, nil
	}
	info := &ServerInfo{}
	w, err := c.send(ctx, request{method: http.MethodGet, path: "/", reply: info})
	if err != nil {
		return nil, err
	}
	c.workers.setServerInfo(w, info)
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
	info := c.workers.serverInfo(w)
	if info == nil {
		info = &ServerInfo{}
		if _, failure := c.attempt(ctx, w, request{method: http.MethodGet, path: "/", reply: info}, nil); failure != nil { //nolint:bodyclose // attempt has closed it
			return failure
		}
		c.workers.setServerInfo(w, info)
	}
	if info.KafkaClusterID == c.config.KafkaClusterID {
		return nil
	}
	return &Error{Request: w.base, kind: ErrAccess, Message: fmt.Sprintf(
		"this worker belongs to Kafka cluster %q, but kafka_cluster_id is %q. Check url and failover_urls",
		info.KafkaClusterID, c.config.KafkaClusterID)}
}

// probeName is asked for only to wait for the worker's herder; it need not exist.
const probeName = "terraform-provider-kafka-connect-probe"

// catchUp returns once the worker in use has read all stored configs. Until
// then, a starting worker lists only some connectors and says nothing of it.
func (c *Client) catchUp(ctx context.Context, tryOnce bool) error {
	if c.workers.isCaughtUp(c.workers.current()) {
		return nil
	}
	w, healthErr := c.health(ctx, tryOnce)
	if healthErr != nil {
		var err error
		if w, err = c.probe(ctx, tryOnce); err != nil {
			return err
		}
		if !errors.Is(healthErr, errNoRoute) { // the worker may have been starting the first time
			if _, err := c.health(ctx, tryOnce); isNotReady(err) {
				return err
			}
		}
	}
	c.workers.setCaughtUp(w)
	return nil
}

// health is the only call that waits for a standalone worker's connector files,
// but Kafka before 3.9 lacks it and a gateway may keep its path for itself.
func (c *Client) health(ctx context.Context, tryOnce bool) (*worker, error) {
	var health struct{ Status string }
	w, err := c.send(ctx, request{method: http.MethodGet, path: "/health", reply: &health, optional: true, once: tryOnce})
	if err == nil && health.Status != "healthy" {
		err = errNoRoute
	}
	return w, err
}

// isNotReady tells a worker that has yet to pass /health from one that cannot be asked.
func isNotReady(err error) bool {
	if failure, ok := errors.AsType[*Error](err); ok {
		return !failure.foreign && failure.retry != retryNever
	}
	return err != nil && !errors.Is(err, errNoRoute)
}

// probe makes a call that a distributed worker holds back until it has caught up.
func (c *Client) probe(ctx context.Context, tryOnce bool) (*worker, error) {
	w, err := c.send(ctx, request{method: http.MethodGet, path: path("connectors", probeName), once: tryOnce})
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrForbidden):
		return w, nil
	case errors.Is(err, errNoRoute):
		return w, &Error{Request: w.base, kind: ErrAccess, Message: "Kafka Connect has no API under this path. Remove or correct the path in url"}
	}
	return w, err
}
