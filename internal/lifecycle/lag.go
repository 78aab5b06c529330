package lifecycle

import (
	"maps"
	"slices"

	"terraform-provider-kafka-connect/internal/kafka"
)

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
	kafka.Partition
	Committed *int64
	End, Lag  int64
	Stalled   *bool
}

// sample is where a connector stood at one moment.
type sample struct {
	// positions are a source's offsets by partition, both as JSON. committed are a sink's.
	positions map[string]string
	committed kafka.Offsets
	// unread is set if Connect refused to give them.
	unread bool

	// The rest is known only from the brokers.
	ranges       map[kafka.Partition]kafka.Range
	halted       bool
	skipsBacklog bool
}

// backlog is what the sink has yet to commit in a partition.
func (s sample) backlog(partition kafka.Partition) kafka.Span {
	span := kafka.Span{Partition: partition, Range: s.ranges[partition]}
	if offset, ok := s.committed[partition]; ok {
		span.Start = min(max(offset, span.Start), span.End)
	} else if s.skipsBacklog {
		span.Start = span.End
	}
	return span
}

// unmoved returns the backlogs that a running sink had at the first sample and has not touched by the second.
func unmoved(before, after sample) map[kafka.Partition]kafka.Span {
	if before.halted || after.halted {
		return nil
	}
	spans := map[kafka.Partition]kafka.Span{}
	for partition := range after.ranges {
		if span := before.backlog(partition); span.Start < span.End && before.committed[partition] == after.committed[partition] {
			spans[partition] = span
		}
	}
	return spans
}

// advanced takes any change for a source, whose offsets have no order.
func advanced(before, after sample) bool {
	if before.unread {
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

// judge compares two samples. waiting says which unmoved backlogs hold records, and not only transaction markers.
func judge(before, after sample, sampling Sampling, waiting map[kafka.Span]bool) Progress {
	progress := Progress{Advanced: advanced(before, after)}
	if after.ranges == nil {
		return progress
	}
	verdict := func(stalled bool) *bool {
		if !sampling.showsStalls() {
			return nil
		}
		return &stalled
	}

	var lag int64
	anyStalled, suspects := false, unmoved(before, after)
	progress.Partitions = make([]PartitionProgress, 0, len(after.ranges))
	for _, partition := range slices.SortedFunc(maps.Keys(after.ranges), kafka.Partition.Compare) {
		backlog, stalled := after.backlog(partition), waiting[suspects[partition]]
		entry := PartitionProgress{Partition: partition, End: backlog.End, Lag: backlog.End - backlog.Start, Stalled: verdict(stalled)}
		if offset, ok := after.committed[partition]; ok {
			entry.Committed = &offset
		}
		progress.Partitions = append(progress.Partitions, entry)
		lag, anyStalled = lag+entry.Lag, anyStalled || stalled
	}
	progress.Lag, progress.Stalled = &lag, verdict(anyStalled)
	return progress
}
