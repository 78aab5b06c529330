package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Topics returns the topics that the user may describe, without internal ones, as for a consumer's pattern.
func (c *Client) Topics(ctx context.Context) ([]string, error) {
	return c.call(ctx, func(ctx context.Context, conn *connection) ([]string, error) {
		all, err := conn.admin.ListTopics(ctx)
		return all.Names(), err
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
