package reconcile

import (
	"cmp"
	"maps"
	"slices"
)

// Package kafka has the same aliases, so that what it reads needs no copying and neither package imports the other.
type (
	// Partition is one partition of a topic.
	Partition = struct {
		Topic  string
		Number int32
	}
	// Range is the offsets from Start up to, but not including, End.
	Range = struct{ Start, End int64 }
	// Span is a range of one partition.
	Span = struct {
		Partition
		Range
	}
)

func sortedPartitions[V any](byPartition map[Partition]V) []Partition {
	return slices.SortedFunc(maps.Keys(byPartition), func(a, b Partition) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Number, b.Number))
	})
}

// backlog is what a sink has yet to commit of a partition that holds held. committed may be nil.
func backlog(held Range, committed *int64, skipsBacklog bool) Range {
	if committed != nil {
		held.Start = min(max(*committed, held.Start), held.End)
	} else if skipsBacklog {
		held.Start = held.End
	}
	return held
}
