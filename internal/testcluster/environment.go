// Package testcluster starts real Kafka and Kafka Connect for tests, the demo
// and benchmarks. Whatever it starts ends with the calling process, however
// that ends. It runs on Linux and macOS.
//
// Environment variables choose what [Open] does:
//
//	KAFKA_CONNECT_TEST_URL       use this Connect cluster and start nothing
//	KAFKA_CONNECT_TEST_BROKER    that cluster's broker, as host:port (optional)
//	KAFKA_CONNECT_TEST_LAUNCHER  jvm or docker; jvm if Java and Maven are installed
//	KAFKA_CONNECT_TEST_VERSION   the Kafka version of the workers
package testcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// DefaultVersion is the Kafka version of the broker, and of workers unless
// another is asked for. It is the newest whose bundled plugins can all be downloaded.
const DefaultVersion = "4.3.1"

// ErrCannotLaunch means that the environment cannot start or control processes.
var ErrCannotLaunch = errors.New("only the jvm launcher can start and control workers and brokers")

// Environment is a broker and the Connect clusters that use it.
type Environment struct {
	// Connect is the cluster that tests share.
	Connect *Cluster
	// Broker is nil if its address is unknown.
	Broker *Broker
	// Dir is a scratch folder that workers see under the same path. It is
	// empty on a user's cluster.
	Dir string

	options Options // of Connect
	version string
	root    string // holds Dir and the files of every process

	mu       sync.Mutex
	cleanups []func() error
}

// Open starts a broker and a one-worker Connect cluster, or attaches to the
// cluster that the user names. ctx bounds only the start.
func Open(ctx context.Context) (*Environment, error) { return OpenWith(ctx, Options{}) }

// OpenWith is Open with options for the cluster, which only the jvm launcher heeds.
func OpenWith(ctx context.Context, options Options) (*Environment, error) {
	env := &Environment{options: options, version: cmp.Or(os.Getenv("KAFKA_CONNECT_TEST_VERSION"), DefaultVersion)}
	if err := env.open(ctx); err != nil {
		return nil, errors.Join(err, env.Close())
	}
	return env, nil
}

// CanLaunch reports whether further clusters and workers can be started.
func (e *Environment) CanLaunch() bool {
	return e.Broker != nil && e.Broker.process != nil
}

// Close ends everything that the environment started and removes its files.
func (e *Environment) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	var errs []error
	for _, cleanup := range slices.Backward(e.cleanups) {
		errs = append(errs, cleanup())
	}
	e.cleanups = nil
	return errors.Join(errs...)
}

func (e *Environment) onClose(cleanup func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cleanups = append(e.cleanups, cleanup)
}

func (e *Environment) open(ctx context.Context) error {
	if url := os.Getenv("KAFKA_CONNECT_TEST_URL"); url != "" {
		if addr := os.Getenv("KAFKA_CONNECT_TEST_BROKER"); addr != "" {
			e.Broker = &Broker{Addr: addr}
		}
		return e.attach(ctx, url)
	}

	launch, err := e.launcher()
	if err != nil {
		return err
	}
	root, err := newTempDir()
	if err != nil {
		return err
	}
	e.onClose(root.remove)
	e.root, e.Dir = root.path, filepath.Join(root.path, "shared")
	if err := os.Mkdir(e.Dir, 0o750); err != nil {
		return err
	}
	return launch(ctx)
}

func (e *Environment) launcher() (func(context.Context) error, error) {
	noJVM := requireTools("java", "javac", "mvn")
	switch name := os.Getenv("KAFKA_CONNECT_TEST_LAUNCHER"); name {
	case "jvm":
		return e.launchJVMs, noJVM
	case "docker":
		return e.launchContainers, requireTools("docker")
	case "":
		if noJVM == nil {
			return e.launchJVMs, nil
		}
		if noDocker := requireTools("docker"); noDocker != nil {
			return nil, fmt.Errorf("a test cluster needs Docker, or JDK 25 with Maven 3.10: %w, and %w", noDocker, noJVM)
		}
		return e.launchContainers, nil
	default:
		return nil, fmt.Errorf("KAFKA_CONNECT_TEST_LAUNCHER is %q; want jvm or docker", name)
	}
}

func (e *Environment) launchJVMs(ctx context.Context) error {
	broker, err := launchBroker(ctx, filepath.Join(e.root, "broker"), brokerOptions{})
	if err != nil {
		return err
	}
	e.Broker = broker
	e.onClose(broker.process.kill)

	// A worker waits for its broker, so the two can start side by side.
	ctx, cancel := broker.process.whileRunning(ctx)
	defer cancel()
	e.Connect, err = e.StartCluster(ctx, e.options)
	return err
}

// attach adopts a cluster whose workers are not processes of ours.
func (e *Environment) attach(ctx context.Context, url string) error {
	e.Connect = &Cluster{env: e, url: url, rest: newRESTClient(Options{})}
	version, err := e.Connect.rest.version(ctx, url)
	if err != nil {
		return fmt.Errorf("the Connect cluster to test does not answer: %w", err)
	}
	e.Connect.options.Version = version
	var keys []any
	if err := e.Connect.rest.getJSON(ctx, strings.TrimSuffix(url, "/")+"/connector-plugins/"+FixtureSource+"/config", &keys); err != nil {
		return fmt.Errorf("the cluster lacks the test connectors, which docs/guides/testing.md says how to install: %w", err)
	}
	return nil
}
