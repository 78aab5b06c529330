package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const configFile = ".terraformrc"

// Workspace is a root module with a CLI configuration of its own.
type Workspace struct {
	Dir string
	// Env holds KEY=value entries that are added to every command's environment.
	Env []string

	cli *CLI
}

// NewWorkspace prepares dir. providers maps source addresses to the folders
// that hold their binaries; those providers need no init.
func (c *CLI) NewWorkspace(dir string, providers map[string]string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var config string
	if len(providers) > 0 {
		var overrides []byte
		for address, folder := range providers {
			overrides = fmt.Appendf(overrides, "    %q = %q\n", address, folder)
		}
		config = fmt.Sprintf("provider_installation {\n  dev_overrides {\n%s  }\n}\n", overrides)
	}
	workspace := &Workspace{Dir: dir, cli: c}
	if err := workspace.Write(configFile, config); err != nil {
		return nil, err
	}
	return workspace, nil
}

// Write creates or replaces a file, given its path relative to Dir.
func (w *Workspace) Write(name, content string) error {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Run runs a command to its end. A non-zero exit code is not an error.
func (w *Workspace) Run(ctx context.Context, args ...string) (Result, error) {
	process, err := w.Start(ctx, args...)
	if err != nil {
		return Result{}, err
	}
	return process.Wait(), nil
}

// Start starts a command. If ctx ends first, the command is interrupted and
// soon after killed.
func (w *Workspace) Start(ctx context.Context, args ...string) (*Process, error) {
	cmd := exec.CommandContext(ctx, w.cli.Path, args...)
	cmd.Dir = w.Dir
	cmd.Env = slices.Concat(cleanEnviron(), []string{
		"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, configFile),
		"TF_CLI_ARGS=-no-color",
		"TF_INPUT=0",
		"TF_IN_AUTOMATION=1",
	}, w.Env)
	// Killing the CLI at once would orphan its providers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return start(cmd)
}
