package release_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

const (
	project = "terraform-provider-kafka-connect"
	prefix  = project + "_" + version + "_"
	archive = prefix + runtime.GOOS + "_" + runtime.GOARCH + ".zip"
)

// installArchive copies the zip file as it is, as the manual says.
func installArchive(t *testing.T, pluginDir string) string {
	dist := releaseForThisPlatform(t)
	content := read(t, filepath.Join(dist, archive))
	checkRelease(t, dist, content)

	address := sourceAddress(t, checkout)
	folder := filepath.Join(pluginDir, address)
	must(t, os.MkdirAll(folder, 0o750))
	must(t, os.WriteFile(filepath.Join(folder, archive), content, 0o600))
	return address
}

// releaseForThisPlatform runs the real release configuration, without cross-compiling or signing.
func releaseForThisPlatform(t *testing.T) (dist string) {
	dist = t.TempDir()
	config := read(t, filepath.Join(checkout, ".goreleaser.yml"))
	for key, value := range map[string]string{"goos": runtime.GOOS, "goarch": runtime.GOARCH} {
		config = regexp.MustCompile(key+`: \[.*\]`).ReplaceAll(config, fmt.Appendf(nil, "%s: [%s]", key, value))
	}
	config = fmt.Appendf(config, "dist: %q\nsnapshot:\n  version_template: %s\n", dist, version)
	path := filepath.Join(t.TempDir(), "goreleaser.yml")
	must(t, os.WriteFile(path, config, 0o600))
	command(t, checkout, "goreleaser", "release", "--snapshot", "--skip=sign", "--config", path)
	return dist
}

// checkRelease checks the names and checksums that the registries go by.
func checkRelease(t *testing.T, dist string, zipped []byte) {
	files, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	must(t, err)
	if _, err := fs.Stat(files, project+"_v"+version); err != nil {
		t.Errorf("the archive lacks the binary: %v", err)
	}
	sums := read(t, filepath.Join(dist, prefix+"SHA256SUMS"))
	for name, content := range map[string][]byte{
		archive:                  zipped,
		prefix + "manifest.json": read(t, filepath.Join(checkout, "terraform-registry-manifest.json")),
	} {
		if line := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name); !bytes.Contains(sums, line) {
			t.Errorf("the checksums lack %q:\n%s", line, sums)
		}
	}
}
