package testcluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// ObjectStore is an S3-compatible server, SeaweedFS, with one bucket. Clients
// must use path-style access.
type ObjectStore struct {
	Endpoint, AccessKey, SecretKey, Bucket string

	filer   string // the address of SeaweedFS's file API, which needs no signed requests
	rest    *restClient
	dir     *tempDir
	sockets []string
	process *process
}

// StartObjectStore starts a server with an empty bucket, or returns
// ErrNotInstalled.
func StartObjectStore(ctx context.Context) (*ObjectStore, error) {
	if err := requireTools("weed"); err != nil {
		return nil, fmt.Errorf("the object store needs SeaweedFS: %w", err)
	}
	dir, err := newTempDir()
	if err != nil {
		return nil, err
	}
	store := &ObjectStore{
		AccessKey: "connect-access", SecretKey: "s3-s3cret-value", Bucket: "lake",
		rest: newRESTClient(Options{}), dir: dir,
	}
	if err := store.start(ctx); err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

func (s *ObjectStore) start(ctx context.Context) error {
	identities := fmt.Appendf(nil, `{"identities":[{"name":"connect","credentials":[{"accessKey":%q,"secretKey":%q}],`+
		`"actions":["Admin","Read","Write","List","Tagging"]}]}`, s.AccessKey, s.SecretKey)
	if err := os.WriteFile(filepath.Join(s.dir.path, "s3.json"), identities, 0o600); err != nil {
		return err
	}
	argv := []string{
		"weed", "server", "-dir=" + s.dir.path, "-ip=" + loopback, "-ip.bind=" + loopback, "-master.telemetry=false",
		"-master.volumeSizeLimitMB=64", "-volume.max=30",
		"-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0", "-s3.config=s3.json",
	}
	ports := map[string][]int{}
	for _, service := range []string{"master", "volume", "filer", "s3"} {
		pair, err := freePorts(ctx, 2)
		if err != nil {
			return err
		}
		ports[service] = pair
		// No flag moves these out of /tmp.
		s.sockets = append(s.sockets, fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", service, pair[1]))
		argv = append(argv, fmt.Sprintf("-%s.port=%d", service, pair[0]), fmt.Sprintf("-%s.port.grpc=%d", service, pair[1]))
	}
	s.Endpoint, s.filer = "http://"+address(ports["s3"][0]), address(ports["filer"][0])

	var err error
	s.process, err = server{name: "SeaweedFS", argv: argv, dir: s.dir.path, logFile: filepath.Join(s.dir.path, "log")}.start()
	if err != nil {
		return err
	}
	master := fmt.Sprintf("%s.%d", address(ports["master"][0]), ports["master"][1])
	return s.process.await(ctx, func(ctx context.Context) error { return s.createBucket(ctx, master) })
}

func (s *ObjectStore) createBucket(ctx context.Context, master string) error {
	if _, _, err := s.rest.do(ctx, http.MethodGet, s.Endpoint); err != nil {
		return err
	}
	shell := exec.CommandContext(ctx, "weed", "shell", "-master="+master)
	shell.Dir, shell.Stdin = s.dir.path, strings.NewReader("s3.bucket.create -name "+s.Bucket+"\n")
	shell.Env = append(os.Environ(), "TMPDIR="+s.dir.path)
	// The shell's exit status does not show whether its command failed.
	shellErr := run(shell)
	if _, err := s.Objects(ctx); err != nil {
		return errors.Join(shellErr, err)
	}
	return nil
}

// Objects returns the keys in the bucket.
func (s *ObjectStore) Objects(ctx context.Context) ([]string, error) {
	return s.list(ctx, "")
}

func (s *ObjectStore) list(ctx context.Context, prefix string) ([]string, error) {
	var listing struct {
		Entries []struct {
			FullPath string
			Mode     fs.FileMode
		}
	}
	folder := url.URL{Scheme: "http", Host: s.filer, Path: path.Join("/buckets", s.Bucket, prefix) + "/", RawQuery: "limit=100000"}
	if err := s.rest.getJSON(ctx, folder.String(), &listing); err != nil {
		return nil, fmt.Errorf("listing bucket %s: %w", s.Bucket, err)
	}
	var keys []string
	for _, entry := range listing.Entries {
		key := path.Join(prefix, path.Base(entry.FullPath))
		switch {
		case key == ".uploads": // the parts of unfinished objects
		case entry.Mode.IsDir():
			nested, err := s.list(ctx, key)
			if err != nil {
				return nil, err
			}
			keys = append(keys, nested...)
		default:
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// Close ends the server and removes its data.
func (s *ObjectStore) Close() error {
	errs := []error{s.process.kill(), s.dir.remove()}
	for _, socket := range s.sockets {
		errs = append(errs, os.RemoveAll(socket))
	}
	return errors.Join(errs...)
}
