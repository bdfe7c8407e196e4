package hivetest

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

// systemProgram finds a program that may be in /usr/sbin, which an ordinary user's PATH lacks.
func systemProgram(t testing.TB, name, packages string) string {
	t.Helper()
	if path, err := exec.LookPath("/usr/sbin/" + name); err == nil {
		return path
	}
	path, err := lookPath(name, "apt-get install "+packages)
	require(t, err)
	return path
}

// untilInputCloses returns a command that ends when its standard input closes, as a daemon must.
func untilInputCloses(args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", `exec 3<&0; (read -r _ <&3; kill $$) & exec "$@"`, "sh"}, args...)...)
}

// startNative runs a server that is not a JVM until the test ends, and waits for it to listen.
func startNative(t testing.TB, dir, address string, env []string, args ...string) {
	t.Helper()
	cmd := untilInputCloses(args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	server, err := startDaemon(cmd, func() bool { return listening(address) })
	require(t, err)
	t.Cleanup(server.stop)
}

// FreeAddr returns a loopback host:port on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	port, err := claimPort(0)
	require(t, err)
	return net.JoinHostPort(loopback, strconv.Itoa(port))
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	require(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
