// Command bench times the provider through the real CLI on three real workers,
// beside a provider that does nothing and, if given one, a peer. It prints
// Markdown tables, and its progress on standard error. Run it from the
// repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type scenario struct {
	name string
	run  func(*bench, context.Context) (*table, error)
}

// Those that need an empty cluster come first, so that the stopped fleet is deleted as seldom as possible.
var scenarios = []scenario{
	{"single", (*bench).single},
	{"rollout-gate", rollout(variant{gate: true})},
	{"rollout-default", rollout(variant{})},
	{"rollout-wide", rollout(variant{wide: true})},
	{"rollout-failover", rollout(variant{gate: true, failover: true}, variant{failover: true})},
	{"rollback", (*bench).rollback},
	{"canary", (*bench).canary},
	{"safeguards", (*bench).safeguards},
	{"debezium", (*bench).debezium},
	{"burst", (*bench).burst},
	{"sizes-offsets", (*bench).offsetSizes},
	{"sizes-config", (*bench).configSizes},
	{"plan-remote", (*bench).planRemote},
	{"sizes-fleet", (*bench).fleetSizes},
	{"plan-loopback", (*bench).planLoopback},
	// These come last, since their partitions stay and burden the broker.
	{"move-by-time", (*bench).moveByTime},
	{"lag", (*bench).lag},
}

type options struct {
	peer  string
	scale float64
	runs  int
}

var began = time.Now()

func main() {
	var opts options
	pattern := flag.String("run", "", "run only the scenarios that match this `regexp`")
	flag.StringVar(&opts.peer, "peer", "", "`binary` of Mongey/kafka-connect to compare with")
	flag.Float64Var(&opts.scale, "scale", 1, "multiply every size by this")
	flag.IntVar(&opts.runs, "runs", 3, "how often to repeat a short measurement, whose median is shown")
	flag.Parse()
	if err := run(*pattern, opts); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(pattern string, opts options) (err error) {
	chosen, err := choose(pattern)
	if err != nil {
		return err
	}
	if opts.scale <= 0 || opts.runs < 1 {
		return errors.New("-scale and -runs must be above zero")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b := &bench{options: opts}
	defer func() { err = errors.Join(err, b.close()) }()
	if err := b.open(ctx); err != nil {
		return err
	}

	fmt.Printf("%s, Kafka %s, %d workers, %s/%s, %d cores, scale %g. Short measurements are medians of %d.\n",
		b.cliName(), b.env.Connect.Version(), workerCount, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), opts.scale, opts.runs)
	var failures []error
	for _, s := range chosen {
		progress("%s", s.name)
		result, err := s.run(b, ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			progress("%s failed, and the rest go on", s.name)
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
			continue
		}
		fmt.Printf("\n### %s\n\n%s", s.name, result)
	}
	progress("done")
	return errors.Join(failures...)
}

func choose(pattern string) ([]scenario, error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var names []string
	chosen := slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool {
		names = append(names, s.name)
		return !matcher.MatchString(s.name)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%q matches none of %s", pattern, strings.Join(names, ", "))
	}
	return chosen, nil
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "[%4.0fs] %s\n", time.Since(began).Seconds(), fmt.Sprintf(format, args...))
}
