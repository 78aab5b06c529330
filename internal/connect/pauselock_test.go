package connect

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPauseNeverMeetsAnotherWrite(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		lock := newPauseLock(1)
		var inFlight, pauses atomic.Int64
		send := func(req request, takes time.Duration) {
			done, err := lock.acquire(t.Context(), req, func() { time.Sleep(time.Second) })
			if err != nil {
				t.Error(err)
				return
			}
			defer done(true)
			if req.pausesOrResumes != "" {
				pauses.Add(1)
				defer pauses.Add(-1)
			}
			if inFlight.Add(1) > 1 && pauses.Load() > 0 {
				t.Error("a pause met another write")
			}
			time.Sleep(takes)
			inFlight.Add(-1)
		}
		var group sync.WaitGroup
		for range 100 {
			group.Go(func() { send(request{write: true}, 90*time.Second) })
			group.Go(func() { send(request{write: true, pausesOrResumes: "orders"}, time.Millisecond) })
		}
		group.Wait()
	})
}

func TestAWriteThatAwaitsItsTurnIsNotSentAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	c, w := scripted(t, script{})
	done, err := c.pauseLock.acquire(t.Context(), request{write: true, pausesOrResumes: "other"}, nil)
	expectError(t, err, nil)
	ctx, interrupt := testContext(t)
	time.AfterFunc(50*time.Millisecond, func() { interrupt(); done(true) })

	err = c.DeleteConnector(ctx, "orders")
	expectError(t, err, context.Canceled)
	if errors.Is(err, ErrOutcomeUnknown) {
		t.Errorf("nothing was sent, so the outcome is known: %v", err)
	}
	w.expect(t)
}
