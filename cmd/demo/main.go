// Command demo applies examples/demo to a fresh cluster and shows the result.
// Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const (
	example = "examples/demo/main.tf"
	orders  = `{"order":1,"item":"coffee"}
{"order":2,"item":"tea"}
{"order":3,"item":"cocoa"}
`
	lateOrder = `{"order":4,"item":"juice"}` + "\n"
)

var began = time.Now()

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
	step("Done")
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if os.Getenv("KAFKA_CONNECT_TEST_URL") != "" {
		return errors.New("the demo starts its own cluster; unset KAFKA_CONNECT_TEST_URL")
	}
	cli, err := tfcli.Find()
	if err != nil {
		return err
	}

	step("Starting Kafka and Kafka Connect")
	env, err := testcluster.Open(ctx)
	if err != nil {
		return err
	}
	defer func() {
		step("Stopping the cluster")
		err = errors.Join(err, env.Close())
	}()
	fmt.Printf("Kafka Connect %s is at %s\n", env.Connect.Version(), env.Connect.URL())

	step("Building the provider")
	workspace, err := prepare(ctx, cli, env)
	if err != nil {
		return err
	}
	return show(ctx, workspace, env.Dir)
}

// prepare installs the provider from a local mirror, as a user would;
// dev_overrides would put a warning on every command.
func prepare(ctx context.Context, cli *tfcli.CLI, env *testcluster.Environment) (*tfcli.Workspace, error) {
	mirror := filepath.Join(env.Dir, "mirror")
	if output, err := exec.CommandContext(ctx, "make", "install", "PLUGIN_DIR="+mirror).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the provider: %w\n%s", err, output)
	}
	config, err := os.ReadFile(example)
	if err != nil {
		return nil, err
	}
	workspace, err := cli.NewWorkspace(filepath.Join(env.Dir, "demo"), nil)
	if err != nil {
		return nil, err
	}
	workspace.Env = []string{"TF_VAR_url=" + env.Connect.URL(), "TF_VAR_dir=" + env.Dir}
	if err := workspace.Write("main.tf", string(config)); err != nil {
		return nil, err
	}
	_, err = terraform(ctx, workspace, "init", "-plugin-dir="+mirror)
	return workspace, err
}

func show(ctx context.Context, workspace *tfcli.Workspace, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, "orders.txt"), []byte(orders), 0o600); err != nil {
		return err
	}
	step("Applying " + example)
	output, err := terraform(ctx, workspace, "apply", "-auto-approve")
	if err != nil {
		return err
	}
	fmt.Println(output)

	step("Reading the records that went from orders.txt through Kafka to delivered.txt")
	delivered, err := awaitOrders(ctx, filepath.Join(dir, "delivered.txt"), orders)
	if err != nil {
		return err
	}
	fmt.Print(delivered)
	if err := showRollback(ctx, workspace, dir); err != nil {
		return err
	}

	step("Planning the good config again, which must change nothing")
	if output, err = terraform(ctx, workspace, "plan", "-detailed-exitcode"); err != nil {
		return err
	}
	fmt.Println(output)

	step("Destroying the connectors")
	if output, err = terraform(ctx, workspace, "destroy", "-auto-approve"); err != nil {
		return err
	}
	fmt.Println(output[strings.LastIndex(output, "\n")+1:])
	return nil
}

func showRollback(ctx context.Context, workspace *tfcli.Workspace, dir string) error {
	step("Applying a bad update: the sink gets a file that it cannot open")
	result, err := workspace.Run(ctx, "apply", "-auto-approve", "-var=destination=no/such/folder.txt")
	if err != nil {
		return err
	}
	const failure = "Error: Update was rolled back"
	_, explanation, found := strings.Cut(result.Output, failure)
	if !found {
		return fmt.Errorf("the bad update was not rolled back:\n%s", result.Output)
	}
	fmt.Println(failure + strings.TrimRight(explanation, "\n"))

	step("Adding an order, which the old config delivers")
	if err := os.WriteFile(filepath.Join(dir, "orders.txt"), []byte(orders+lateOrder), 0o600); err != nil {
		return err
	}
	delivered, err := awaitOrders(ctx, filepath.Join(dir, "delivered.txt"), orders+lateOrder)
	fmt.Print(delivered)
	return err
}

func terraform(ctx context.Context, workspace *tfcli.Workspace, args ...string) (string, error) {
	result, err := workspace.Run(ctx, args...)
	if err != nil {
		return "", err
	}
	if result.ExitCode != 0 {
		return "", fmt.Errorf("%s exited with code %d:\n%s", args[0], result.ExitCode, result.Output)
	}
	return strings.TrimSpace(result.Output), nil
}

func awaitOrders(ctx context.Context, path, want string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		content, _ := os.ReadFile(path) // The sink may not have created it yet.
		if string(content) == want {
			return string(content), nil
		}
		select {
		case <-ctx.Done():
			return "", fmt.Errorf("waiting for the records, with %q delivered: %w", content, ctx.Err())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func step(title string) {
	fmt.Printf("\n==> [%2.0fs] %s\n", time.Since(began).Seconds(), title)
}
