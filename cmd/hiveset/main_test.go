package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// withHive stops the shared server after the tests.
type withHive struct{ *testing.M }

func (m withHive) Run() int { return hivetest.Main(m.M) }

// TestMain also puts hiveset on the PATH, for tests that need a real process.
func TestMain(m *testing.M) {
	testscript.Main(withHive{m}, map[string]func(){"hiveset": main, "beeline-stand-in": runStandIn})
}

// result is what one run of the command left.
type result struct {
	stdout, stderr string
	status         int
}

// hiveset runs the command in this process, with nothing on standard input.
func hiveset(t testing.TB, args ...string) result {
	t.Helper()
	return hivesetWith(t, "", args...)
}

// hivesetWith runs the command with text on standard input. It hides the
// developer's own HIVESET_ variables.
func hivesetWith(t testing.TB, stdin string, args ...string) result {
	t.Helper()
	lookupEnv := func(name string) (string, bool) {
		if strings.HasPrefix(name, "HIVESET_") {
			return "", false
		}
		return os.LookupEnv(name)
	}
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, system{strings.NewReader(stdin), &stdout, &stderr, lookupEnv})
	return result{stdout.String(), stderr.String(), status}
}

// want stops the test unless the run ended with the status, and returns its stdout.
func (r result) want(t testing.TB, status int) string {
	t.Helper()
	if r.status != status {
		t.Fatalf("exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", r.status, status, r.stdout, r.stderr)
	}
	return r.stdout
}

// wantError checks that the run failed with the status, nothing on stdout, and
// one line that holds the text.
func (r result) wantError(t testing.TB, status int, text string) {
	t.Helper()
	if r.want(t, status) != "" || strings.Count(r.stderr, "\n") != 1 || !strings.Contains(r.stderr, text) {
		t.Errorf("want only one line on stderr, holding %q\nstdout:\n%s\nstderr:\n%s", text, r.stdout, r.stderr)
	}
}
