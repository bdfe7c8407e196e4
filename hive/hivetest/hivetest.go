// Package hivetest starts real Apache servers on loopback for tests: HiveServer2 with
// MapReduce and Tez in local mode or on YARN, HDFS, and Beeline. Maven resolves them on first use.
package hivetest

import (
	"errors"
	"os"
	"sync"
	"testing"
)

var shared struct {
	sync.Mutex
	server *Server
	err    error
}

// Shared returns the default server, started on the first call in this process.
// Tests that share it should each work in a database of their own.
func Shared(t testing.TB) *Server {
	t.Helper()
	skipIfShort(t)
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil && shared.err == nil {
		shared.server, shared.err = Start(Options{})
	}
	require(t, shared.err)
	return shared.server
}

// StopShared stops the server that Shared started, if any.
func StopShared() {
	shared.Lock()
	defer shared.Unlock()
	if shared.server != nil {
		shared.server.Stop()
	}
	shared.server, shared.err = nil, nil
}

// Main runs the tests, stops the shared server and returns the exit status for TestMain.
func Main(m *testing.M) int {
	defer StopShared()
	return m.Run()
}

// New starts a server that is stopped when the test ends.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	skipIfShort(t)
	server, err := Start(options)
	require(t, err)
	t.Cleanup(server.Stop)
	return server
}

// ErrNotInstalled is wrapped by errors that a missing program causes.
var ErrNotInstalled = errors.New("not installed")

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests that need a JVM")
	}
}

// require fails the test on an error, except that a missing program only skips it outside CI.
func require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
