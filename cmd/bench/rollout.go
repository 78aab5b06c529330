package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// variant is a way to configure a rollout. Its zero value is the defaults. A rival takes only wide.
type variant struct{ gate, failover, wide bool }

// wideOption lets a whole fleet be changed at once.
const wideOption = "-parallelism=60"

func (v variant) String() string {
	text := "each connector verified"
	if v.gate {
		text = "one health gate"
	}
	if v.failover {
		text += ", failover_urls"
	}
	if v.wide {
		text += ", " + wideOption
	}
	return text
}

type rolloutTimes struct {
	label                   string
	create, update, destroy time.Duration
}

func (t rolloutTimes) sum() time.Duration { return t.create + t.update + t.destroy }

// rollout returns a scenario that creates, updates and destroys a fleet in each of the given ways.
func rollout(variants ...variant) func(*bench, context.Context) (*table, error) {
	return func(b *bench, ctx context.Context) (*table, error) {
		count := b.scaled(60)
		for _, rival := range b.rivals[len(b.rivalRollouts):] {
			times, err := b.rollOutWith(ctx, rival, variant{}, count)
			if err != nil {
				return nil, err
			}
			b.rivalRollouts = append(b.rivalRollouts, times)
		}
		rows := slices.Clone(b.rivalRollouts)
		for _, v := range variants {
			times, err := b.rollOutWith(ctx, b.ours, v, count)
			if err != nil {
				return nil, err
			}
			rows = append(rows, times)
			switch {
			case v.failover, v.wide && b.peer == "":
				continue
			case v.wide:
				times, err = b.rollOutWith(ctx, b.rivals[1], v, count)
			default:
				times, err = b.rollOutBare(ctx, v, count)
			}
			if err != nil {
				return nil, err
			}
			rows = append(rows, times)
		}

		result := newTable(fmt.Sprintf("Create, update and destroy of %d connectors through a follower, run once. "+
			"Target, over the peer's speed at its defaults: 2x with one health gate; with each connector verified 0.8x, and 1.7x at "+wideOption+".", count),
			"Provider", "Create", "Update", "Destroy", "Sum", "Speed over peer's")
		var peer time.Duration
		if b.peer != "" {
			peer = rows[1].sum()
		}
		for _, row := range rows {
			result.add(row.label, row.create, row.update, row.destroy, row.sum(), ratio(peer, row.sum()))
		}
		return result, nil
	}
}

// phase is one step of a rollout, as a command and as bare requests.
type phase struct {
	topic   string
	command []string
	bare    bareChange
	took    *time.Duration
}

// rollOut takes a new fleet through the phases. run carries out one, and says how long that took.
func (b *bench) rollOut(ctx context.Context, label string, v variant, count int, run func(phase, configs) (time.Duration, error)) (times rolloutTimes, err error) {
	times.label = label
	progress("  %s", label)
	if _, err := b.stock(ctx, 0); err != nil {
		return times, err
	}
	prefix := b.newName()
	create, update := v.bareChanges()
	for _, step := range []phase{
		{"before", apply, create, &times.create},
		{"after", apply, update, &times.update},
		{"after", destroy, bareDelete, &times.destroy},
	} {
		if *step.took, err = run(step, b.configs(prefix, count, step.topic)); err != nil {
			return times, fmt.Errorf("%s: %w", label, err)
		}
	}
	return times, nil
}

func (b *bench) rollOutWith(ctx context.Context, c contender, v variant, count int) (rolloutTimes, error) {
	label := c.name
	if c == b.ours {
		label += ", " + v.String()
	} else if v.wide {
		label += ", " + wideOption
	}
	p, err := b.newProject(c, b.providerFor(v))
	if err != nil {
		return rolloutTimes{}, err
	}
	return b.rollOut(ctx, label, v, count, func(step phase, fleet configs) (time.Duration, error) {
		if v.wide {
			step.command = append(slices.Clone(step.command), wideOption)
		}
		took, err := p.timeOn(ctx, v.configuration(fleet), step.command)
		if err != nil || c == b.noop {
			return took, err
		}
		return took, b.rest(ctx, "RUNNING")
	})
}

func (b *bench) providerFor(v variant) object {
	provider := object{"url": b.follower}
	if v.gate {
		provider["wait_for_healthy"] = false
	}
	if v.failover {
		var others []string
		for _, w := range b.env.Connect.Workers() {
			if worker(w.URL) != b.follower {
				others = append(others, w.URL)
			}
		}
		provider["failover_urls"] = others
	}
	return provider
}

func (v variant) configuration(fleet configs) object {
	configuration := connectors(fleet, nil)
	if v.gate {
		configuration["data"] = dataSource("connectors", object{
			"names":       "${keys(local.fleet)}",
			"settle_time": settleTime.String(),
			"depends_on":  []string{connectorType + ".all"},
			"lifecycle":   object{"postcondition": object{"condition": "${self.healthy}", "error_message": "The fleet is not healthy."}},
		})["data"]
	}
	return configuration
}
