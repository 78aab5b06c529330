package testcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// Postgres is a PostgreSQL server with logical replication on. User is a
// superuser.
type Postgres struct {
	Host                     string
	Port                     int
	User, Password, Database string

	bin     string
	dir     *tempDir
	owner   *syscall.Credential
	process *process
}

// StartPostgres starts an empty server, or returns ErrNotInstalled.
func StartPostgres(ctx context.Context) (*Postgres, error) {
	bin, err := findPostgres()
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(ctx, 1)
	if err != nil {
		return nil, err
	}
	dir, err := newTempDir()
	if err != nil {
		return nil, err
	}
	p := &Postgres{
		Host: loopback, Port: ports[0], User: "connect", Password: "pg-s3cret-value", Database: "postgres",
		bin: bin, dir: dir,
	}
	if err := p.initialize(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	if err := p.Start(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Start starts a stopped server on its old port and data.
func (p *Postgres) Start(ctx context.Context) error {
	if !p.process.running() {
		var err error
		p.process, err = server{
			name: "PostgreSQL",
			argv: []string{
				filepath.Join(p.bin, "postgres"), "-D", "data", "-h", p.Host, "-p", strconv.Itoa(p.Port),
				"-c", "wal_level=logical", "-c", "fsync=off", "-c", "unix_socket_directories=",
			},
			dir:     p.dir.path,
			logFile: filepath.Join(p.dir.path, "log"),
			user:    p.owner,
			abort:   syscall.SIGQUIT, // SIGKILL would leak its shared memory.
		}.start()
		if err != nil {
			return err
		}
	}
	return p.process.await(ctx, func(ctx context.Context) error { return p.Exec(ctx, "SELECT 1") })
}

// Exec runs SQL statements in one transaction.
func (p *Postgres) Exec(ctx context.Context, sql string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, "psql"), "--no-psqlrc", "--no-password",
		"--host", p.Host, "--port", strconv.Itoa(p.Port), "--username", p.User, "--dbname", p.Database, "--command", sql)
	cmd.Env = append(os.Environ(), "PGPASSWORD="+p.Password)
	return run(cmd)
}

// Stop ends the server as an outage would, and keeps its data. A clean
// shutdown would wait for replication clients.
func (p *Postgres) Stop() error { return p.process.kill() }

// Close ends the server and removes its data.
func (p *Postgres) Close() error { return errors.Join(p.Stop(), p.dir.remove()) }

func (p *Postgres) initialize(ctx context.Context) error {
	passwordFile := filepath.Join(p.dir.path, "password")
	if err := os.WriteFile(passwordFile, []byte(p.Password), 0o600); err != nil {
		return err
	}
	// PostgreSQL refuses to run as root.
	if os.Geteuid() == 0 {
		var err error
		if p.owner, err = giveToNobody(p.dir.path, passwordFile); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, filepath.Join(p.bin, "initdb"), "--pgdata", "data", "--no-sync",
		"--username", p.User, "--pwfile", passwordFile, "--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C")
	cmd.Dir, cmd.SysProcAttr = p.dir.path, &syscall.SysProcAttr{Credential: p.owner}
	return run(cmd)
}

func giveToNobody(paths ...string) (*syscall.Credential, error) {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	var owner syscall.Credential
	if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &owner.Uid, &owner.Gid); err != nil {
		return nil, fmt.Errorf("reading the IDs of user nobody: %w", err)
	}
	for _, path := range paths {
		if err := os.Chown(path, int(owner.Uid), int(owner.Gid)); err != nil {
			return nil, err
		}
	}
	return &owner, nil
}

// findPostgres returns the folder of the server's programs, which most
// distributions keep off the PATH.
func findPostgres() (string, error) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	} {
		matches, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	for _, dir := range dirs {
		if requireTools(filepath.Join(dir, "postgres"), filepath.Join(dir, "initdb"), filepath.Join(dir, "psql")) == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("the PostgreSQL server is %w", ErrNotInstalled)
}
