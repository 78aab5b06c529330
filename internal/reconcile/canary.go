package reconcile

// Canary counts a run's config updates, to let them begin few at first and none after too many have failed.
type Canary struct {
	// Limit is max_failed_updates.
	Limit                    int
	Running, Healthy, Failed int
}

// Halted reports whether no further update may begin.
func (c Canary) Halted() bool { return c.Failed >= c.Limit }

// Admits reports whether one may begin now. Each that has proved healthy makes room for one more at a time.
func (c Canary) Admits() bool { return !c.Halted() && c.Running+c.Failed < c.Limit+c.Healthy }
