package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// cell is the time of one kind of work at one size.
type cell struct {
	work string
	took time.Duration
}

// grow measures at each size, and lays the results side by side.
func (b *bench) grow(caption string, sizes []int, measure func(size int) ([]cell, error)) (*table, error) {
	headings := []string{"Work"}
	var columns [][]cell
	for _, size := range sizes {
		size = b.scaled(size)
		progress("  %d", size)
		column, err := measure(size)
		if err != nil {
			return nil, fmt.Errorf("at size %d: %w", size, err)
		}
		headings, columns = append(headings, strconv.Itoa(size)), append(columns, column)
	}
	result := newTable(caption+" Target: a last step of at most 10x.", append(headings, "Last step")...)
	for i, first := range columns[0] {
		row := []any{first.work}
		for _, column := range columns {
			row = append(row, column[i].took)
		}
		result.add(append(row, ratio(columns[len(columns)-1][i].took, columns[len(columns)-2][i].took))...)
	}
	return result, nil
}

func (b *bench) fleetSizes(ctx context.Context) (*table, error) {
	return b.grow("Reads, by the number of stopped connectors. A data source should take under 1 s more than the empty plan.", []int{10, 100, 1000},
		func(size int) ([]cell, error) {
			fleet, err := b.stock(ctx, size)
			if err != nil {
				return nil, err
			}
			cells, err := b.timeDataSources(ctx, slices.Min(slices.Collect(maps.Keys(fleet))))
			if err != nil {
				return nil, err
			}
			adoption, err := b.timeAdoption(ctx, fleet)
			return append(cells, adoption...), err
		})
}

func (b *bench) timeDataSources(ctx context.Context, connector string) ([]cell, error) {
	p, err := b.newProject(b.ours, object{"url": b.follower})
	if err != nil {
		return nil, err
	}
	var cells []cell
	var plans []measurement
	plan := func(work string, configuration object) {
		cells = append(cells, cell{work: work})
		plans = append(plans, func() (time.Duration, error) { return p.timeOn(ctx, configuration, emptyPlan) })
	}
	plan("empty plan", object{})
	arguments := map[string]object{
		"cluster": {}, "connectors": {}, "plugins": {}, "tasks": {},
		"connector": {"name": connector, "include_config": true}, "connector_offsets": {"connector": connector},
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		plan("data source "+name, dataSource(name, arguments[name]))
	}
	times, err := medians(b.runs, plans...)
	for i, took := range times {
		cells[i].took = took
	}
	return cells, err
}

// timeAdoption runs a query and an import once each.
func (b *bench) timeAdoption(ctx context.Context, fleet configs) ([]cell, error) {
	p, err := b.newProject(b.ours, object{"url": b.follower})
	if err != nil {
		return nil, err
	}
	query := fmt.Sprintf("list %q \"all\" {\n  provider = kafka-connect\n  limit = %d\n}\n", connectorType, len(fleet))
	if err := p.Write("all.tfquery.hcl", query); err != nil {
		return nil, err
	}
	cells := []cell{{work: "query"}, {work: "query -generate-config-out"}, {work: "import with for_each"}}
	if cells[0].took, err = p.time(ctx, []string{"query"}); err != nil {
		return nil, err
	}
	if cells[1].took, err = p.time(ctx, []string{"query", "-generate-config-out=generated.tf"}); err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(p.Dir, "generated.tf")); err != nil {
		return nil, err
	}
	configuration := connectors(fleet, nil)
	configuration["import"] = []object{{"for_each": "${local.fleet}", "to": connectorType + ".all[each.key]", "id": "${each.key}"}}
	cells[2].took, err = p.timeOn(ctx, configuration, apply)
	return cells, err
}

// step is a command on a configuration.
type step struct {
	work          string
	configuration object
	command       []string
}

// timeSteps runs the steps once with the provider, and once with the no-op.
func (b *bench) timeSteps(ctx context.Context, steps ...step) ([]cell, error) {
	var cells []cell
	for _, c := range []contender{b.ours, b.noop} {
		p, err := b.newProject(c, object{"url": b.follower})
		if err != nil {
			return nil, err
		}
		for _, s := range steps {
			took, err := p.timeOn(ctx, s.configuration, s.command)
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", c.name, s.work, err)
			}
			cells = append(cells, cell{c.name + ", " + s.work, took})
		}
	}
	return cells, nil
}

func (b *bench) offsetSizes(ctx context.Context) (*table, error) {
	return b.grow("Offsets of a stopped source, by the number of entries, run once.", []int{100, 1000}, func(size int) ([]cell, error) {
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		name := b.newName()
		if err := b.leader.create(ctx, b.config(name, "offsets"), "STOPPED"); err != nil {
			return nil, err
		}
		if err := b.rest(ctx, "STOPPED"); err != nil {
			return nil, err
		}
		move := offsets(name, size)
		cells, err := b.timeSteps(ctx, step{"write", move, apply}, step{"plan", move, emptyPlan})
		if err != nil {
			return nil, err
		}
		p, err := b.newProject(b.ours, object{"url": b.follower})
		if err != nil {
			return nil, err
		}
		took, err := p.timeOn(ctx, dataSource("connector_offsets", object{"connector": name}), emptyPlan)
		return append(cells, cell{"data source connector_offsets", took}), err
	})
}

func (b *bench) configSizes(ctx context.Context) (*table, error) {
	return b.grow("One running connector, by the number of config keys, run once. Create and update include settle_time.", []int{200, 2000, 20000},
		func(size int) ([]cell, error) {
			if _, err := b.stock(ctx, 0); err != nil {
				return nil, err
			}
			name := b.newName()
			version := func(topic string) object {
				config := b.config(name, topic)
				for i := range size {
					config["extra."+strconv.Itoa(i)] = topic
				}
				return connectors(configs{name: config}, nil)
			}
			return b.timeSteps(ctx, step{"create", version("before"), apply}, step{"plan", version("before"), emptyPlan}, step{"update", version("after"), apply})
		})
}
