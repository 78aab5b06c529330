package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const (
	workerCount = 3
	binaryName  = "terraform-provider-kafka-connect"
	ownPackage  = "./cmd/bench"
)

// contender is a provider binary, alone in its folder.
type contender struct{ name, dir string }

// bench is the cluster and the programs that all scenarios share.
type bench struct {
	options
	cli *tfcli.CLI
	env *testcluster.Environment
	// Set-up goes to the leader, and whatever is timed to a follower.
	leader, follower worker

	ours, noop, peakRSS contender
	// rivals are the no-op and, if there is one, the peer.
	rivals []contender
	// rivalRollouts are measured once, for all the rollout scenarios.
	rivalRollouts []rolloutTimes
	names         int
}

func (b *bench) open(ctx context.Context) (err error) {
	if b.cli, err = tfcli.Find(); err != nil {
		return err
	}
	if b.peer != "" {
		if b.peer, err = filepath.Abs(b.peer); err != nil {
			return err
		}
		if _, err := exec.LookPath(b.peer); err != nil {
			return fmt.Errorf("the peer: %w", err)
		}
	}
	progress("starting Kafka and %d workers", workerCount)
	if b.env, err = testcluster.Open(ctx); err != nil {
		return err
	}
	if err := b.growCluster(ctx); err != nil {
		return err
	}
	progress("building the providers")
	if err := b.buildContenders(ctx); err != nil {
		return err
	}
	return os.WriteFile(b.emptyFile(), nil, 0o600)
}

func (b *bench) close() error {
	if b.env == nil {
		return nil
	}
	return b.env.Close()
}

func (b *bench) growCluster(ctx context.Context) error {
	cluster := b.env.Connect
	for range workerCount - 1 {
		if _, err := cluster.AddWorker(ctx, testcluster.WorkerOptions{}); err != nil {
			return err
		}
	}
	leader, err := cluster.Leader(ctx)
	if err != nil {
		return err
	}
	follower, err := cluster.Follower(ctx)
	if err != nil {
		return err
	}
	b.leader, b.follower = worker(leader.URL), worker(follower.URL)
	return nil
}

func (b *bench) buildContenders(ctx context.Context) error {
	named := func(name string) contender { return contender{name, filepath.Join(b.env.Dir, "bin", name)} }
	b.ours, b.noop, b.peakRSS = named("ours"), named("no-op"), named("peakrss")
	for c, source := range map[contender]string{b.ours: ".", b.noop: ownPackage + "/noop", b.peakRSS: ownPackage + "/peakrss"} {
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", c.binary(), source).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", source, err, output)
		}
	}
	b.rivals = []contender{b.noop}
	if b.peer == "" {
		return nil
	}
	peer := named("peer")
	b.rivals = append(b.rivals, peer)
	if err := os.Mkdir(peer.dir, 0o750); err != nil {
		return err
	}
	return os.Symlink(b.peer, peer.binary())
}

func (c contender) binary() string { return filepath.Join(c.dir, binaryName) }

func (b *bench) cliName() string {
	if b.cli.OpenTofu {
		return "OpenTofu " + b.cli.Version.String()
	}
	return "Terraform " + b.cli.Version.String()
}

func (b *bench) scaled(size int) int { return max(1, int(float64(size)*b.scale)) }

// newName is never reused, because statuses and offsets outlive a connector.
func (b *bench) newName() string {
	b.names++
	return fmt.Sprintf("bench%d", b.names)
}

func (b *bench) emptyFile() string { return filepath.Join(b.env.Dir, "empty.txt") }

// config is that of a file source with nothing to read. The peer needs the name inside.
func (b *bench) config(name, topic string) map[string]string {
	return map[string]string{
		"name":            name,
		"connector.class": "org.apache.kafka.connect.file.FileStreamSourceConnector",
		"tasks.max":       "1",
		"file":            b.emptyFile(),
		"topic":           topic,
	}
}
