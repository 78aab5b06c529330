package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

const (
	// topicsLag is how long a worker may still list the topics that have been reset.
	topicsLag = 500 * time.Millisecond
	// Active topics are served from memory, but offsets take up the worker's herder.
	topicsPause  = 250 * time.Millisecond
	offsetsPause = time.Second

	noRecords = "no record has moved"
)

// flow looks for records that have moved since a mark.
type flow struct {
	*Connector
	// byTopics is for a source on workers that track topics. Otherwise offsets are those at the mark.
	byTopics bool
	offsets  []connect.Offset
	nextLook time.Time
	seen     string
}

// markFlow notes where records stand, if the goal asks for progress. No old task may run any more.
func (c *Connector) markFlow(ctx context.Context, goal reconcile.Goal, info *connect.Info) error {
	if !goal.AwaitsRecords() {
		return nil
	}
	// A sink's topic is noted before the plugin gets the record, so it shows no delivery.
	if info.Type != connect.TypeSink {
		if err := c.markTopics(ctx); !errors.Is(err, connect.ErrForbidden) {
			return err
		}
	}
	var offsets []connect.Offset
	err := c.client.Require(ctx, connect.FeatureReadOffsets)
	if err == nil {
		offsets, err = c.client.Offsets(ctx, c.name)
	}
	if err != nil {
		return fmt.Errorf("noting where records stand, for wait_for_progress: %w", err)
	}
	c.flow = &flow{Connector: c, offsets: offsets, seen: noRecords}
	return nil
}

func (c *Connector) markTopics(ctx context.Context) error {
	err := c.client.ResetActiveTopics(ctx, c.name)
	if err == nil {
		c.flow = &flow{Connector: c, byTopics: true, nextLook: time.Now().Add(topicsLag), seen: noRecords}
	}
	return err
}

// step judges a connector that is otherwise healthy. A failure to look is no more than a reason to go on.
func (f *flow) step(ctx context.Context, live connect.Connector) reconcile.Verdict {
	if time.Now().After(f.nextLook) {
		look, pause := f.lookAtOffsets, offsetsPause
		if f.byTopics {
			look, pause = f.lookAtTopics, topicsPause
		}
		verdict, err := look(ctx, live)
		switch f.nextLook = time.Now().Add(pause); {
		case err == nil && verdict.Condition == reconcile.Healthy:
			return verdict
		case err == nil:
			f.seen = verdict.Reason
		case ctx.Err() == nil:
			f.seen = err.Error()
		}
	}
	return reconcile.Verdict{Condition: reconcile.Pending, Reason: "it is RUNNING, but " + f.seen}
}

func (f *flow) lookAtTopics(ctx context.Context, live connect.Connector) (reconcile.Verdict, error) {
	topics, err := f.client.ActiveTopics(ctx, f.name)
	return reconcile.FlowByTopics(live.Info.Config, topics), err
}

func (f *flow) lookAtOffsets(ctx context.Context, live connect.Connector) (reconcile.Verdict, error) {
	offsets, err := f.client.Offsets(ctx, f.name)
	verdict := reconcile.FlowByOffsets(live.Info.Type, f.offsets, offsets)
	if err != nil || verdict.Condition == reconcile.Healthy || live.Info.Type != connect.TypeSink || f.cluster.brokers == nil {
		return verdict, err
	}
	// Between two samples at the same moment, any record that waits is a stall.
	measured, err := f.cluster.MeasureProgress(ctx, Fleet{Connectors: map[string]connect.Connector{f.name: live}}, reconcile.Sampling{})
	switch progress := measured[f.name]; {
	case len(progress.Partitions) == 0:
	case *progress.Stalled:
		verdict.Reason += fmt.Sprintf(", and its lag is %d", *progress.Lag)
	default:
		verdict = reconcile.Verdict{Condition: reconcile.Healthy}
	}
	return verdict, err
}
