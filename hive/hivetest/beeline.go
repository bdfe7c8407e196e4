package hivetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Beeline returns the path of an executable named beeline that works against the default server.
func Beeline(t testing.TB) string {
	t.Helper()
	return BeelineFor(t, Default())
}

// BeelineFor returns a Beeline for that release: Hive 1's and 2's own, since they lack a call
// that later ones make on connecting, and 3.1.3 for the others.
func BeelineFor(t testing.TB, server Version) string {
	t.Helper()
	skipIfShort(t)
	path, err := InstallBeeline(server)
	require(t, err)
	return path
}

// InstallBeeline is BeelineFor for callers that are not tests.
func InstallBeeline(server Version) (string, error) {
	// Beeline 3 runs on the JDK of Hive 4 too, so the default tests need no Java 8.
	tools, err := resolve(server)
	if err == nil && server == Hive4 {
		tools.classpath, err = resolveJars("hive3")
	}
	if err != nil {
		return "", err
	}
	words := slices.Concat([]string{tools.java}, JVMFlags(server), []string{
		"-Dlog4j.configurationFile=beeline-log4j2.properties", "-Dlog4j.configuration=beeline-log4j.properties",
		"-Dlog4j2.disable.jmx=true", "org.apache.hive.beeline.BeeLine",
	})
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	script := "#!/bin/sh\n" +
		"export LC_ALL=C.UTF-8 CLASSPATH=${HIVE_CONF_DIR:+\"$HIVE_CONF_DIR\":}" + shellQuote(tools.classpath) + "\n" +
		"exec " + strings.Join(words, " ") + " \"$@\"\n"
	dir, err := cached("beeline", []string{script}, func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "beeline"), []byte(script), 0o700) //nolint:gosec // It is a program.
	})
	return filepath.Join(dir, "beeline"), err
}

func shellQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
