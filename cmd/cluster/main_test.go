package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPluginDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Chdir(home)
	if err := os.CopyFS(home, fstest.MapFS{"jars/a.jar": {}, "folders/a/a.jar": {}, "packed/a.tar.gz": {}, "a,b/a.jar": {}}); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{"jars": "jars", "~/folders": "folders"} {
		if got, err := pluginDir(dir); err != nil || got != filepath.Join(home, want) {
			t.Errorf("%s: got %q, %v", dir, got, err)
		}
	}
	for dir, want := range map[string]string{"absent": "must be a folder", "jars/a.jar": "must be a folder", "packed": "unpack", "a,b": "comma"} {
		if _, err := pluginDir(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", dir, err, want)
		}
	}
}
