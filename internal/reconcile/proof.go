package reconcile

// Proof is how far the stored connector has been seen to work.
type Proof string

// Anything but Proven makes each apply check the connector again.
const (
	Proven Proof = ""
	// Unproven follows a red update. Statuses can be believed.
	Unproven Proof = "unproven"
	// OldStatus means that a healthy status shows nothing: it may predate the config, or hide what is wrong.
	OldStatus Proof = "old_status"
)

// Event is what a refresh saw, or how an update ended.
type Event string

// Events. Any other leaves the Proof as it is.
const (
	SeenHealthy   Event = "a refresh sees it healthy"
	SeenResting   Event = "a refresh sees it paused or stopped"
	SeenStirring  Event = "a refresh sees it resumed, or a task that has not paused"
	SeenRewritten Event = "a refresh sees a config that state does not have"
	Passed        Event = "an update ends green"
	Failed        Event = "an update sees it fail, or is cut short after its restart"
	Unverified    Event = "an update is cut short before its restart, or sees old task configs or no records"
	Undecided     Event = "an update is cut short, having written nothing for certain"
)

var transitions = map[Event]map[Proof]Proof{
	SeenHealthy:   {Proven: Proven, Unproven: Proven, OldStatus: OldStatus},
	SeenResting:   {Proven: Proven, Unproven: Proven, OldStatus: Proven},
	SeenStirring:  {Proven: Unproven, Unproven: Unproven, OldStatus: OldStatus},
	SeenRewritten: {Proven: OldStatus, Unproven: OldStatus, OldStatus: OldStatus},
	Passed:        {Proven: Proven, Unproven: Proven, OldStatus: Proven},
	Failed:        {Proven: Unproven, Unproven: Unproven, OldStatus: Unproven},
	Unverified:    {Proven: OldStatus, Unproven: OldStatus, OldStatus: OldStatus},
	Undecided:     {Proven: Unproven, Unproven: Unproven, OldStatus: OldStatus},
}

func (p Proof) after(event Event) Proof {
	if next, ok := transitions[event][p]; ok {
		return next
	}
	return p
}
