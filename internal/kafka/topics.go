package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Topics returns the existing topics that any of the sinks reads, sorted.
// A pattern finds only those that the user may describe.
func (c *Client) Topics(ctx context.Context, sinks ...Sink) ([]string, error) {
	var named []string
	var patterned []Sink
	for _, sink := range sinks {
		named = append(named, sink.Topics...)
		if sink.Pattern != nil {
			patterned = append(patterned, sink)
		}
	}
	return call(ctx, c, func(ctx context.Context, conn *connection) ([]string, error) {
		described, err := conn.describe(ctx, named)
		if err != nil {
			return nil, err
		}
		topics := slices.Collect(maps.Keys(described))
		if len(patterned) > 0 {
			all, err := conn.admin.ListTopics(ctx) // without internal topics, as for a consumer
			if err != nil {
				return nil, err
			}
			for topic := range all {
				if slices.ContainsFunc(patterned, func(s Sink) bool { return s.Reads(topic) }) {
					topics = append(topics, topic)
				}
			}
		}
		slices.Sort(topics)
		return slices.Compact(topics), nil
	})
}

// describe returns those of the topics that exist. Unlike kadm, it says which topic was denied.
func (conn *connection) describe(ctx context.Context, topics []string) (map[string]kmsg.MetadataResponseTopic, error) {
	described := map[string]kmsg.MetadataResponseTopic{}
	if len(topics) == 0 { // which Kafka would take for all
		return described, nil
	}
	req := kmsg.NewPtrMetadataRequest()
	for _, topic := range slices.Compact(slices.Sorted(slices.Values(topics))) {
		req.Topics = append(req.Topics, kmsg.MetadataRequestTopic{Topic: &topic})
	}
	resp, err := req.RequestWith(ctx, conn.client)
	if err != nil {
		return nil, err
	}
	for _, topic := range resp.Topics {
		switch err := kerr.ErrorForCode(topic.ErrorCode); {
		case topic.Topic == nil, errors.Is(err, kerr.UnknownTopicOrPartition), errors.Is(err, kerr.InvalidTopicException):
		case errors.Is(err, kerr.TopicAuthorizationFailed):
			return nil, denied("Describe", "topic", *topic.Topic)
		case err != nil:
			return nil, fmt.Errorf("topic %q: %w", *topic.Topic, err)
		default:
			described[*topic.Topic] = topic
		}
	}
	return described, nil
}
