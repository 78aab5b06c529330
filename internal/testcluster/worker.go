package testcluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
)

// WorkerOptions adds to the cluster's Options for one worker.
type WorkerOptions struct {
	// Properties override the cluster's.
	Properties map[string]string
	// Plugins replace the cluster's, unless nil.
	Plugins []Plugin
}

// Worker is one Connect worker. It keeps its port across restarts.
type Worker struct {
	// URL is the address of its REST API.
	URL string
	// ID is its worker_id in statuses.
	ID string

	cluster    *Cluster
	dir        string
	properties map[string]string

	mu      sync.Mutex
	plugins []Plugin
	process *process
}

func (c *Cluster) newWorker(ctx context.Context, options WorkerOptions) (*Worker, error) {
	if c.options.Standalone && len(c.Workers()) > 0 {
		return nil, errors.New("a standalone cluster has only one worker")
	}
	ports, err := freePorts(ctx, 1)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.dir, "worker-")
	if err != nil {
		return nil, err
	}
	scheme := "http"
	if c.options.TLS != nil {
		scheme = "https"
	}
	url, group := scheme+"://"+address(ports[0]), filepath.Base(c.dir)

	properties := map[string]string{
		"bootstrap.servers":         c.env.Broker.Addr,
		"listeners":                 url,
		"rest.advertised.listener":  scheme,
		"rest.advertised.host.name": loopback,
		"rest.advertised.port":      strconv.Itoa(ports[0]),
		"group.id":                  group,
		"config.storage.topic":      group + "-configs",
		"offset.storage.topic":      group + "-offsets",
		"status.storage.topic":      group + "-statuses",
	}
	// A distributed worker would take this for a setting of its offsets topic.
	if c.options.Standalone {
		properties["offset.storage.file.filename"] = filepath.Join(dir, "offsets")
	}
	if c.options.TLS != nil {
		maps.Copy(properties, c.options.TLS.workerProperties())
	}
	if len(c.options.BasicAuth) > 0 {
		properties["rest.extension.classes"] = basicAuthExtension
	}
	maps.Copy(properties, c.options.Properties)
	maps.Copy(properties, options.Properties)

	worker := &Worker{
		URL:        url,
		ID:         properties["rest.advertised.host.name"] + ":" + properties["rest.advertised.port"],
		cluster:    c,
		dir:        dir,
		properties: properties,
		plugins:    options.Plugins,
	}
	if worker.plugins == nil {
		worker.plugins = c.options.Plugins
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.workers = append(c.workers, worker)
	return worker, nil
}

// Start starts a stopped worker and waits until it serves.
func (w *Worker) Start(ctx context.Context) error {
	if err := w.launch(ctx); err != nil {
		return err
	}
	return w.await(ctx)
}

// Launch starts a stopped worker without waiting. Start may follow, to wait.
func (w *Worker) Launch() error { return w.launch(context.Background()) }

// Stop shuts the worker down gracefully.
func (w *Worker) Stop() error { return w.current().stop(syscall.SIGTERM) }

// Kill ends the worker as a crash would.
func (w *Worker) Kill() error { return w.current().kill() }

// SetPlugins replaces the worker's plugins from its next start.
func (w *Worker) SetPlugins(plugins ...Plugin) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.plugins = plugins
}

// Log returns what the worker has logged, over all its starts.
func (w *Worker) Log() string { return readLog(w.LogFile()) }

// LogFile is the path of that log.
func (w *Worker) LogFile() string { return filepath.Join(w.dir, "log") }

func (w *Worker) current() *process {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.process
}

func (w *Worker) launch(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.process.running() {
		return nil
	}
	argv, err := w.command(ctx)
	if err != nil {
		return fmt.Errorf("configuring worker %s: %w", w.ID, err)
	}
	w.process, err = server{name: "worker " + w.ID, argv: argv, dir: w.dir, logFile: w.LogFile()}.start()
	return err
}

// command writes the worker's files and returns its command line.
func (w *Worker) command(ctx context.Context) ([]string, error) {
	plugins, err := pluginPath(ctx, w.plugins, w.cluster.jars)
	if err != nil {
		return nil, err
	}
	properties := map[string]string{"plugin.path": plugins}
	if dir := w.cluster.options.PluginDir; dir != "" {
		// Older plugins have no manifest, and only a scan finds them.
		properties["plugin.path"], properties["plugin.discovery"] = plugins+","+dir, "hybrid_warn"
	}
	maps.Copy(properties, w.properties)
	config := filepath.Join(w.dir, "worker.properties")
	if err := writeProperties(config, properties); err != nil {
		return nil, err
	}

	java, err := javaCommand(w.dir, w.cluster.jars)
	if err != nil {
		return nil, err
	}
	options := w.cluster.options
	if len(options.BasicAuth) > 0 {
		login, err := writeLoginConfig(w.dir, options.BasicAuth)
		if err != nil {
			return nil, err
		}
		java = append(java, "-Djava.security.auth.login.config="+login)
	}
	if !options.Standalone {
		return slices.Concat(java, []string{"org.apache.kafka.connect.cli.ConnectDistributed", config}), nil
	}
	argv := slices.Concat(java, []string{"org.apache.kafka.connect.cli.ConnectStandalone", config})
	for _, file := range options.Files {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		argv = append(argv, path)
	}
	return argv, nil
}

func (w *Worker) await(ctx context.Context) error {
	return w.current().await(ctx, func(ctx context.Context) error {
		return w.cluster.rest.serving(ctx, w.URL, len(w.cluster.options.Files))
	})
}
