package jvm

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"strconv"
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

// SystemProgram finds a program that may be in /usr/sbin, which an ordinary user's PATH lacks.
func SystemProgram(t testing.TB, name, packages string) string {
	t.Helper()
	if path, err := exec.LookPath("/usr/sbin/" + name); err == nil {
		return path
	}
	path, err := LookPath(name, "apt-get install "+packages)
	Require(t, err)
	return path
}

// UntilInputCloses returns a command that ends when its standard input closes, as a daemon must.
func UntilInputCloses(args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", `exec 3<&0; (read -r _ <&3; kill $$) & exec "$@"`, "sh"}, args...)...)
}

// StartNative runs a server that is not a JVM until the test ends, and waits for it to listen.
func StartNative(t testing.TB, dir, address string, env []string, args ...string) {
	t.Helper()
	cmd := UntilInputCloses(args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	server, err := StartDaemon(cmd, func() bool { return Listening(address) })
	Require(t, err)
	t.Cleanup(server.Stop)
}

// FreeAddr returns a loopback host:port on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	port, err := ClaimPort(0)
	Require(t, err)
	return net.JoinHostPort(Loopback, strconv.Itoa(port))
}

// WriteFile writes a private file and returns its path.
func WriteFile(t testing.TB, path, text string) string {
	t.Helper()
	Require(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
