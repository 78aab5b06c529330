package testcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// launchContainers starts the repository's docker-compose.yml as a project of
// its own, so that test packages can run side by side.
func (e *Environment) launchContainers(ctx context.Context) error {
	if exec.CommandContext(ctx, "docker", "compose", "version").Run() != nil {
		return fmt.Errorf("the Compose plugin of Docker is %w", ErrNotInstalled)
	}
	if exec.CommandContext(ctx, "docker", "info").Run() != nil {
		return errors.New("the Docker engine does not answer; `docker info` says why")
	}
	file, err := findComposeFile()
	if err != nil {
		return err
	}
	ports, err := freePorts(ctx, 2)
	if err != nil {
		return err
	}
	brokerPort, connectPort := ports[0], ports[1]
	project := filepath.Base(e.root)
	compose := func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "docker", append([]string{"compose", "--file", file, "--project-name", project}, args...)...)
		cmd.Env = append(os.Environ(),
			fmt.Sprintf("BROKER_PORT=%d", brokerPort),
			fmt.Sprintf("CONNECT_PORT=%d", connectPort),
			fmt.Sprintf("SHARED_OWNER=%d:%d", os.Getuid(), os.Getgid()),
			"SHARED_DIR="+e.Dir)
		return cmd
	}

	down := compose(context.WithoutCancel(ctx), "down", "--volumes", "--rmi", "local", "--timeout", "0")
	guard, err := startGuard(`"$@"`, down.Args...)
	if err != nil {
		return err
	}
	e.onClose(func() error {
		defer guard.dismiss()
		return run(down)
	})
	if err := run(compose(ctx, "up", "--detach", "--build")); err != nil {
		return err
	}

	url, rest := "http://"+address(connectPort), newRESTClient(Options{})
	if err := poll(ctx, func(ctx context.Context) error { return rest.serving(ctx, url, 0) }); err != nil {
		logs, _ := compose(ctx, "logs", "--tail", "20").CombinedOutput()
		return fmt.Errorf("waiting for the Connect container: %w\n%s", err, logs)
	}
	e.Broker = &Broker{Addr: address(brokerPort)}
	return e.attach(ctx, url)
}

// findComposeFile looks upwards, because tests run in their package's folder.
func findComposeFile() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if file := filepath.Join(dir, "docker-compose.yml"); exists(file) && exists(filepath.Join(dir, "go.mod")) {
			return file, nil
		}
	}
	return "", errors.New("the docker launcher must run inside the repository: no docker-compose.yml found")
}
