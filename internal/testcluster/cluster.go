package testcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Options describes a Connect cluster.
type Options struct {
	// Version is the Kafka version. The default is the environment's.
	Version string
	// Workers defaults to 1.
	Workers int
	// Standalone runs one worker in standalone mode.
	Standalone bool
	// Files are the paths of connector files that a standalone worker loads.
	Files []string
	// Properties override the settings of every worker.
	Properties map[string]string
	// Plugins are loaded beside the fixture; FixtureOld replaces it.
	Plugins []Plugin
	// PluginDir is a folder with a jar, or a folder of jars, for each further plugin.
	PluginDir string
	// AdjustableLoggers makes /admin/loggers work on Kafka 4 too.
	AdjustableLoggers bool
	// BasicAuth maps users to passwords, and guards the REST API with them.
	BasicAuth map[string]string
	// TLS serves the REST API over HTTPS.
	TLS *TLS
}

// Cluster is a Connect cluster. Only the jvm launcher's have Workers.
type Cluster struct {
	env     *Environment
	options Options
	rest    *restClient
	url     string
	dir     string // its base name is the group ID
	jars    string

	mu      sync.Mutex
	workers []*Worker
}

// StartCluster starts another Connect cluster on the environment's broker and
// returns once every worker serves. Sink names must be unique across clusters,
// because they name consumer groups.
func (e *Environment) StartCluster(ctx context.Context, options Options) (*Cluster, error) {
	if !e.CanLaunch() {
		return nil, ErrCannotLaunch
	}
	options.Version = cmp.Or(options.Version, e.version)
	options.Workers = cmp.Or(options.Workers, 1)
	if len(options.BasicAuth) > 0 && !hasBundledPlugins(options.Version) {
		return nil, fmt.Errorf("the basic-auth extension is not available for Kafka %s", options.Version)
	}
	jars, err := workerJars(options).fetch(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(e.root, "cluster-")
	if err != nil {
		return nil, err
	}
	cluster := &Cluster{env: e, options: options, rest: newRESTClient(options), dir: dir, jars: jars}
	e.onClose(cluster.Close)
	if err := cluster.start(ctx); err != nil {
		return nil, errors.Join(err, cluster.Close())
	}
	return cluster, nil
}

func (c *Cluster) start(ctx context.Context) error {
	for range c.options.Workers {
		worker, err := c.newWorker(ctx, WorkerOptions{})
		if err != nil {
			return err
		}
		c.url = cmp.Or(c.url, worker.URL)
		if err := worker.launch(ctx); err != nil {
			return err
		}
	}
	return c.awaitWorkers(ctx)
}

// awaitWorkers checks twice, because a late joiner sends the workers that were
// ready back into a rebalance.
func (c *Cluster) awaitWorkers(ctx context.Context) error {
	for range 2 {
		group, ctx := errgroup.WithContext(ctx)
		for _, worker := range c.Workers() {
			group.Go(func() error { return worker.await(ctx) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// URL is the address of the first worker.
func (c *Cluster) URL() string { return c.url }

// Version is the Kafka version of the workers.
func (c *Cluster) Version() string { return c.options.Version }

// Workers returns the workers in the order they were added, stopped ones too.
func (c *Cluster) Workers() []*Worker {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.workers)
}

// AddWorker starts one more worker and waits until it serves.
func (c *Cluster) AddWorker(ctx context.Context, options WorkerOptions) (*Worker, error) {
	if !c.env.CanLaunch() {
		return nil, ErrCannotLaunch
	}
	worker, err := c.newWorker(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := worker.Start(ctx); err != nil {
		return nil, errors.Join(err, worker.Kill())
	}
	return worker, nil
}

// Leader returns the running worker that leads, waiting out an election.
func (c *Cluster) Leader(ctx context.Context) (*Worker, error) {
	return c.findWorker(ctx, true)
}

// Follower returns a running worker that does not lead.
func (c *Cluster) Follower(ctx context.Context) (*Worker, error) {
	return c.findWorker(ctx, false)
}

func (c *Cluster) findWorker(ctx context.Context, leading bool) (*Worker, error) {
	if !c.env.CanLaunch() {
		return nil, ErrCannotLaunch
	}
	running := slices.DeleteFunc(c.Workers(), func(w *Worker) bool { return !w.current().running() })
	if len(running) == 0 || len(running) == 1 && !leading {
		return nil, fmt.Errorf("too few workers are running: %d", len(running))
	}
	var found *Worker
	err := poll(ctx, func(ctx context.Context) error {
		errs := []error{errors.New("no worker has that role")}
		for _, worker := range running {
			leads, err := c.rest.leads(ctx, worker.URL)
			if err == nil && leads == leading {
				found = worker
				return nil
			}
			errs = append(errs, err)
		}
		return errors.Join(errs...)
	})
	return found, err
}

// Close kills the cluster's workers.
func (c *Cluster) Close() error {
	var errs []error
	for _, worker := range c.Workers() {
		errs = append(errs, worker.Kill())
	}
	return errors.Join(errs...)
}
