package lifecycle

import (
	"context"
	"sync"
	"time"

	"terraform-provider-kafka-connect/internal/reconcile"
)

// barrier is what forwarded restarts have shown about one worker. One is sent
// at a time, and its answer serves every connector that is waiting for that worker.
type barrier struct {
	// turn is the lock on the rest.
	turn chan struct{}
	// Restarts sent before passed have been carried out. Those sent before missed may never be.
	passed, missed time.Time
}

func (c *Cluster) barrierOf(worker string) *barrier {
	stored, _ := c.barriers.LoadOrStore(worker, &barrier{turn: make(chan struct{}, 1)})
	b, _ := stored.(*barrier)
	return b
}

// restartPart is one worker's part in a restart.
type restartPart struct {
	*Connector
	worker string
	// witness is a forwarded restart that reaches the worker.
	witness reconcile.Restart
	sent    time.Time
	// shown is closed once a status shows that the worker has begun.
	shown  chan struct{}
	show   sync.Once
	missed bool
}

func (p *restartPart) hasShown() bool {
	select {
	case <-p.shown:
		return true
	default:
		return false
	}
}

func (p *restartPart) patience() time.Duration {
	if p.witness.Task != nil {
		return taskMarkTime
	}
	return connectorMarkTime
}

// await asks a worker that has shown nothing, since it may be quick, busy with a queue, or dead.
func (p *restartPart) await(ctx context.Context) (err error) {
	select {
	case <-p.shown:
		return nil
	case <-ctx.Done():
	case <-time.After(p.patience()):
	}
	if err = p.awaitHerder(ctx); err == nil {
		err = p.passBarrier(ctx)
	}
	if err == nil || ctx.Err() == nil {
		return err
	}
	return p.silentWorker(ctx, p.worker)
}

// awaitHerder waits out a rebalance, and the restarts that the worker in use knows of.
// One thread takes turns at those and at this read, so it does them between two reads.
func (p *restartPart) awaitHerder(ctx context.Context) error {
	for i := 0; i < 2 && !p.hasShown(); i++ {
		if _, err := p.client.Connector(ctx, p.name); err != nil {
			return err
		}
	}
	return nil
}

func (p *restartPart) passBarrier(ctx context.Context) error {
	b := p.cluster.barrierOf(p.worker)
	select {
	case <-p.shown:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	}
	if p.missed = b.missed.After(p.sent); p.missed || b.passed.After(p.sent) {
		return nil
	}
	// A worker answers requests before it turns to its queue, so only its next turn shows that the
	// queue is done. The answer for a connector comes from that turn; for a task it takes a second request.
	requests, asked := 1, time.Now()
	if p.witness.Task != nil {
		requests = 2
	}
	for range requests {
		if p.hasShown() {
			return nil
		}
		wasAway, err := p.reach(ctx, p.witness)
		if err != nil {
			return err
		} else if wasAway {
			p.missed, b.missed = true, time.Now()
			return nil
		}
	}
	b.passed = asked.Add(-configLag)
	return nil
}
