package main

import (
	"context"
	"fmt"
	"regexp"
)

var errorLine = regexp.MustCompile(`(?m)^Error: .*`)

// burst counts the errors of a create with many writes in flight.
func (b *bench) burst(ctx context.Context) (*table, error) {
	count := b.scaled(300)
	result := newTable(fmt.Sprintf("Create of %d connectors through a follower at -parallelism=100, run once. Target: no error.", count),
		"Provider", "Time", "Errors")
	for _, c := range append([]contender{b.ours}, b.rivals...) {
		progress("  %s", c.name)
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		p, err := b.newProject(c, object{"url": b.follower})
		if err != nil {
			return nil, err
		}
		if err := p.writeJSON("main.tf.json", connectors(b.configs(b.newName(), count, "burst"), nil)); err != nil {
			return nil, err
		}
		run, err := p.Run(ctx, "apply", "-auto-approve", "-parallelism=100")
		if err != nil {
			return nil, err
		}
		errs := errorLine.FindAllStringIndex(run.Output, -1)
		if len(errs) > 0 {
			progress("  its first error:\n%.800s", run.Output[errs[0][0]:])
		} else if run.ExitCode != 0 {
			return nil, fmt.Errorf("%s: apply exited with code %d and no error", c.name, run.ExitCode)
		}
		result.add(c.name, run.Duration, len(errs))
	}
	return result, nil
}
