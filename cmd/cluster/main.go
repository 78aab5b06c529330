// Command cluster keeps a test cluster up until Ctrl-C.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"terraform-provider-kafka-connect/internal/testcluster"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Println("Starting Kafka and Kafka Connect")
	env, err := testcluster.Open(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("\nKafka Connect %s is up. In another shell:\n\n", env.Connect.Version())
	fmt.Printf("  export KAFKA_CONNECT_URL=%s       # for the provider\n", env.Connect.URL())
	fmt.Printf("  export KAFKA_CONNECT_TEST_URL=%s  # for the tests\n", env.Connect.URL())
	if env.Broker != nil {
		fmt.Printf("  export KAFKA_CONNECT_TEST_BROKER=%s\n", env.Broker.Addr)
	}
	if env.Dir != "" {
		fmt.Printf("\nConnectors can read and write files in %s.\n", env.Dir)
	}
	fmt.Println("Press Ctrl-C to stop the cluster and delete its data.")
	<-ctx.Done()
	return env.Close()
}
