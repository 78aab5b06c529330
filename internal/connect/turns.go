package connect

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	everyTurn = math.MaxInt32
	// followUpTime is how soon a worker takes up the work that a write leaves it with.
	followUpTime = 100 * time.Millisecond
)

// turns keeps a pause or resume apart from other writes. A standalone worker
// takes its two locks in the opposite order for those, and deadlocks for good
// if they meet. Nothing shows the mode, so any lone worker gets this care.
type turns struct {
	inFlight       *semaphore.Weighted
	lastWrite      atomic.Pointer[time.Time]
	severalWorkers atomic.Bool
}

func newTurns(addresses int) *turns {
	t := &turns{inFlight: semaphore.NewWeighted(everyTurn)}
	t.severalWorkers.Store(addresses > 1)
	return t
}

// HasSeveralWorkers reports whether several addresses are configured, or statuses have named two workers.
func (c *Client) HasSeveralWorkers() bool { return c.turns.severalWorkers.Load() }

// noteWorkers ends the taking of turns once statuses name two workers.
func (t *turns) noteWorkers(connectors map[string]Connector) {
	if t.severalWorkers.Load() {
		return
	}
	workers := map[string]bool{}
	for _, connector := range connectors {
		if connector.Status == nil {
			continue
		}
		workers[connector.Status.Connector.WorkerID] = true
		for _, task := range connector.Status.Tasks {
			workers[task.WorkerID] = true
		}
	}
	if len(workers) > 1 {
		t.severalWorkers.Store(true)
	}
}

// take waits for a request's turn, however long: a late pause is better than a
// dead worker. drain must return only once the worker's herder is idle.
func (t *turns) take(ctx context.Context, req request, drain func(context.Context)) (done func(wrote bool), err error) {
	if t.severalWorkers.Load() || !req.write && !req.sharesWriteLock {
		return func(bool) {}, nil
	}
	weight := int64(1)
	if req.alone != "" {
		weight = everyTurn
	}
	if err := t.inFlight.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	if last := t.lastWrite.Load(); last != nil && req.alone != "" {
		time.Sleep(time.Until(last.Add(followUpTime)))
		drain(ctx)
	}
	if err := ctx.Err(); err != nil {
		t.inFlight.Release(weight)
		return nil, err
	}
	return func(wrote bool) {
		if wrote {
			t.lastWrite.Store(new(time.Now()))
		}
		t.inFlight.Release(weight)
	}, nil
}
