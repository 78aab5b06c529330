package testcluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const copyDependencies = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"

// bundle is a set of Maven artifacts with their runtime dependencies.
type bundle struct {
	name          string
	artifacts     []string // group:artifact:version
	withoutGroups []string
}

// fetch returns a folder that holds only the bundle's jars.
func (b bundle) fetch(ctx context.Context) (string, error) {
	pom := b.pom()
	dir, err := cached(ctx, b.name, pom, func(dir string) error {
		fmt.Fprintf(os.Stderr, "Downloading %s with Maven (first run only)\n", b.name)
		if err := os.WriteFile(filepath.Join(dir, "pom.xml"), pom, 0o600); err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", copyDependencies,
			"-DincludeScope=runtime", "-DoutputDirectory="+filepath.Join("lib", "jars"))
		cmd.Dir = dir
		return run(cmd)
	})
	return filepath.Join(dir, "lib", "jars"), err
}

func (b bundle) pom() []byte {
	var pom bytes.Buffer
	pom.WriteString("<project><modelVersion>4.0.0</modelVersion>\n" +
		"<groupId>testcluster</groupId><artifactId>bundle</artifactId><version>1</version>\n<dependencies>\n")
	for _, artifact := range b.artifacts {
		part := strings.Split(artifact, ":")
		fmt.Fprintf(&pom, "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><exclusions>",
			part[0], part[1], part[2])
		for _, group := range b.withoutGroups {
			fmt.Fprintf(&pom, "<exclusion><groupId>%s</groupId><artifactId>*</artifactId></exclusion>", group)
		}
		pom.WriteString("</exclusions></dependency>\n")
	}
	pom.WriteString("</dependencies></project>\n")
	return pom.Bytes()
}
