package hivetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// BeelineFor returns the path of a beeline for that release: Hive 1's and 2's own, since they lack a call
// that later ones make on connecting, and 3.1.3 for the others.
func BeelineFor(t testing.TB, server Version) string {
	t.Helper()
	jvm.SkipIfShort(t)
	path, err := InstallBeeline(server)
	jvm.Require(t, err)
	return path
}

// InstallBeeline is BeelineFor for callers that are not tests.
func InstallBeeline(server Version) (string, error) {
	// Beeline 3 runs on the JDK of Hive 4 too, so the default tests need no Java 8.
	tools, err := jvm.Resolve(server)
	if err == nil && server == Hive4 {
		tools.Classpath, err = jvm.ResolveJars("hive3")
	}
	if err != nil {
		return "", err
	}
	words := slices.Concat([]string{tools.Java}, JVMFlags(server), []string{
		"-Dlog4j.configurationFile=beeline-log4j2.properties", "-Dlog4j.configuration=beeline-log4j.properties",
		"-Dlog4j2.disable.jmx=true", "org.apache.hive.beeline.BeeLine",
	})
	for i, word := range words {
		words[i] = jvm.ShellQuote(word)
	}
	script := "#!/bin/sh\n" +
		"export LC_ALL=C.UTF-8 CLASSPATH=${HIVE_CONF_DIR:+\"$HIVE_CONF_DIR\":}" + jvm.ShellQuote(tools.Classpath) + "\n" +
		"exec " + strings.Join(words, " ") + " \"$@\"\n"
	dir, err := jvm.Cached("beeline", []string{script}, func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "beeline"), []byte(script), 0o700) //nolint:gosec // It is a program.
	})
	return filepath.Join(dir, "beeline"), err
}
