package reconcile

// Proof is how far the stored connector has been seen to work.
type Proof string

// Anything but Proven makes each apply check the connector again.
const (
	Proven Proof = ""
	// Unproven follows a red update. Statuses can be believed.
	Unproven Proof = "unproven"
	// OldStatus means that statuses may predate the config last written.
	OldStatus Proof = "old_status"
	// LostTasks means that nothing has failed, but the tasks are gone.
	LostTasks Proof = "lost_tasks"
)

// Event is what a refresh saw, or how an update ended.
type Event string

// Events. Any other leaves the Proof as it is.
const (
	SeenHealthy  Event = "a refresh sees it healthy"
	SeenTaskless Event = "a refresh sees it running without tasks"
	SeenResting  Event = "a refresh sees it paused or stopped"
	Passed       Event = "an update ends green"
	Failed       Event = "an update sees it fail, or is cut short after its restart"
	TasksGone    Event = "an update sees its tasks gone"
	Unverified   Event = "an update is cut short between its write and its restart"
	Undecided    Event = "an update is cut short, having written nothing for certain"
)

var transitions = map[Event]map[Proof]Proof{
	SeenHealthy:  {Proven: Proven, Unproven: Proven, OldStatus: OldStatus, LostTasks: Proven},
	SeenTaskless: {Proven: Proven, Unproven: Proven, OldStatus: OldStatus, LostTasks: LostTasks},
	SeenResting:  {Proven: Proven, Unproven: Proven, OldStatus: Proven, LostTasks: Proven},
	Passed:       {Proven: Proven, Unproven: Proven, OldStatus: Proven, LostTasks: Proven},
	Failed:       {Proven: Unproven, Unproven: Unproven, OldStatus: Unproven, LostTasks: Unproven},
	TasksGone:    {Proven: LostTasks, Unproven: LostTasks, OldStatus: LostTasks, LostTasks: LostTasks},
	Unverified:   {Proven: OldStatus, Unproven: OldStatus, OldStatus: OldStatus, LostTasks: OldStatus},
	Undecided:    {Proven: Unproven, Unproven: Unproven, OldStatus: OldStatus, LostTasks: LostTasks},
}

func (p Proof) after(event Event) Proof {
	if next, ok := transitions[event][p]; ok {
		return next
	}
	return p
}
