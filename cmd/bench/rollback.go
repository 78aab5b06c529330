package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const recordPause = 50 * time.Millisecond

// withPeer is our provider and, if there is one, the peer.
func (b *bench) withPeer() []contender { return append([]contender{b.ours}, b.rivals[1:]...) }

// repeat calls do until the function that it returns is called. That gives the first error.
func repeat(ctx context.Context, do func(n int) error) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	var group errgroup.Group
	group.Go(func() error {
		for n := 0; ctx.Err() == nil; n++ {
			if err := do(n); err != nil {
				return err
			}
			time.Sleep(recordPause)
		}
		return nil
	})
	return func() error { cancel(); return group.Wait() }
}

// rollback breaks one sink that has records flowing.
func (b *bench) rollback(ctx context.Context) (*table, error) {
	result := newTable("A bad update of one sink, run once. Target: records flow again within 15 s of the apply's start.",
		"Provider", "Exit code", "Apply", "Records flow again after")
	for _, c := range b.withPeer() {
		if _, err := b.stock(ctx, 0); err != nil {
			return nil, err
		}
		name := b.newName()
		stop := repeat(ctx, func(int) error { return b.env.Broker.Produce(ctx, name, "x") })
		run, outage, err := b.breakSink(ctx, c, name)
		if err = errors.Join(err, stop()); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		result.add(c.name, run.ExitCode, run.Duration, outage)
	}
	return result, nil
}

func (b *bench) breakSink(ctx context.Context, c contender, name string) (run tfcli.Result, outage any, err error) {
	const giveUp = 30 * time.Second
	file := filepath.Join(b.env.Dir, name+".txt")
	sink := func(file string) object {
		return connectors(configs{name: {"name": name, "connector.class": "FileStreamSink", "topics": name, "file": file}}, nil)
	}
	p, err := b.newProject(c, object{"url": b.follower})
	if err == nil {
		_, err = p.timeOn(ctx, sink(file), apply)
	}
	if err == nil {
		err = b.rest(ctx, "RUNNING")
	}
	if err != nil {
		return run, nil, err
	}

	// Records flow again at the end of the last pause that is longer than the sink's own.
	var size int64
	start, grown, resumed := time.Now(), time.Now(), time.Time{}
	stop := repeat(ctx, func(int) error {
		info, err := os.Stat(file)
		if err == nil && info.Size() > size {
			if time.Since(grown) > time.Second {
				resumed = time.Now()
			}
			size, grown = info.Size(), time.Now()
		}
		return err
	})
	run, err = p.runOn(ctx, sink("/nonexistent/a"), apply)
	time.Sleep(time.Until(start.Add(giveUp)))
	if err = errors.Join(err, stop()); time.Since(grown) > time.Second {
		return run, fmt.Sprint("not within ", giveUp), err
	}
	return run, resumed.Sub(start), err
}

// canary updates a fleet well and then badly.
func (b *bench) canary(ctx context.Context) (*table, error) {
	count := b.scaled(60)
	result := newTable(fmt.Sprintf("Updates of %d connectors, run once. Targets with max_failed_updates = 1: a good one within 1.5x the time without; "+
		"a bad one touches 1 and leaves none broken, within 30 s.", count), "Provider", "Update", "Time", "Touched", "Left broken")
	for _, c := range b.withPeer() {
		if err := b.updateFleet(ctx, c, count, result); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return result, nil
}

func (b *bench) updateFleet(ctx context.Context, c contender, count int, result *table) error {
	if _, err := b.stock(ctx, 0); err != nil {
		return err
	}
	proxy := faultproxy.New(string(b.follower))
	defer proxy.Close()
	p, err := b.newProject(c, object{"url": proxy.URL})
	if err != nil {
		return err
	}
	prefix := b.newName()
	if _, err := p.timeOn(ctx, connectors(b.configs(prefix, count, "first"), nil), append(slices.Clone(apply), wideOption)); err != nil {
		return err
	}
	bad := b.configs(prefix, count, "last").with("producer.override.interceptor.classes", "no.such.Interceptor")
	for _, update := range []struct {
		name, limit string
		fleet       configs
	}{{"good", "", b.configs(prefix, count, "second")}, {"good", "1", b.configs(prefix, count, "last")}, {"bad", "1", bad}} {
		label := c.name
		if c != b.ours && update.name == "good" && update.limit != "" {
			continue
		} else if c == b.ours && update.limit != "" {
			label += ", max_failed_updates = " + update.limit
		}
		if err := b.rest(ctx, "RUNNING"); err != nil {
			return err
		}
		proxy.Reset()
		p.Env = append(p.Env, "KAFKA_CONNECT_MAX_FAILED_UPDATES="+update.limit)
		run, err := p.runOn(ctx, connectors(update.fleet, nil), apply)
		if err != nil {
			return err
		}
		broken, err := b.countBroken(ctx)
		if err != nil {
			return err
		}
		result.add(label, update.name, run.Duration, countTouched(proxy.Requests()), broken)
	}
	return nil
}

func countTouched(requests []faultproxy.Request) int {
	touched := map[string]bool{}
	for _, request := range requests {
		if request.Method == http.MethodPut && strings.HasSuffix(request.Path, "/config") {
			touched[request.Path] = true
		}
	}
	return len(touched)
}

// countBroken first lets the task configs that are still queued be published.
func (b *bench) countBroken(ctx context.Context) (broken int, err error) {
	changed := time.Now()
	err = until(ctx, time.Second, func(ctx context.Context) (bool, error) {
		var listed map[string]struct{ Status status }
		err := b.follower.call(ctx, http.MethodGet, "/connectors?expand=status", nil, &listed)
		maps.DeleteFunc(listed, func(_ string, connector struct{ Status status }) bool { return connector.Status.is("RUNNING") })
		if len(listed) != broken {
			broken, changed = len(listed), time.Now()
		}
		return time.Since(changed) > 2*heartbeat, err
	})
	return broken, err
}
