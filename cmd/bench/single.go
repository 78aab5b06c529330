package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// settleTime is the provider's default.
const settleTime = 5 * time.Second

// operation is one change to one connector, through Terraform and by bare requests.
type operation struct {
	name         string
	topic, state string
	movesOffsets bool
	// restarts is set if the provider proves the change by a restart.
	restarts bool
	// bare returns once Connect shows the change.
	bare bareChange
}

var operations = []operation{
	{name: "create", topic: "before", state: "RUNNING", bare: bareCreate},
	{name: "update", topic: "after", state: "RUNNING", bare: bareUpdate, restarts: true},
	{name: "pause", topic: "after", state: "PAUSED", bare: bareState("pause", "PAUSED")},
	{name: "resume", topic: "after", state: "RUNNING", bare: bareState("resume", "RUNNING")},
	{name: "offset write", topic: "after", state: "RUNNING", movesOffsets: true, bare: bareOffsets},
}

// single shows what the provider adds to the time that Connect itself needs.
func (b *bench) single(ctx context.Context) (*table, error) {
	var ours, bare, restarts, noop [][]time.Duration
	for range b.runs {
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		bareTimes, restartTimes, bareErr := b.operateBare(ctx)
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		ourTimes, ourErr := b.operate(ctx, b.ours)
		noopTimes, noopErr := b.operate(ctx, b.noop)
		if err := errors.Join(bareErr, ourErr, noopErr); err != nil {
			return nil, err
		}
		ours, noop = append(ours, ourTimes), append(noop, noopTimes)
		bare, restarts = append(bare, bareTimes), append(restarts, restartTimes)
	}

	result := newTable("One connector, through a follower. Target: a remainder under 1 s. A rebalance can add 3 s to either side.",
		"Operation", "Apply", "Connect's own time", "settle_time", "Remainder", "Connect's restart, within it", "No-op's apply")
	for i, op := range operations {
		applied, own := median(ours, i), median(bare, i)
		var settle time.Duration
		if op.state == "RUNNING" {
			settle = settleTime
		}
		result.add(op.name, applied, own, settle, applied-own-settle, median(restarts, i), median(noop, i))
	}
	return result, nil
}

// operate times an apply for each operation.
func (b *bench) operate(ctx context.Context, c contender) ([]time.Duration, error) {
	p, err := b.newProject(c, object{"url": b.follower})
	if err != nil {
		return nil, err
	}
	name, times := b.newName(), make([]time.Duration, len(operations))
	for i, op := range operations {
		if op.movesOffsets {
			if err := p.writeJSON("offsets.tf.json", offsets(name, 1)); err != nil {
				return nil, err
			}
		}
		if times[i], err = p.timeOn(ctx, connectors(configs{name: b.config(name, op.topic)}, object{"state": op.state}), apply); err != nil {
			return nil, fmt.Errorf("%s, %s: %w", c.name, op.name, err)
		}
	}
	return times, nil
}

func (b *bench) operateBare(ctx context.Context) (times, restarts []time.Duration, err error) {
	name := b.newName()
	times, restarts = make([]time.Duration, len(operations)), make([]time.Duration, len(operations))
	for i, op := range operations {
		start := time.Now()
		if err := op.bare(ctx, b.follower, b.config(name, op.topic)); err != nil {
			return nil, nil, fmt.Errorf("bare %s: %w", op.name, err)
		}
		times[i] = time.Since(start)
		if op.restarts {
			if err := bareRestart(ctx, b.follower, b.config(name, op.topic)); err != nil {
				return nil, nil, fmt.Errorf("bare restart: %w", err)
			}
			restarts[i] = time.Since(start) - times[i]
		}
		if err := b.rest(ctx, op.state); err != nil {
			return nil, nil, err
		}
	}
	return times, restarts, nil
}
