package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/kafka"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// offsetReadLimit bounds how many connectors Connect is asked for offsets at once.
const offsetReadLimit = 8

// MeasureProgress samples a fleet's offsets twice. A connector that is deleted in between is left out.
func (c *Cluster) MeasureProgress(ctx context.Context, fleet Fleet, sampling reconcile.Sampling) (map[string]reconcile.Progress, error) {
	m := &meter{cluster: c, brokers: c.brokers, sinks: map[string]reconcile.Sink{}, caveats: map[string]error{}}
	if err := m.choose(ctx, fleet); err != nil {
		return nil, err
	}
	before, err := m.sample(ctx, fleet)
	if err != nil {
		return nil, err
	}
	after := before
	if sampling.Window > 0 && len(before) > 0 {
		if after, err = m.sampleAfter(ctx, fleet, sampling.Window); err != nil {
			return nil, err
		}
	}

	var waiting map[reconcile.Span]bool
	if sampling.ShowsStalls() && len(m.sinks) > 0 {
		var suspects []reconcile.Span
		for name := range after {
			suspects = slices.AppendSeq(suspects, maps.Values(reconcile.Unmoved(before[name], after[name])))
		}
		if waiting, err = c.brokers.HoldRecords(ctx, suspects...); err != nil {
			return nil, err
		}
	}
	measured := make(map[string]reconcile.Progress, len(after))
	for name := range after {
		progress := reconcile.JudgeProgress(before[name], after[name], sampling, waiting)
		progress.Caveat = m.caveats[name]
		measured[name] = progress
	}
	return measured, nil
}

// meter takes samples: of all sinks together from the brokers, and of the rest one by one from Connect.
type meter struct {
	cluster *Cluster
	brokers *kafka.Client
	// sinks are those that the brokers can tell about, and topics what they read.
	sinks  map[string]reconcile.Sink
	topics []string

	mu      sync.Mutex
	caveats map[string]error
}

func (m *meter) choose(ctx context.Context, fleet Fleet) (err error) {
	var addresses []string
	for name, live := range fleet.Connectors {
		if live.Info.Type != connect.TypeSink {
			continue
		}
		sink := reconcile.SinkOf(name, live.Info.Config)
		if m.brokers == nil {
			m.caveats[name] = sink.CheckOneCluster(nil)
			continue
		}
		if addresses, err = m.brokers.Addresses(ctx); err != nil {
			return err
		}
		if m.caveats[name] = cmp.Or(sink.CheckOn(addresses), sink.Opaque); m.caveats[name] == nil {
			m.sinks[name] = sink
		}
	}
	m.topics, err = m.cluster.topicsOf(ctx, slices.Collect(maps.Values(m.sinks))...)
	return err
}

// sampleAfter also lists the connectors again, since one may have been paused meanwhile.
func (m *meter) sampleAfter(ctx context.Context, fleet Fleet, window time.Duration) (map[string]reconcile.Sample, error) {
	if err := m.cluster.client.Sleep(ctx, window); err != nil {
		return nil, err
	}
	now, err := m.cluster.Select(ctx, Filter{}, nil)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(now.Connectors, func(name string, _ connect.Connector) bool { return fleet.Connectors[name].Info == nil })
	return m.sample(ctx, now)
}

func (m *meter) sample(ctx context.Context, fleet Fleet) (map[string]reconcile.Sample, error) {
	samples, err := m.sampleBrokers(ctx, fleet)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(offsetReadLimit)
	for name, live := range fleet.Connectors {
		if _, sampled := m.sinks[name]; sampled {
			continue
		}
		group.Go(func() error {
			offsets, err := m.storedOffsets(ctx, name)
			m.mu.Lock()
			defer m.mu.Unlock()
			switch {
			case errors.Is(err, connect.ErrNotFound):
				return nil
			case isRefusal(err): // one broken plugin must not hide the rest of the fleet
				m.caveats[name] = err
				samples[name] = reconcile.Sample{Unread: true}
			case err != nil:
				return fmt.Errorf("reading the offsets of %q: %w", name, err)
			default:
				samples[name] = reconcile.SampleOf(live.Info.Type, offsets)
			}
			return nil
		})
	}
	return samples, group.Wait()
}

func (m *meter) storedOffsets(ctx context.Context, name string) ([]connect.Offset, error) {
	if err := m.cluster.client.Require(ctx, connect.FeatureReadOffsets); err != nil {
		return nil, err
	}
	return m.cluster.client.Offsets(ctx, name)
}

func (m *meter) sampleBrokers(ctx context.Context, fleet Fleet) (map[string]reconcile.Sample, error) {
	samples := map[string]reconcile.Sample{}
	if len(m.sinks) == 0 {
		return samples, nil
	}
	var groups []string
	for _, sink := range m.sinks {
		groups = append(groups, sink.Group)
	}
	// In this order, no commit is past the end.
	committed, err := m.brokers.Committed(ctx, groups...)
	if err != nil {
		return nil, err
	}
	ranges, err := m.brokers.Ranges(ctx, m.topics...)
	if err != nil {
		return nil, err
	}
	byTopic := map[string][]reconcile.Span{}
	for partition, held := range ranges {
		byTopic[partition.Topic] = append(byTopic[partition.Topic], reconcile.Span{Partition: partition, Range: held})
	}

	for name, sink := range m.sinks {
		if live, exists := fleet.Connectors[name]; exists {
			samples[name] = sink.Sample(live, committed[sink.Group], byTopic)
		}
	}
	return samples, nil
}
