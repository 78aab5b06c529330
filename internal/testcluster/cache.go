package testcluster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// cached returns a folder in the user's cache, which build fills the first
// time. recipe is whatever decides the content: a new one gets a new folder.
func cached(ctx context.Context, name string, recipe []byte, build func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "terraform-provider-kafka-connect")
	digest := sha256.Sum256(recipe)
	dir := filepath.Join(root, fmt.Sprintf("%s-%x", name, digest[:6]))
	if exists(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(root, 0o750); err != nil {
		return "", err
	}

	// One lock for all entries: Maven's own repository is not safe for concurrent writers.
	lock := flock.New(filepath.Join(root, "lock"))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return "", fmt.Errorf("locking %s: %w", root, err)
	}
	defer lock.Close()
	if exists(dir) {
		return dir, nil
	}

	// Building elsewhere keeps an interrupted build from passing as complete.
	staging, err := os.MkdirTemp(root, "staging-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	if err := build(staging); err != nil {
		return "", fmt.Errorf("preparing %s: %w", name, err)
	}
	return dir, os.Rename(staging, dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
