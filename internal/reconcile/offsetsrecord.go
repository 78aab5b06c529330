package reconcile

import (
	"maps"

	"terraform-provider-kafka-connect/internal/connect"
)

// OffsetsDeclaration is what an offsets resource asks for.
type OffsetsDeclaration struct {
	Move     OffsetMove
	Triggers map[string]string
}

// OffsetsRecord is the private state of an offsets resource.
type OffsetsRecord struct {
	// Imported makes the next update adopt the entries without writing them.
	Imported bool `json:"imported,omitempty"`
	// LeftStopped names a connector that still has to be put back into RestoreTo.
	LeftStopped string        `json:"left_stopped,omitempty"`
	RestoreTo   connect.State `json:"restore_to,omitempty"`
}

// Pending is what an apply of next has to write. prior is nil at creation.
func (r OffsetsRecord) Pending(prior, next *OffsetsDeclaration) OffsetMove {
	switch {
	case r.Imported:
		return OffsetMove{}
	case prior == nil, !maps.Equal(prior.Triggers, next.Triggers):
		return next.Move
	}
	return next.Move.Since(prior.Move)
}

// Refresh forgets a connector that was left stopped, once someone has seen to it.
func (r OffsetsRecord) Refresh(live connect.Connector) OffsetsRecord {
	if live.Info == nil || RunStateOf(live, "").Excludes(connect.Stopped) {
		return OffsetsRecord{}
	}
	return r
}
