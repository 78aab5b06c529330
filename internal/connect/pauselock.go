package connect

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	exclusiveWeight = math.MaxInt32
	// followUpTime is how soon a worker takes up the work that a write leaves it with.
	followUpTime = 100 * time.Millisecond
)

// pauseLock keeps a pause or resume apart from other writes. A standalone worker
// takes its two locks in the opposite order for those, and deadlocks for good
// if they meet. Nothing shows the mode, so any lone worker gets this care.
type pauseLock struct {
	inFlight       *semaphore.Weighted
	lastWrite      atomic.Pointer[time.Time]
	severalWorkers atomic.Bool
}

func newPauseLock(addresses int) *pauseLock {
	l := &pauseLock{inFlight: semaphore.NewWeighted(exclusiveWeight)}
	l.severalWorkers.Store(addresses > 1)
	return l
}

// HasSeveralWorkers reports whether several addresses are configured, or statuses have named two workers.
func (c *Client) HasSeveralWorkers() bool { return c.pauseLock.severalWorkers.Load() }

// noteWorkers ends the locking once statuses name two workers.
func (l *pauseLock) noteWorkers(connectors map[string]Connector) {
	if l.severalWorkers.Load() {
		return
	}
	workers := map[string]bool{}
	for _, connector := range connectors {
		if status := connector.Status; status != nil {
			workers[status.Connector.WorkerID] = true
			for _, task := range status.Tasks {
				workers[task.WorkerID] = true
			}
		}
	}
	if len(workers) > 1 {
		l.severalWorkers.Store(true)
	}
}

// acquire waits for a request's turn, however long: a late pause is better than a
// dead worker. awaitHerder must return only once the worker's herder is idle.
func (l *pauseLock) acquire(ctx context.Context, req request, awaitHerder func()) (unlock func(wrote bool), err error) {
	if l.severalWorkers.Load() || !req.write && !req.sharesWriteLock {
		return func(bool) {}, nil
	}
	weight := int64(1)
	if req.pausesOrResumes != "" {
		weight = exclusiveWeight
	}
	if err := l.inFlight.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	if last := l.lastWrite.Load(); last != nil && req.pausesOrResumes != "" {
		time.Sleep(time.Until(last.Add(followUpTime)))
		awaitHerder()
	}
	if err := ctx.Err(); err != nil {
		l.inFlight.Release(weight)
		return nil, err
	}
	return func(wrote bool) {
		if wrote {
			l.lastWrite.Store(new(time.Now()))
		}
		l.inFlight.Release(weight)
	}, nil
}
