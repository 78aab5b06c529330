// Package release_test installs the provider as a user would, and uses it from
// a folder outside the checkout. It runs only with KAFKA_CONNECT_TEST_FULL=1.
package release_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/testcluster"
	"terraform-provider-kafka-connect/internal/testcluster/faultproxy"
	"terraform-provider-kafka-connect/internal/testcluster/tfcli"
)

const (
	checkout = "../.."
	// version is no default of any build, so it can only have come through the linker.
	version = "7.8.9"
)

// An installer puts the provider into a plugin folder and returns its source address.
type installer func(t *testing.T, pluginDir string) string

func TestInstall(t *testing.T) {
	if os.Getenv("KAFKA_CONNECT_TEST_FULL") == "" {
		t.Skip("needs KAFKA_CONNECT_TEST_FULL=1; run make test-release")
	}
	if os.Getenv("KAFKA_CONNECT_TEST_URL") != "" {
		t.Skip("needs a cluster of its own")
	}
	cli, err := tfcli.Find()
	must(t, err)
	env, err := testcluster.Open(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, env.Close()) })

	for name, install := range map[string]installer{"archive": installArchive, "clone": installClone} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			address := install(t, filepath.Join(home, ".terraform.d", "plugins"))
			workspace, err := cli.NewWorkspace(t.TempDir(), nil)
			must(t, err)
			workspace.Env = []string{"HOME=" + home}
			deploy(t, env, workspace, address)
		})
	}
}

// installClone builds what is committed, not the working tree.
func installClone(t *testing.T, pluginDir string) string {
	origin, err := filepath.Abs(checkout)
	must(t, err)
	clone := t.TempDir()
	command(t, clone, "git", "clone", "--quiet", "--depth=1", "file://"+origin, ".")
	command(t, clone, "make", "install", "PLUGIN_DIR="+pluginDir, "VERSION="+version)
	return sourceAddress(t, clone)
}

// deploy takes a connector through its life, and checks who the provider says it is.
func deploy(t *testing.T, env *testcluster.Environment, workspace *tfcli.Workspace, address string) {
	proxy := faultproxy.New(env.Connect.URL())
	defer proxy.Close()
	name := "release-" + strings.ToLower(rand.Text())
	must(t, workspace.Write("main.tf", fmt.Sprintf(`
		terraform {
			required_providers {
				kafka-connect = { source = %q, version = %q }
			}
		}
		provider "kafka-connect" {
			url         = %q
			settle_time = "1s"
		}
		resource "kafka-connect_connector" "source" {
			name   = %[4]q
			config = { "connector.class" = %[5]q, topic = %[4]q, records = 3 }
		}`, address, version, proxy.URL, name, testcluster.FixtureSource)))
	run := func(args ...string) {
		t.Helper()
		result, err := workspace.Run(t.Context(), args...)
		must(t, err)
		if result.ExitCode != 0 {
			t.Fatalf("%s exited with code %d:\n%s", args[0], result.ExitCode, result.Output)
		}
	}

	run("init")
	run("apply", "-auto-approve")
	awaitRecords(t, env.Broker, name, []string{"0", "1", "2"})
	run("plan", "-detailed-exitcode")
	run("destroy", "-auto-approve")

	for _, request := range proxy.Requests() {
		if agent := request.Header.Get("User-Agent"); !strings.HasPrefix(agent, project+"/"+version+" ") {
			t.Fatalf("%s %s has the User-Agent %q, want version %s", request.Method, request.Path, agent, version)
		}
	}
}

func awaitRecords(t *testing.T, broker *testcluster.Broker, topic string, want []string) {
	t.Helper()
	for start := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		got, err := broker.Records(t.Context(), topic)
		must(t, err)
		if slices.Equal(got, want) {
			return
		}
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("the topic holds %q, want %q", got, want)
		}
	}
}

func sourceAddress(t *testing.T, root string) string {
	t.Helper()
	match := regexp.MustCompile(`const address = "(.+)"`).FindSubmatch(read(t, filepath.Join(root, "main.go")))
	if match == nil {
		t.Fatal("main.go has no constant named address")
	}
	return string(match[1])
}

func command(t *testing.T, dir, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
