package hivetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// log4j2Bridge matches the jars by which Hive sends Hadoop's logging to Log4j 2.
// A container configures Log4j 1 itself, and fails on them.
var log4j2Bridge = regexp.MustCompile(`log4j-(1\.2-api|slf4j-impl|web)-[^/]*$`)

// containerToolchain returns the JDK and the jars with which a release's tasks run.
func containerToolchain(v Version) (jvm.Toolchain, error) {
	tools, err := jvm.ResolveWith(v, "server")
	if err != nil {
		return tools, err
	}
	more, err := jvm.ResolveJars("container" + v.Major())
	tools.Classpath = jvm.JoinClasspath(more, jvm.JoinClasspath(slices.DeleteFunc(filepath.SplitList(tools.Classpath), log4j2Bridge.MatchString)...))
	return tools, err
}

// writeJavaHome returns a JAVA_HOME whose java has the toolchain's flags and
// jars, and listens on loopback alone.
func writeJavaHome(tc jvm.Toolchain, dir string) (string, error) {
	home := filepath.Join(dir, "java")
	agent, err := agentJar("hiveset.Container")
	if err != nil {
		return "", err
	}
	words := slices.Concat([]string{tc.Java}, jvm.Flags(tc.Version), []string{"-javaagent:" + filepath.Join(home, "agent.jar")})
	for i, word := range words {
		words[i] = jvm.ShellQuote(word)
	}
	script := fmt.Sprintf("#!/bin/sh\nexport CLASSPATH=\"$CLASSPATH\":%s LC_ALL=C.UTF-8\nexec %s \"$@\"\n", jvm.ShellQuote(tc.Classpath), strings.Join(words, " "))
	return home, errors.Join(
		os.MkdirAll(filepath.Join(home, "bin"), 0o750),
		os.WriteFile(filepath.Join(home, "agent.jar"), agent, 0o600),
		os.WriteFile(filepath.Join(home, "bin", "java"), []byte(script), 0o700),
	)
}

// agentJar returns a jar that names a class of the class path as a Java agent.
func agentJar(class string) ([]byte, error) {
	var jar bytes.Buffer
	archive := zip.NewWriter(&jar)
	manifest, err := archive.Create("META-INF/MANIFEST.MF")
	if err == nil {
		_, err = fmt.Fprintf(manifest, "Manifest-Version: 1.0\nPremain-Class: %s\n", class)
	}
	err = errors.Join(err, archive.Close())
	return jar.Bytes(), err
}
