package hs2

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestMain(m *testing.M) { os.Exit(hivetest.Main(m)) }

// The password has what URLs, HTTP and SASL each treat specially. Wrong ones share its stem, so that one search finds any leak.
const (
	passwordStem  = "hunter2"
	password      = passwordStem + " +%;"
	wrongPassword = passwordStem + "-wrong"
)

type option func(*Config)

func as(user, password string) option {
	return func(c *Config) { c.User, c.Password = user, password }
}

func withTimeout(d time.Duration) option { return func(c *Config) { c.Timeout = d } }

type env map[string]string

func (e env) get(name string) string { return e[name] }

func withEnv(e env) option { return func(c *Config) { c.Getenv = e.get } }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustParse(t *testing.T, text string) *URL {
	t.Helper()
	u, err := ParseURL(text)
	must(t, err)
	return u
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func dialURL(ctx context.Context, t *testing.T, url string, options ...option) (*Session, error) {
	t.Helper()
	cfg := Config{URL: mustParse(t, url)}
	for _, apply := range options {
		apply(&cfg)
	}
	s, err := Dial(ctx, cfg)
	if err == nil {
		t.Cleanup(func() { _ = s.Close() })
	}
	return s, err
}

func open(t *testing.T, url string, options ...option) *Session {
	t.Helper()
	s, err := dialURL(t.Context(), t, url, options...)
	must(t, err)
	return s
}

// rows returns each row with | between its columns.
func rows(t *testing.T, s *Session, sql string) []string {
	t.Helper()
	var got []string
	must(t, s.Query(t.Context(), sql, func(columns []string) error {
		got = append(got, strings.Join(columns, "|"))
		return nil
	}))
	return got
}

// signsIn checks that the URL gives a session which the server takes for the user's.
func signsIn(t *testing.T, name, user, url string, options ...option) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		s := open(t, url, options...)
		if got := rows(t, s, "SELECT logged_in_user()"); len(got) != 1 || got[0] != user {
			t.Errorf("the server takes us for %q, want %q", got, user)
		}
		if byToken := s.server.token != nil || s.server.jwt != ""; !byToken && s.User() != user {
			t.Errorf("we take ourselves for %q, want %q", s.User(), user)
		}
		must(t, s.Close())
	})
}

// fails checks that the URL gives no session, and why.
func fails(t *testing.T, name, cause, url string, options ...option) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		_, err := dialURL(t.Context(), t, url, options...)
		wantCause(t, err, cause)
	})
}

func wantCause(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", cause)
	}
	t.Log(err)
	text := err.Error()
	if !strings.Contains(text, cause) || strings.ContainsAny(text, "\r\n") {
		t.Errorf("want one line with %q", cause)
	}
	if strings.Contains(text, passwordStem) || strings.Contains(text, hivetest.StorePassword) {
		t.Error("the error shows a password")
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw that " + what)
		}
	}
}

func urlAt(address string) string { return "jdbc:hive2://" + address + "/" }

// byName spells a loopback address as the test certificates do.
func byName(address string) string { return strings.Replace(address, "127.0.0.1", "localhost", 1) }

func trusting(t *testing.T, certificates *hivetest.Certificates, format string) string {
	return ";sslTrustStore=" + certificates.TrustStore(t, format) + ";trustStorePassword=" + hivetest.StorePassword
}

const overHTTP = ";transportMode=http;httpPath=cliservice"
