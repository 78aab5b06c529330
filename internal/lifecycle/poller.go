package lifecycle

import (
	"context"
	"sync"
	"time"

	"terraform-provider-kafka-connect/internal/connect"
	"terraform-provider-kafka-connect/internal/reconcile"
)

// The pause between lists grows with their cost, so that polling never keeps a worker busy.
const (
	minPollPause = 100 * time.Millisecond
	maxPollPause = time.Second
)

// poller lets any number of operations share each list request.
type poller struct {
	client *connect.Client

	mu       sync.Mutex
	newest   *round
	lastGood reconcile.Snapshot
}

// round is one list request. It is abandoned when nobody waits for it any more.
type round struct {
	started bool
	waiters int
	// unclaimed is set on a prefetch that nobody has waited for yet.
	unclaimed bool
	abandon   context.CancelFunc

	done      chan struct{}
	result    reconcile.Snapshot
	err       error
	restUntil time.Time
}

// prefetch requests a list in case latest is called. It must precede other calls.
func (p *poller) prefetch(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.begin(ctx, nil).unclaimed = true
}

func (p *poller) hasBegun() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.newest != nil
}

// latest returns the newest list, and requests one only if there is none yet.
func (p *poller) latest(ctx context.Context) (reconcile.Snapshot, error) {
	p.mu.Lock()
	if known := p.lastGood; known != nil {
		p.mu.Unlock()
		return known, nil
	}
	return p.joinAndUnlock(ctx, true)
}

// next returns a list whose request starts after the call.
func (p *poller) next(ctx context.Context) (reconcile.Snapshot, error) {
	p.mu.Lock()
	return p.joinAndUnlock(ctx, false)
}

func (p *poller) joinAndUnlock(ctx context.Context, evenIfStarted bool) (reconcile.Snapshot, error) {
	r := p.newest
	if r == nil || (r.waiters == 0 && !r.unclaimed) || (r.started && !evenIfStarted) {
		r = p.begin(ctx, r)
	}
	r.waiters++
	r.unclaimed = false
	p.mu.Unlock()

	defer p.leave(r)
	select {
	case <-r.done:
		return r.result, r.err
	case <-ctx.Done():
		return nil, p.client.Ended(ctx)
	}
}

// begin adds a round after the previous one, but never waits for a prefetch that nobody needs.
func (p *poller) begin(ctx context.Context, previous *round) *round {
	if previous != nil && previous.unclaimed {
		previous = nil // hanging up on it would put a stack trace in the worker's log
	}
	shared, abandon := context.WithCancel(context.WithoutCancel(ctx))
	p.newest = &round{abandon: abandon, done: make(chan struct{})}
	go p.run(shared, p.newest, previous)
	return p.newest
}

func (p *poller) leave(r *round) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.waiters--; r.waiters == 0 {
		r.abandon()
	}
}

func (p *poller) run(ctx context.Context, r, previous *round) {
	defer close(r.done)
	if previous != nil {
		<-previous.done
		time.Sleep(time.Until(previous.restUntil))
	}
	p.mu.Lock()
	r.started = true
	p.mu.Unlock()

	start := time.Now()
	r.result, r.err = p.client.ListStarted(ctx)
	r.restUntil = time.Now().Add(min(max(2*time.Since(start), minPollPause), maxPollPause))
	p.mu.Lock()
	defer p.mu.Unlock()
	// A prefetch that was overtaken must not replace a newer list.
	if r.err == nil && (!r.unclaimed || r == p.newest) {
		p.lastGood = r.result
	}
	r.unclaimed = r.unclaimed && r.err == nil
}
