package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// ErrUnchecked means that the brokers did not answer a question that they should be able to.
var ErrUnchecked = errors.New("the offsets cannot be checked against their partitions")

// CheckSeed refuses, before the connector exists, the offsets that its creation would refuse.
func (c *Connector) CheckSeed(ctx context.Context, config map[string]string, seed reconcile.OffsetMove) error {
	sink := reconcile.SinkOf(c.name, config)
	refusal := c.cluster.checkSeed(ctx, sink, seed)
	if !errors.Is(refusal, reconcile.ErrOutOfRange) {
		return refusal
	}
	// A replacement keeps the offsets that its group has, however old the seed has become.
	if sink.Opaque != nil {
		return fmt.Errorf("%w: %w", ErrUnchecked, sink.Opaque)
	}
	committed, err := c.cluster.brokers.Committed(ctx, sink.Group)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnchecked, err)
	}
	return c.cluster.checkSeed(ctx, sink, seed.Seed(reconcile.SinkOffsets(committed[sink.Group])))
}

// checkSeed lets a seed pass that no brokers in view can judge, since a new sink has no offsets to lose.
func (c *Cluster) checkSeed(ctx context.Context, sink reconcile.Sink, seed reconcile.OffsetMove) error {
	if seed.Type != connect.TypeSink || seed.IsEmpty() {
		return nil
	}
	s := reconcile.Survey{Sink: sink}
	c.surveyBrokers(ctx, &s, seed)
	switch err := sink.CheckOneCluster(s.Brokers); {
	case err != nil:
		return err
	case len(seed.TopicsToCheck()) == 0, errors.Is(s.Unseen, reconcile.ErrNoBrokers), errors.Is(s.Unseen, reconcile.ErrOtherCluster):
		return nil
	case s.Unseen != nil:
		return fmt.Errorf("%w: %w", ErrUnchecked, s.Unseen)
	}
	return s.CheckRanges(seed)
}
