package testcluster

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Broker is a single Kafka broker.
type Broker struct {
	// Addr is its host:port.
	Addr string

	process *process // nil unless the jvm launcher started it
}

// brokerOptions adds to a plain broker.
type brokerOptions struct {
	// listeners are further ones, as NAME://host:port.
	listeners  []string
	properties map[string]string
	// formatArgs go to the tool that formats the broker's storage.
	formatArgs []string
}

// launchBroker starts a KRaft broker in dir and does not wait for it.
func launchBroker(ctx context.Context, dir string, options brokerOptions) (*Broker, error) {
	jars, err := brokerJars().fetch(ctx)
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(ctx, 2)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	addr, controller := address(ports[0]), address(ports[1])
	config := filepath.Join(dir, "broker.properties")
	listeners := strings.Join(append([]string{"PLAINTEXT://" + addr}, options.listeners...), ",")
	properties := map[string]string{
		"listeners":                listeners + ",CONTROLLER://" + controller,
		"advertised.listeners":     listeners,
		"controller.quorum.voters": "1@" + controller,
		"log.dirs":                 filepath.Join(dir, "data"),
	}
	maps.Copy(properties, options.properties)
	if err := writeProperties(config, properties); err != nil {
		return nil, err
	}
	java, err := javaCommand(dir, jars)
	if err != nil {
		return nil, err
	}

	// A cluster ID is 16 bytes in base64.
	clusterID := rand.Text()[:21] + "A"
	format := slices.Concat(java, []string{"kafka.tools.StorageTool", "format", "--cluster-id", clusterID, "--config", config}, options.formatArgs)
	if err := run(exec.CommandContext(ctx, format[0], format[1:]...)); err != nil {
		return nil, err
	}
	process, err := server{
		name:    "the broker",
		argv:    slices.Concat(java, []string{"kafka.Kafka", config}),
		dir:     dir,
		logFile: filepath.Join(dir, "log"),
	}.start()
	if err != nil {
		return nil, err
	}
	return &Broker{Addr: addr, process: process}, nil
}

// Suspend freezes the broker: its connections stay open and nothing answers.
func (b *Broker) Suspend() error { return b.signal(syscall.SIGSTOP) }

// Resume undoes Suspend.
func (b *Broker) Resume() error { return b.signal(syscall.SIGCONT) }

func (b *Broker) signal(signal syscall.Signal) error {
	if b.process == nil {
		return ErrCannotLaunch
	}
	return b.process.handle.Signal(signal)
}

// ConsumerGroupsTool returns a function that runs kafka-consumer-groups.sh on the broker, with its files in dir.
func (b *Broker) ConsumerGroupsTool(ctx context.Context, dir string) (func(args ...string) error, error) {
	tools := bundle{name: "kafka-tools-" + DefaultVersion, artifacts: []string{logBackend, "org.apache.kafka:kafka-tools:" + DefaultVersion}}
	jars, err := tools.fetch(ctx)
	if err != nil {
		return nil, err
	}
	java, err := javaCommand(dir, jars)
	return func(args ...string) error {
		argv := slices.Concat(java, []string{"org.apache.kafka.tools.consumer.group.ConsumerGroupCommand", "--bootstrap-server", b.Addr}, args)
		return run(exec.CommandContext(ctx, argv[0], argv[1:]...))
	}, err
}
