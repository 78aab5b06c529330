package testcluster

import (
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed assets/*.properties assets/fixture
var assets embed.FS

const (
	// logBackend serves every Kafka version, so one log4j.properties does too. Kafka is built on SLF4J 1.7.
	logBackend = "org.slf4j:slf4j-reload4j:1.7.36"
	// From Kafka 4.0, a worker adjusts only the loggers of Log4j 2, which starts more slowly.
	log4j2Backend = "org.apache.logging.log4j:log4j-slf4j-impl:2.26.1"
	log4j2Core    = "org.apache.logging.log4j:log4j-core:2.26.1"
)

func brokerJars() bundle {
	return bundle{
		name:      "kafka-" + DefaultVersion,
		artifacts: []string{logBackend, "org.apache.kafka:kafka_2.13:" + DefaultVersion},
	}
}

func workerJars(options Options) bundle {
	version := options.Version
	modules := []string{"runtime", "json", "transforms"}
	if hasBundledPlugins(version) {
		modules = append(modules, "file", "mirror", "basic-auth-extension")
	}
	jars := bundle{name: "connect-" + version, artifacts: []string{logBackend}}
	if options.AdjustableLoggers && !strings.HasPrefix(version, "3.") {
		jars.artifacts = []string{log4j2Backend, log4j2Core}
	}
	for _, module := range modules {
		jars.artifacts = append(jars.artifacts, "org.apache.kafka:connect-"+module+":"+version)
	}
	return jars
}

// hasBundledPlugins reports whether the file, mirror and basic-auth jars of a
// version can be downloaded.
func hasBundledPlugins(version string) bool {
	return version != "4.4.0"
}

// javaCommand returns a command line, up to the main class, for a JVM that
// keeps its files in dir. The flags trade peak speed for a quick start.
func javaCommand(dir, jars string) ([]string, error) {
	logConfig := filepath.Join(dir, "log4j.properties")
	if err := writeProperties(logConfig, nil); err != nil {
		return nil, err
	}
	return []string{
		"java", "-Xms128m", "-Xmx768m",
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions",
		"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-BytecodeVerificationRemote",
		"-Djava.awt.headless=true", "-Djava.io.tmpdir=" + dir, "-Dlog4j.configuration=file:" + logConfig, "-Dlog4j2.level=WARN",
		"-cp", filepath.Join(jars, "*"),
	}, nil
}

// writeProperties writes the asset that has path's base name, then overrides.
// Java keeps the last value of a repeated key.
func writeProperties(path string, overrides map[string]string) error {
	content, err := assets.ReadFile("assets/" + filepath.Base(path))
	if err != nil {
		return err
	}
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		content = fmt.Appendf(content, "%s=%s\n", key, escape.Replace(overrides[key]))
	}
	return os.WriteFile(path, content, 0o600)
}
