package testcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// startTimeout allows for many JVMs starting at once on two cores.
	startTimeout = 4 * time.Minute
	stopTimeout  = time.Minute
	pollInterval = 100 * time.Millisecond
)

// ErrNotInstalled means that a program needed for the job is missing.
var ErrNotInstalled = errors.New("not installed")

// server describes a long-running program.
type server struct {
	name    string
	argv    []string
	dir     string
	logFile string
	user    *syscall.Credential // nil for the current user
	// abort ends the program at once. The default is SIGKILL.
	abort syscall.Signal
}

// process is one run of a server.
type process struct {
	server
	handle *os.Process
	exited chan struct{}
}

func (s server) start() (*process, error) {
	if s.abort == 0 {
		s.abort = syscall.SIGKILL
	}
	log, err := os.OpenFile(s.logFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command(s.argv[0], s.argv[1:]...) //nolint:noctx // It outlives the call that starts it.
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	cmd.Env = append(os.Environ(), "TMPDIR="+s.dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: s.user}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", s.name, err)
	}
	guard, err := startGuard(`kill -"$1" "$2"`, strconv.Itoa(int(s.abort)), strconv.Itoa(cmd.Process.Pid))
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}

	p := &process{server: s, handle: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The log explains an exit better than its status.
		guard.dismiss()
		close(p.exited)
	}()
	return p, nil
}

// running is false for a nil process, which stands for one never started.
func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) kill() error {
	if !p.running() {
		return nil
	}
	return p.stop(p.abort)
}

// stop sends a signal and waits for the process to end.
func (p *process) stop(signal syscall.Signal) error {
	if !p.running() {
		return nil
	}
	if err := p.handle.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("stopping %s: %w", p.name, err)
	}
	select {
	case <-p.exited:
		return nil
	case <-time.After(stopTimeout):
		return errors.Join(fmt.Errorf("%s did not stop within %s", p.name, stopTimeout), p.handle.Kill())
	}
}

// whileRunning returns a context that ends, with the log as its cause, when
// the process does.
func (p *process) whileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-p.exited:
			cancel(fmt.Errorf("%s exited; its log ends:\n%s", p.name, tail(readLog(p.logFile))))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// await waits until ready succeeds, and fails early if the process ends.
func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := p.whileRunning(ctx)
	defer cancel()
	err := poll(ctx, ready)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("waiting for %s: %w; its log ends:\n%s", p.name, err, tail(readLog(p.logFile)))
	default:
		return fmt.Errorf("waiting for %s: %w", p.name, err)
	}
}

// poll repeats try until it succeeds, for at most startTimeout.
func poll(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("%w (last attempt: %w)", ctx.Err(), err)
			}
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}

// run runs a short command and puts its output in the error.
func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd.Args[0], err, tail(string(output)))
	}
	return nil
}

func requireTools(names ...string) error {
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("%s is %w", name, ErrNotInstalled)
		}
	}
	return nil
}

func readLog(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(content)
}

func tail(text string) string {
	const keep = 40
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-keep):], "\n")
}
