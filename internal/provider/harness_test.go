package provider_test

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"golang.org/x/sync/semaphore"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const providerAddress = "terraform.local/local/kafka-connect"

// What all acceptance tests share. TestMain sets it when TF_ACC is set.
var (
	env *testcluster.Environment
	cli *tfcli.CLI
	// binaryDir holds the provider, built from this checkout.
	binaryDir string
)

func TestMain(m *testing.M) {
	flag.Parse()
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (code int, err error) {
	if os.Getenv("TF_ACC") == "" {
		return m.Run(), nil
	}
	if cli, err = tfcli.Find(); err != nil {
		return 0, err
	}
	if binaryDir, err = os.MkdirTemp("", "kafka-connect-provider-"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(binaryDir)
	// terraform-plugin-testing would otherwise download a CLI of its own.
	if err := errors.Join(os.Setenv("TF_ACC_TERRAFORM_PATH", cli.Path), buildProvider()); err != nil {
		return 0, err
	}
	if env, err = testcluster.Open(context.Background()); err != nil {
		return 0, err
	}
	defer func() { err = env.Close() }()
	return m.Run(), nil
}

// buildProvider gives the provider the race detector if the tests have it.
func buildProvider() error {
	args := []string{"build", "-o", binaryDir}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.CommandContext(context.Background(), "go", append(args, "../..")...).CombinedOutput(); err != nil {
		return fmt.Errorf("building the provider: %w\n%s", err, output)
	}
	return nil
}

// acceptance starts an acceptance test.
func acceptance(t *testing.T) {
	t.Helper()
	acceptanceAlone(t)
	t.Parallel()
}

// acceptanceAlone starts one that no other test may slow down.
func acceptanceAlone(t *testing.T) {
	t.Helper()
	if env == nil {
		t.Skip("acceptance tests need TF_ACC=1; run make test")
	}
}

// uniqueID starts the names of a test's connectors and topics, so that it touches no others.
func uniqueID() string { return "tf" + strings.ToLower(rand.Text()[:8]) }

// inBothModes runs a test on the shared distributed cluster and on a standalone worker.
func inBothModes(t *testing.T, test func(*testing.T, *scenario)) {
	t.Helper()
	acceptance(t)
	t.Run("distributed", func(t *testing.T) { test(t, newScenario(t)) })
	t.Run("standalone", func(t *testing.T) {
		acceptance(t)
		if !fullSuite() && !testing.Short() { // the short runs are those on other versions of Kafka
			t.Skip("each starts a worker, so it needs KAFKA_CONNECT_TEST_FULL=1 or -short")
		}
		// Two clients at once can deadlock a standalone worker, so it is not shared.
		test(t, scenarioOn(t, ownCluster(t, testcluster.Options{Standalone: true})))
	})
}

// startingWorkers keeps JVMs that start together from starving the tests that are running.
var startingWorkers = semaphore.NewWeighted(int64(max(3, runtime.NumCPU())))

// ownCluster starts a cluster for a test that would disturb the shared one.
func ownCluster(t *testing.T, options testcluster.Options) *testcluster.Cluster {
	t.Helper()
	needLauncher(t)
	workers := int64(max(options.Workers, 1))
	must(t, startingWorkers.Acquire(t.Context(), workers))
	cluster, err := env.StartCluster(t.Context(), options)
	startingWorkers.Release(workers)
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Close()) })
	return cluster
}

// ownPostgres starts a server with an empty table orders, published as cdc.
func ownPostgres(t *testing.T) *testcluster.Postgres {
	t.Helper()
	needLauncher(t)
	postgres, err := testcluster.StartPostgres(t.Context())
	if errors.Is(err, testcluster.ErrNotInstalled) && !fullSuite() {
		t.Skip(err)
	}
	must(t, err)
	t.Cleanup(func() { must(t, postgres.Close()) })
	must(t, postgres.Exec(t.Context(), "CREATE TABLE orders (id int PRIMARY KEY); CREATE PUBLICATION cdc FOR TABLE orders"))
	return postgres
}

// fullSuite reports whether the slowest tests are wanted, and a missing server is a failure.
func fullSuite() bool { return os.Getenv("KAFKA_CONNECT_TEST_FULL") != "" }

// slowSuite leaves a test to the full suite.
func slowSuite(t *testing.T) {
	t.Helper()
	acceptance(t)
	if !fullSuite() {
		t.Skip("needs KAFKA_CONNECT_TEST_FULL=1")
	}
}

func needLauncher(t *testing.T) {
	t.Helper()
	if !env.CanLaunch() {
		t.Skip(testcluster.ErrCannotLaunch)
	}
}

// skipIfShort marks a slow test whose subject does not depend on the version of Kafka or of the CLI.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("left out by -short")
	}
}

func atLeast(have, want string) bool {
	return version.Must(version.NewVersion(have)).Core().GreaterThanOrEqual(version.Must(version.NewVersion(want)))
}

func needKafka(t *testing.T, minimum string) {
	t.Helper()
	if !atLeast(env.Connect.Version(), minimum) {
		t.Skipf("needs Kafka %s", minimum)
	}
}

// needCLI is for features that Terraform and OpenTofu both have from that version.
func needCLI(t *testing.T, minimum string) {
	t.Helper()
	if !atLeast(cli.Version.String(), minimum) {
		t.Skipf("needs Terraform or OpenTofu %s", minimum)
	}
}

func needTerraform(t *testing.T, minimum string) {
	t.Helper()
	if cli.OpenTofu || !atLeast(cli.Version.String(), minimum) {
		t.Skipf("needs Terraform %s", minimum)
	}
}
