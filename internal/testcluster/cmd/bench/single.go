package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// settleTime is the provider's default.
const settleTime = 5 * time.Second

// operation is one change to one connector, through Terraform and by bare requests.
type operation struct {
	name         string
	topic, state string
	movesOffsets bool
	// bare returns once Connect shows the change.
	bare func(ctx context.Context, w worker, config map[string]string) error
}

var operations = []operation{
	{name: "create", topic: "before", state: "RUNNING", bare: bareCreate},
	{name: "update", topic: "after", state: "RUNNING", bare: bareUpdate},
	{name: "pause", topic: "after", state: "PAUSED", bare: bareState("pause", "PAUSED")},
	{name: "resume", topic: "after", state: "RUNNING", bare: bareState("resume", "RUNNING")},
	{name: "offset write", topic: "after", state: "RUNNING", movesOffsets: true, bare: bareOffsets},
}

// single shows what the provider adds to the time that Connect itself needs.
func (b *bench) single(ctx context.Context) (*table, error) {
	var ours, bare, noop [][]time.Duration
	for range b.runs {
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		bareTimes, bareErr := b.operateBare(ctx)
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		ourTimes, ourErr := b.operate(ctx, b.ours)
		noopTimes, noopErr := b.operate(ctx, b.noop)
		if err := errors.Join(bareErr, ourErr, noopErr); err != nil {
			return nil, err
		}
		ours, bare, noop = append(ours, ourTimes), append(bare, bareTimes), append(noop, noopTimes)
	}

	result := newTable("One connector, through a follower. Target: a remainder under 1 s. A rebalance can add 3 s to either side.",
		"Operation", "Apply", "Connect's own time", "settle_time", "Remainder", "No-op's apply")
	for i, op := range operations {
		applied, own := median(ours, i), median(bare, i)
		var settle time.Duration
		if op.state == "RUNNING" {
			settle = settleTime
		}
		result.add(op.name, applied, own, settle, applied-own-settle, median(noop, i))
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

func (b *bench) operateBare(ctx context.Context) ([]time.Duration, error) {
	name, times := b.newName(), make([]time.Duration, len(operations))
	for i, op := range operations {
		start := time.Now()
		if err := op.bare(ctx, b.follower, b.config(name, op.topic)); err != nil {
			return nil, fmt.Errorf("bare %s: %w", op.name, err)
		}
		times[i] = time.Since(start)
		if err := b.rest(ctx, op.state); err != nil {
			return nil, err
		}
	}
	return times, nil
}

func bareCreate(ctx context.Context, w worker, config map[string]string) error {
	if err := w.create(ctx, config, "RUNNING"); err != nil {
		return err
	}
	return w.await(ctx, config["name"], "RUNNING")
}

// bareUpdate ends at the new task config, since no status tells the new task from the old.
func bareUpdate(ctx context.Context, w worker, config map[string]string) error {
	path := "/connectors/" + config["name"]
	if err := w.call(ctx, http.MethodPut, path+"/config", config, nil); err != nil {
		return err
	}
	return until(ctx, pollPause, func(ctx context.Context) (bool, error) {
		var tasks []struct{ Config map[string]string }
		err := w.call(ctx, http.MethodGet, path+"/tasks", nil, &tasks)
		return len(tasks) == 1 && tasks[0].Config["topic"] == config["topic"], err
	})
}

func bareState(verb, state string) func(context.Context, worker, map[string]string) error {
	return func(ctx context.Context, w worker, config map[string]string) error {
		if err := w.call(ctx, http.MethodPut, "/connectors/"+config["name"]+"/"+verb, nil, nil); err != nil {
			return err
		}
		return w.await(ctx, config["name"], state)
	}
}

func bareOffsets(ctx context.Context, w worker, config map[string]string) error {
	if err := bareState("stop", "STOPPED")(ctx, w, config); err != nil {
		return err
	}
	move := object{"offsets": []object{{"partition": object{"filename": "file-0"}, "offset": object{"position": 1}}}}
	if err := w.call(ctx, http.MethodPatch, "/connectors/"+config["name"]+"/offsets", move, nil); err != nil {
		return err
	}
	return bareState("resume", "RUNNING")(ctx, w, config)
}
