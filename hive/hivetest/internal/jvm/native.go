package jvm

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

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
