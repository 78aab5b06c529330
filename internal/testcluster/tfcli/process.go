package tfcli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Result is the outcome of a command.
type Result struct {
	// ExitCode is -1 if a signal killed the command.
	ExitCode int
	// Output is standard output and standard error together.
	Output   string
	Stdout   string
	Duration time.Duration
}

// Process is a running command.
type Process struct {
	cmd    *exec.Cmd
	output sharedBuffer
	exited chan struct{}
	result Result
}

func start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	var stdout strings.Builder
	cmd.Stdout, cmd.Stderr = io.MultiWriter(&stdout, &p.output), &p.output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that Kill reaches the providers
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", cmd.Path, err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // The exit code says the same.
		p.result = Result{
			ExitCode: cmd.ProcessState.ExitCode(),
			Output:   p.Output(),
			Stdout:   stdout.String(),
			Duration: time.Since(began),
		}
	}()
	return p, nil
}

// Interrupt acts as Ctrl-C.
func (p *Process) Interrupt() error { return p.cmd.Process.Signal(os.Interrupt) }

// Kill ends the command and its providers as a crash of their machine would.
func (p *Process) Kill() error { return syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }

// Output returns what the command has printed so far.
func (p *Process) Output() string { return p.output.String() }

// AwaitOutput waits until the command has printed text, or has ended.
func (p *Process) AwaitOutput(text string) {
	for !strings.Contains(p.Output(), text) {
		select {
		case <-p.exited:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// Wait waits for the command to end.
func (p *Process) Wait() Result {
	<-p.exited
	return p.result
}

// sharedBuffer can be read while two streams write to it.
type sharedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *sharedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
