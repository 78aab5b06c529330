// Package tfcli drives the real Terraform or OpenTofu command line, for tests
// that judge what a user sees: output, exit codes and Ctrl-C.
package tfcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
)

// CLI is an installed Terraform or OpenTofu.
type CLI struct {
	Path     string
	Version  *version.Version
	OpenTofu bool
}

// Find returns the program that TF_ACC_TERRAFORM_PATH names, else terraform or
// tofu from the PATH.
func Find() (*CLI, error) {
	path, err := locate()
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.Background(), path, "version")
	cmd.Env = cleanEnviron()
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("running %s version: %w", path, err)
	}
	var product, number string
	if _, err := fmt.Sscan(string(output), &product, &number); err != nil {
		return nil, fmt.Errorf("reading the version of %s: %w", path, err)
	}
	parsed, err := version.NewVersion(number)
	if err != nil {
		return nil, fmt.Errorf("reading the version of %s: %w", path, err)
	}
	return &CLI{Path: path, Version: parsed, OpenTofu: product == "OpenTofu"}, nil
}

func locate() (string, error) {
	if path := os.Getenv("TF_ACC_TERRAFORM_PATH"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is installed")
}

// cleanEnviron is this process's environment without the variables that would
// change how the CLI or the provider behaves.
func cleanEnviron() []string {
	var env []string
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "TF_") && !strings.HasPrefix(entry, "KAFKA_CONNECT_") {
			env = append(env, entry)
		}
	}
	return append(env, "CHECKPOINT_DISABLE=1")
}
