package lifecycle

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// Survey reads what decides on a move. What keeps the brokers from telling is no error, but part of the result.
func (c *Connector) Survey(ctx context.Context, move reconcile.OffsetMove) (reconcile.Survey, error) {
	s, err := c.surveyForRefusal(ctx, move)
	if err == nil {
		c.cluster.searchTime(ctx, &s, move.To)
	}
	return s, err
}

// surveyForRefusal leaves out the search by time, which is the slowest read and refuses nothing.
func (c *Connector) surveyForRefusal(ctx context.Context, move reconcile.OffsetMove) (s reconcile.Survey, err error) {
	if s.Live, s.Stored, err = c.StoredOffsets(ctx, connect.FeatureWriteOffsets); err == nil {
		err = c.surveySink(ctx, &s, move)
	}
	return s, err
}

func (c *Connector) surveySink(ctx context.Context, s *reconcile.Survey, move reconcile.OffsetMove) (err error) {
	if !s.IsSink(move) {
		return nil
	}
	s.Sink = reconcile.SinkOf(c.name, s.Live.Info.Config)
	if s.Groupmates, err = c.groupmates(ctx, s.Sink); err == nil {
		c.cluster.surveyBrokers(ctx, s, move)
	}
	return err
}

func (c *Connector) groupmates(ctx context.Context, sink reconcile.Sink) (reconcile.Snapshot, error) {
	started, err := c.cluster.poller.latest(ctx)
	if err != nil {
		return nil, err
	}
	unstarted, err := c.client.ListUnstarted(ctx, started)
	mates := sink.Groupmates(c.name, started)
	maps.Copy(mates, sink.Groupmates(c.name, unstarted))
	return mates, err
}

// surveyBrokers dials only if the move or the sink's config raises a question for them.
func (c *Cluster) surveyBrokers(ctx context.Context, s *reconcile.Survey, move reconcile.OffsetMove) {
	if move.To != nil || len(move.TopicsToCheck()) > 0 || s.Sink.CheckOneCluster(nil) != nil {
		s.Unseen = c.readPartitions(ctx, s, move)
	}
}

func (c *Cluster) readPartitions(ctx context.Context, s *reconcile.Survey, move reconcile.OffsetMove) (err error) {
	if c.brokers == nil {
		return reconcile.ErrNoBrokers
	}
	if s.Brokers, err = c.brokers.Addresses(ctx); err != nil {
		return err
	}
	if err := s.Sink.CheckOn(s.Brokers); err != nil {
		return err
	}
	topics, to := move.TopicsToCheck(), move.To
	if to != nil && to.Topics == nil && s.Sink.Opaque == nil {
		if topics, err = c.topicsOf(ctx, s.Sink); err != nil {
			return err
		}
	}
	s.Ranges, err = c.brokers.Ranges(ctx, topics...)
	return err
}

func (c *Cluster) searchTime(ctx context.Context, s *reconcile.Survey, to *reconcile.Destination) {
	if to != nil && to.Edge == "" && s.Unseen == nil && len(s.Ranges) > 0 {
		s.AtTime, s.Unseen = c.brokers.OffsetsAt(ctx, to.Time, s.Topics()...)
	}
}

// topicsOf returns the topics that any of the sinks reads. Those that they name need not exist.
func (c *Cluster) topicsOf(ctx context.Context, sinks ...reconcile.Sink) (topics []string, err error) {
	var existing []string
	if slices.ContainsFunc(sinks, func(sink reconcile.Sink) bool { return sink.Pattern != nil }) {
		existing, err = c.brokers.Topics(ctx)
	}
	read := map[string]bool{}
	for _, sink := range sinks {
		for _, topic := range sink.Topics {
			read[topic] = true
		}
		for _, topic := range existing {
			if sink.Pattern != nil && sink.Reads(topic) {
				read[topic] = true
			}
		}
	}
	return slices.Collect(maps.Keys(read)), err
}

// SeesKafka reports whether the provider has been given brokers. It asks nobody.
func (c *Cluster) SeesKafka() bool { return c.brokers != nil }
