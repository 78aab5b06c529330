package testcluster

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// The fixture connectors misbehave as their config says. Both take these keys:
//
//	fail.connector.start      true: the connector fails, after its start delay
//	fail.task.start           true: tasks fail, after their start delay
//	fail.task.while.exists    tasks fail, at start or later, while this file exists
//	fail.task.later           true: tasks fail once they are fail.after.ms old
//	only.task                 the number of the one task that fails or is slow
//	fail.message              the text of a failure's innermost cause
//	fail.echo.key             a key whose resolved value is appended to that text
//	connector.start.delay.ms  how long the connector takes to start
//	task.start.delay.ms       how long a task takes to start
//	task.stop.delay.ms        how long a task's stop() takes; each poll of a source
//	                          takes as long, so that its last offsets come late
//	task.configs              mirror (default), constant, none or throw
//	start.log                 a file that gets "connector" or "task N" on each start
//	validate.echo.key         a key that fails validation, echoing its resolved value
//	validate.delay.ms         how long validation takes
//	password, opaque          unused, typed PASSWORD
//	batch.size                unused, typed INT
const (
	// FixtureSource writes the values 0 to records-1 to topic from each task,
	// one per record.interval.ms. Its partitions are {"task": N} and its
	// offsets {"position": count emitted}.
	FixtureSource = "fixture.FixtureSource"
	// FixtureSink appends each value to file, and fails on fail.on.value.
	FixtureSink = "fixture.FixtureSink"
)

// buildFixture compiles the fixture against a worker's jars and returns its jar.
// It targets Java 11, as does the Dockerfile, so that workers of any supported version load it.
func buildFixture(ctx context.Context, plugin Plugin, kafkaJars string) (string, error) {
	sources, err := fs.Sub(assets, "assets/fixture")
	if err != nil {
		return "", err
	}
	recipe, err := zipped(sources)
	if err != nil {
		return "", err
	}
	dir, err := cached(ctx, string(plugin), append(recipe, kafkaJars...), func(dir string) error {
		tree := filepath.Join(dir, "tree")
		defer os.RemoveAll(tree)
		if err := os.CopyFS(tree, sources); err != nil {
			return err
		}
		if plugin == FixtureOld {
			if err := os.WriteFile(filepath.Join(tree, "fixture", "old"), nil, 0o600); err != nil {
				return err
			}
		}
		javac := exec.CommandContext(ctx, "javac", "--release", "11", "-proc:none", "-sourcepath", ".",
			"-cp", filepath.Join(kafkaJars, "*"), "fixture/FixtureSource.java", "fixture/FixtureSink.java")
		javac.Dir = tree
		if err := run(javac); err != nil {
			return err
		}
		jar, err := zipped(os.DirFS(tree))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "fixture.jar"), jar, 0o600)
	})
	return filepath.Join(dir, "fixture.jar"), err
}

func zipped(files fs.FS) ([]byte, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	if err := archive.AddFS(files); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}
