// Package jvm installs JDKs and jars into a cache, and runs the processes of test servers.
package jvm

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// Where a server listens, what its log is called, and the flag that every JVM gets.
const (
	Loopback = "127.0.0.1"
	LogName  = "log"

	// Tests end long before the optimising compiler pays for itself.
	QuickJIT = "-XX:TieredStopAtLevel=1"

	// Start takes seconds on an idle machine; the rest is for one that starts many at once.
	startTimeout = 5 * time.Minute
	stopTimeout  = 10 * time.Second
)

// Flags returns the flags that make that release's JVM start quickly and let Hive reflect on the JDK.
func Flags(v Version) []string {
	flags := []string{
		QuickJIT, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ReservedCodeCacheSize=200m", "-XX:MetaspaceSize=300m",
		"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-PrintWarnings",
		"-Dfile.encoding=UTF-8", "-Djava.net.preferIPv4Stack=true", "-Djava.security.egd=file:/dev/./urandom",
	}
	if v != Hive4 {
		return flags
	}
	for _, pkg := range []string{
		"java.io", "java.lang", "java.lang.reflect", "java.net", "java.nio", "java.text", "java.time", "java.util",
		"java.util.concurrent", "java.util.concurrent.atomic", "java.util.regex", "sun.nio.ch",
	} {
		flags = append(flags, "--add-opens=java.base/"+pkg+"=ALL-UNNAMED")
	}
	return append(flags, "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED")
}

// javaEnv hides any real cluster that the user's environment points to, and sets
// the locale from which Java takes the encoding of file names.
func javaEnv(classpath string) []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return slices.ContainsFunc([]string{"HADOOP_", "HIVE_", "METASTORE_", "TEZ_", "YARN_", "SPARK_", "AWS_"},
			func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})
	return append(env, "CLASSPATH="+classpath, "LC_ALL=C.UTF-8")
}

// Command returns a JVM that works in dir and reads its configuration from dir/conf.
func (tc Toolchain) Command(dir string, args ...string) *exec.Cmd {
	own := []string{"-Djava.io.tmpdir=" + dir, "-Dlog4j.configurationFile=hiveset-log4j2.properties", "-Dlog4j2.disable.jmx=true"}
	if tc.Version == Hive1 {
		own = append(own, "-Dlog4j.configuration=hiveset-log4j.properties")
	}
	cmd := exec.Command(tc.Java, slices.Concat(Flags(tc.Version), own, args)...)
	cmd.Dir, cmd.Env = dir, javaEnv(JoinClasspath(filepath.Join(dir, "conf"), tc.Classpath))
	return cmd
}

// Daemon is a server that exits when its standard input closes, so it cannot outlive this process.
type Daemon struct {
	Process *os.Process
	stdin   io.Closer
	Log     string
	exited  chan struct{}
}

// StartDaemon starts cmd, logging to a file in its directory, and waits until ready reports true.
func StartDaemon(cmd *exec.Cmd, ready func() bool) (*Daemon, error) {
	log, err := os.OpenFile(filepath.Join(cmd.Dir, LogName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd.Stdout, cmd.Stderr = log, log
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	d := &Daemon{Process: cmd.Process, stdin: stdin, Log: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The log says more than the status does.
		close(d.exited)
	}()
	if err := d.await(ready); err != nil {
		d.Stop()
		return nil, fmt.Errorf("%w; its log ends:\n%s", err, Tail(d.LogSince(0)))
	}
	return d, nil
}

func (d *Daemon) await(ready func() bool) error {
	deadline := time.After(startTimeout)
	for !ready() {
		select {
		case <-d.exited:
			return errors.New("the server exited")
		case <-deadline:
			return fmt.Errorf("the server was not ready after %v", startTimeout)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// Stop ends the server, by force if it lingers.
func (d *Daemon) Stop() {
	_ = d.stdin.Close()
	select {
	case <-d.exited:
	case <-time.After(stopTimeout):
		_ = d.Process.Kill()
		<-d.exited
	}
}

// LogSince returns what the server has logged after an offset.
func (d *Daemon) LogSince(offset int64) string {
	text, _ := os.ReadFile(d.Log) // After Stop there is no log.
	return string(text[min(offset, int64(len(text))):])
}

// HasReported returns the test for a daemon that creates the file "ready" in its directory.
func HasReported(dir string) func() bool {
	return func() bool {
		_, err := os.Stat(filepath.Join(dir, "ready"))
		return err == nil
	}
}

// FreeAddrs returns some loopback addresses, all different, on which nothing listens.
func FreeAddrs(n int) (addresses []string, err error) {
	for port := 0; len(addresses) < n && err == nil; {
		port, err = ClaimPort(0)
		addresses = append(addresses, net.JoinHostPort(Loopback, strconv.Itoa(port)))
	}
	return addresses, err
}

// A JVM takes seconds to bind its port. These lie below those that the system hands out meanwhile.
const lowestPort, ports = 10_240, 22_000

var (
	firstPort   = rand.Int64N(ports)
	portsPicked atomic.Int64
)

// ClaimPort checks that a loopback port is free, or picks a free one when port is 0.
func ClaimPort(port int) (int, error) {
	wanted := cmp.Or(port, lowestPort+int((firstPort+portsPicked.Add(1))%ports))
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(Loopback), Port: wanted})
	switch {
	case err == nil:
		return wanted, listener.Close()
	case port == 0 && errors.Is(err, syscall.EADDRINUSE):
		return ClaimPort(0)
	}
	return 0, err
}

// Listening reports whether an address takes connections.
func Listening(address string) bool {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	return err == nil && conn.Close() == nil
}

// ScratchDir makes a temporary directory whose path holds no symbolic link, so it reads the same in Hive's output.
func ScratchDir(pattern string) (string, error) {
	root, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(root, pattern)
}

// ShellQuote returns the text as one word of sh.
func ShellQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Site is the content of a Hadoop configuration file.
type Site = map[string]string

// WriteSite writes dir/conf/name from layers, of which later ones win.
func WriteSite(dir, name string, layers ...Site) error {
	merged := Site{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var document struct {
		XMLName    xml.Name   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		document.Properties = append(document.Properties, property{key, merged[key]})
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	conf := filepath.Join(dir, "conf")
	return errors.Join(os.MkdirAll(conf, 0o750), os.WriteFile(filepath.Join(conf, name), text, 0o600))
}
