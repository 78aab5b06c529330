package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
)

func (b *bench) planRemote(ctx context.Context) (*table, error) {
	return b.plan(ctx, b.scaled(300), 100*time.Millisecond, "3x the peer's speed or better, within 1.3x of the no-op's time")
}

func (b *bench) planLoopback(ctx context.Context) (*table, error) {
	return b.plan(ctx, b.scaled(1000), 0, "within 1.3x of the no-op's time, at most 5 requests, under 150 MB")
}

// plan times a plan that changes nothing.
func (b *bench) plan(ctx context.Context, count int, latency time.Duration, target string) (*table, error) {
	fleet, err := b.stock(ctx, count)
	if err != nil {
		return nil, err
	}
	proxy := faultproxy.New(string(b.follower))
	defer proxy.Close()
	url := string(b.follower)
	if latency > 0 {
		url = proxy.URL
	}

	contenders := append([]contender{b.ours}, b.rivals...)
	var plans []measurement
	var costs []planCost
	for _, c := range contenders {
		p, err := b.newProject(c, object{"url": url})
		if err != nil {
			return nil, err
		}
		if err := p.adopt(ctx, fleet); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		cost, err := b.planCost(ctx, c, p, proxy)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		plans, costs = append(plans, func() (time.Duration, error) { return p.time(ctx, emptyPlan) }), append(costs, cost)
	}
	proxy.Intercept(faultproxy.Delay(latency))
	times, err := medians(b.runs, plans...)
	if err != nil {
		return nil, err
	}

	result := newTable(fmt.Sprintf("Plan of %d unchanged connectors, %s added to each request. Target: %s.", count, latency, target),
		"Provider", "Time", "Time over no-op's", "Speed over peer's", "Requests", "Peak memory")
	var peer time.Duration
	if b.peer != "" {
		peer = times[2]
	}
	for i, c := range contenders {
		result.add(c.name, times[i], ratio(times[i], times[1]), ratio(peer, times[i]), costs[i].requests, fmt.Sprintf("%d MB", costs[i].peakBytes/1e6))
	}
	return result, nil
}

type planCost struct{ requests, peakBytes int }

// planCost plans a copy of the project, untimed, through the proxy and under peakrss.
func (b *bench) planCost(ctx context.Context, c contender, original project, proxy *faultproxy.Proxy) (cost planCost, err error) {
	p, err := b.newProject(b.peakRSS, object{"url": proxy.URL})
	if err != nil {
		return cost, err
	}
	for _, name := range []string{"main.tf.json", "terraform.tfstate"} {
		if err := os.Link(filepath.Join(original.Dir, name), filepath.Join(p.Dir, name)); err != nil {
			return cost, err
		}
	}
	record := filepath.Join(p.Dir, "peaks")
	p.Env = []string{"PEAK_RSS_PROGRAM=" + c.binary(), "PEAK_RSS_FILE=" + record}
	proxy.Reset()
	if _, err := p.time(ctx, emptyPlan); err != nil {
		return cost, err
	}
	cost.requests = len(proxy.Requests())

	// Terraform starts the provider several times for one plan.
	peaks, err := os.ReadFile(record)
	for field := range strings.FieldsSeq(string(peaks)) {
		peak, err := strconv.Atoi(field)
		if err != nil {
			return cost, err
		}
		cost.peakBytes = max(cost.peakBytes, peak)
	}
	return cost, err
}
