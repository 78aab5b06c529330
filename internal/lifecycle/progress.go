package lifecycle

import (
	"context"
	"encoding/json"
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

// Sampling says how to watch connectors.
type Sampling struct {
	// Window is the time between the two samples. With none, one sample serves as both.
	Window time.Duration
	// CommitInterval is the workers' offset.flush.interval.ms, which they do not tell.
	CommitInterval time.Duration
}

// showsStalls reports whether a healthy sink is sure to commit within the window.
func (s Sampling) showsStalls() bool { return s.Window >= 2*s.CommitInterval }

// MeasureProgress samples a fleet's offsets twice. A connector that is deleted in between is left out.
func (c *Cluster) MeasureProgress(ctx context.Context, fleet Fleet, sampling Sampling) (map[string]Progress, error) {
	m := &meter{cluster: c, brokers: c.brokers, sinks: map[string]kafka.Sink{}, caveats: map[string]error{}}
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

	var waiting map[kafka.Span]bool
	if sampling.showsStalls() && len(m.sinks) > 0 {
		var suspects []kafka.Span
		for name := range after {
			suspects = slices.AppendSeq(suspects, maps.Values(unmoved(before[name], after[name])))
		}
		if waiting, err = c.brokers.HoldRecords(ctx, suspects...); err != nil {
			return nil, err
		}
	}
	measured := make(map[string]Progress, len(after))
	for name := range after {
		progress := judge(before[name], after[name], sampling, waiting)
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
	sinks  map[string]kafka.Sink
	topics []string

	mu      sync.Mutex
	caveats map[string]error
}

func (m *meter) choose(ctx context.Context, fleet Fleet) (err error) {
	for name, live := range fleet.Connectors {
		if m.brokers == nil || live.Info.Type != connect.TypeSink {
			continue
		}
		switch sink, err := m.brokers.Sink(ctx, name, live.Info.Config); {
		case errors.Is(err, kafka.ErrOutOfView):
			m.caveats[name] = err
		case err != nil:
			return err
		default:
			m.sinks[name] = sink
		}
	}
	if len(m.sinks) > 0 {
		m.topics, err = m.brokers.Topics(ctx, slices.Collect(maps.Values(m.sinks))...)
	}
	return err
}

// sampleAfter also lists the connectors again, since one may have been paused meanwhile.
func (m *meter) sampleAfter(ctx context.Context, fleet Fleet, window time.Duration) (map[string]sample, error) {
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

func (m *meter) sample(ctx context.Context, fleet Fleet) (map[string]sample, error) {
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
				m.caveats[name] = errors.Join(m.caveats[name], err)
				samples[name] = sample{unread: true}
			case err != nil:
				return fmt.Errorf("reading the offsets of %q: %w", name, err)
			default:
				samples[name] = sampleOf(live.Info.Type, offsets)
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

func (m *meter) sampleBrokers(ctx context.Context, fleet Fleet) (map[string]sample, error) {
	samples := map[string]sample{}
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
	byTopic := map[string][]kafka.Partition{}
	for partition := range ranges {
		byTopic[partition.Topic] = append(byTopic[partition.Topic], partition)
	}

	for name, sink := range m.sinks {
		live, exists := fleet.Connectors[name]
		if !exists {
			continue
		}
		s := sample{
			halted: reconcile.RunStateOf(live, "").Likely != connect.Running, skipsBacklog: sink.SkipsBacklog,
			committed: kafka.Offsets{}, ranges: map[kafka.Partition]kafka.Range{},
		}
		for topic, partitions := range byTopic {
			if !sink.Reads(topic) {
				continue
			}
			for _, partition := range partitions {
				s.ranges[partition] = ranges[partition]
				if offset, ok := committed[sink.Group][partition]; ok {
					s.committed[partition] = offset
				}
			}
		}
		samples[name] = s
	}
	return samples, nil
}

// sampleOf takes the offsets that Connect gives.
func sampleOf(connectorType string, offsets []connect.Offset) sample {
	s := sample{committed: kafka.Offsets{}, positions: map[string]string{}}
	for _, offset := range offsets {
		if connectorType != connect.TypeSink {
			s.positions[offset.Partition.String()] = offset.Offset.String()
			continue
		}
		topic, _ := offset.Partition["kafka_topic"].(string)
		partition := kafka.Partition{Topic: topic, Number: int32(integerOf(offset.Partition["kafka_partition"]))}
		s.committed[partition] = integerOf(offset.Offset["kafka_offset"])
	}
	return s
}

func integerOf(field any) int64 {
	number, _ := field.(json.Number)
	integer, _ := number.Int64() // Connect itself writes a sink's numbers
	return integer
}
