package jvm

import (
	"errors"
	"os"
	"testing"
)

// errNotInstalled is wrapped by errors that a missing program causes.
var errNotInstalled = errors.New("not installed")

// SkipIfShort skips a test that needs a server under -short.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests that need a JVM")
	}
}

// Require fails the test on an error, except that a missing program only skips it outside CI.
func Require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
