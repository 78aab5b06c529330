// Command cluster keeps a test cluster up until Ctrl-C.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func main() {
	plugins := flag.String("plugins", "", "a folder with a jar, or a folder of jars, for each plugin")
	cdc := flag.Bool("cdc", false, "add Debezium, and a PostgreSQL server prepared for "+cdcExample)
	flag.Parse()
	if err := run(*plugins, *cdc); err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

func run(plugins string, cdc bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	options := testcluster.Options{AdjustableLoggers: true}
	if plugins != "" {
		if options.PluginDir, err = pluginDir(plugins); err != nil {
			return err
		}
	}
	var shop *testcluster.Postgres
	if cdc {
		fmt.Println("Starting PostgreSQL")
		if shop, err = startShop(ctx); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, shop.Close()) }()
		options.Plugins = []testcluster.Plugin{testcluster.Debezium}
	}

	fmt.Println("Starting Kafka and Kafka Connect")
	env, err := testcluster.OpenWith(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	if (cdc || plugins != "") && !env.CanLaunch() {
		return errors.New("PLUGINS and CDC need JDK 25 and Maven 3.10, with KAFKA_CONNECT_TEST_URL unset and KAFKA_CONNECT_TEST_LAUNCHER not docker")
	}
	describe(env)
	if cdc {
		describeShop(shop)
	}
	fmt.Println("\nPress Ctrl-C to stop the cluster and delete its data.")
	<-ctx.Done()
	return nil
}

// pluginDir checks what a worker would pass over in silence, and returns the folder's absolute path.
func pluginDir(dir string) (string, error) {
	if rest, ok := strings.CutPrefix(dir, "~/"); ok { // not every shell expands PLUGINS=~/x
		dir = filepath.Join(os.Getenv("HOME"), rest)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil:
		return "", fmt.Errorf("PLUGINS must be a folder of plugins: %w", err)
	case strings.Contains(dir, ","):
		return "", fmt.Errorf("a worker would split %s at the comma: rename the folder", dir)
	case !slices.ContainsFunc(entries, isPlugin):
		return "", fmt.Errorf("%s holds no plugin: put a jar, or a folder of jars, there for each, and unpack any archive", dir)
	}
	return dir, nil
}

func isPlugin(entry os.DirEntry) bool {
	return !entry.Type().IsRegular() || filepath.Ext(entry.Name()) == ".jar"
}

func describe(env *testcluster.Environment) {
	fmt.Printf("\nKafka Connect %s is up. In another shell:\n\n", env.Connect.Version())
	fmt.Printf("  export KAFKA_CONNECT_URL=%s       # for the provider\n", env.Connect.URL())
	fmt.Printf("  export KAFKA_CONNECT_TEST_URL=%s  # for the tests\n", env.Connect.URL())
	if env.Broker != nil {
		fmt.Printf("  export KAFKA_CONNECT_TEST_BROKER=%s\n", env.Broker.Addr)
	}
	if env.Dir != "" {
		fmt.Printf("\nConnectors can read and write files in %s.\n", env.Dir)
	}
	for _, worker := range env.Connect.Workers() {
		fmt.Printf("The worker's log is %s.\n", worker.LogFile())
	}
}
