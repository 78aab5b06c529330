package testcluster

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// guard is a shell that runs a cleanup script if this process ends first.
// Deferred calls and signal handlers miss a panic on another goroutine, a test
// timeout and SIGKILL; a pipe closes on all of them, on every Unix.
type guard struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

func startGuard(script string, args ...string) (*guard, error) {
	argv := append([]string{"-c", "read -r _ || { " + script + "; }", "guard"}, args...)
	shell := exec.Command("sh", argv...) //nolint:noctx // It must outlive every context.
	// Its own process group keeps the terminal's Ctrl-C away from it.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, fmt.Errorf("starting a cleanup guard: %w", err)
	}
	return &guard{shell: shell, pipe: pipe}, nil
}

// dismiss ends the guard without running its script.
func (g *guard) dismiss() {
	// Either fails only if the guard is gone already.
	_, _ = io.WriteString(g.pipe, "\n")
	_ = g.shell.Wait()
}

// tempDir is a folder that does not outlive this process.
type tempDir struct {
	path  string
	guard *guard
}

func newTempDir() (*tempDir, error) {
	// On macOS the temporary folder is behind a link, which Docker cannot mount.
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(parent, "testcluster-")
	if err != nil {
		return nil, err
	}
	// The pause lets other guards end the processes that write here.
	guard, err := startGuard(`sleep 2; rm -rf "$1"`, path)
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return &tempDir{path: path, guard: guard}, nil
}

func (d *tempDir) remove() error {
	defer d.guard.dismiss()
	return os.RemoveAll(d.path)
}
