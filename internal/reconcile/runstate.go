package reconcile

import "terraform-provider-kafka-connect/internal/connect"

// RunState is the state that a connector was last asked for. No endpoint shows it, so it may not be known.
type RunState struct {
	// Likely is Running, Paused or Stopped.
	Likely connect.State
	Known  bool
	// notStopped is all that FAILED shows: it hides a pause, but a stop clears it.
	notStopped bool
}

// RunStateOf reads a status. What this run has asked for, if anything, counts for more, since statuses lag.
func RunStateOf(live connect.Connector, asked connect.State) RunState {
	own := OwnStatus(live).State
	switch {
	case asked != "":
		return RunState{Likely: asked, Known: true}
	case own == connect.Running, own == connect.Paused, own == connect.Stopped:
		return RunState{Likely: own, Known: true}
	case hasTask(live, connect.Paused):
		return RunState{Likely: connect.Paused, notStopped: own == connect.Failed}
	}
	return RunState{Likely: connect.Running, notStopped: own == connect.Failed}
}

// Excludes reports whether the connector is certainly not in that state.
func (r RunState) Excludes(state connect.State) bool {
	return (r.Known && r.Likely != state) || (r.notStopped && state == connect.Stopped)
}
