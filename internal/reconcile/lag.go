package reconcile

import (
	"time"

	"terraform-provider-kafka-connect/internal/connect"
)

// Sampling says how to watch connectors.
type Sampling struct {
	// Window is the time between the two samples. With none, one sample serves as both.
	Window time.Duration
	// CommitInterval is the workers' offset.flush.interval.ms, which they do not tell.
	CommitInterval time.Duration
}

// ShowsStalls reports whether a healthy sink is sure to commit within the window.
func (s Sampling) ShowsStalls() bool { return s.Window >= 2*s.CommitInterval }

// Progress is what two samples show of a connector. What they cannot show is nil.
type Progress struct {
	Advanced   bool
	Stalled    *bool
	Lag        *int64
	Partitions []PartitionProgress
	// Caveat says why less is known than of other connectors.
	Caveat error
}

// PartitionProgress is a sink's position in one partition at the second sample.
type PartitionProgress struct {
	Partition
	Committed *int64
	End, Lag  int64
	Stalled   *bool
}

// Sample is where a connector stood at one moment.
type Sample struct {
	// positions are a source's offsets by partition, both as JSON. committed are a sink's.
	positions map[string]string
	committed map[Partition]int64
	// Unread is set if Connect refused to give them.
	Unread bool

	// The rest is known only from the brokers.
	ranges       map[Partition]Range
	halted       bool
	skipsBacklog bool
}

// SampleOf takes the offsets that Connect gives.
func SampleOf(connectorType string, offsets []connect.Offset) Sample {
	s := Sample{committed: map[Partition]int64{}, positions: map[string]string{}}
	for _, offset := range offsets {
		if connectorType == connect.TypeSink {
			s.committed[partitionOf(offset.Partition)] = *offsetOf(offset.Offset)
		} else {
			s.positions[offset.Partition.String()] = offset.Offset.String()
		}
	}
	return s
}

// Sample takes what the brokers say of the sink's group, and of each topic's partitions.
func (s Sink) Sample(live connect.Connector, committed map[Partition]int64, topics map[string][]Span) Sample {
	sample := Sample{
		halted: RunStateOf(live, "").Likely != connect.Running, skipsBacklog: s.SkipsBacklog,
		committed: map[Partition]int64{}, ranges: map[Partition]Range{},
	}
	for topic, spans := range topics {
		if !s.Reads(topic) {
			continue
		}
		for _, span := range spans {
			sample.ranges[span.Partition] = span.Range
			if offset, ok := committed[span.Partition]; ok {
				sample.committed[span.Partition] = offset
			}
		}
	}
	return sample
}

func (s Sample) offset(partition Partition) *int64 {
	if offset, ok := s.committed[partition]; ok {
		return &offset
	}
	return nil
}

func (s Sample) backlog(partition Partition) Span {
	return Span{partition, backlog(s.ranges[partition], s.offset(partition), s.skipsBacklog)}
}

// Unmoved returns the backlogs that a running sink had at the first sample and has not touched by the second.
func Unmoved(before, after Sample) map[Partition]Span {
	if before.halted || after.halted {
		return nil
	}
	spans := map[Partition]Span{}
	for partition := range after.ranges {
		if span := before.backlog(partition); span.Start < span.End && before.committed[partition] == after.committed[partition] {
			spans[partition] = span
		}
	}
	return spans
}

// advanced takes any change for a source, whose offsets have no order.
func advanced(before, after Sample) bool {
	if before.Unread {
		return false
	}
	for partition, position := range after.positions {
		if position != before.positions[partition] {
			return true
		}
	}
	for partition, offset := range after.committed {
		if offset > before.committed[partition] {
			return true
		}
	}
	return false
}

// JudgeProgress compares two samples. waiting says which unmoved backlogs hold records, and not only transaction markers.
func JudgeProgress(before, after Sample, sampling Sampling, waiting map[Span]bool) Progress {
	progress := Progress{Advanced: advanced(before, after)}
	if after.ranges == nil {
		return progress
	}
	verdict := func(stalled bool) *bool {
		if !sampling.ShowsStalls() {
			return nil
		}
		return &stalled
	}

	var lag int64
	anyStalled, suspects := false, Unmoved(before, after)
	progress.Partitions = make([]PartitionProgress, 0, len(after.ranges))
	for _, partition := range sortedPartitions(after.ranges) {
		backlog, stalled := after.backlog(partition), waiting[suspects[partition]]
		entry := PartitionProgress{Partition: partition, Committed: after.offset(partition), End: backlog.End, Lag: backlog.End - backlog.Start, Stalled: verdict(stalled)}
		progress.Partitions = append(progress.Partitions, entry)
		lag, anyStalled = lag+entry.Lag, anyStalled || stalled
	}
	progress.Lag, progress.Stalled = &lag, verdict(anyStalled)
	return progress
}
