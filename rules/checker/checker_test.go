package checker_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
)

const demoSnapshot = "../../cmd/hiveset/demo/snapshot.json"

func demoText(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile("../../cmd/hiveset/demo/load.hql")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func demoScript(t *testing.T) *checker.Script {
	t.Helper()
	script, err := checker.ParseScript("load.hql", demoText(t))
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func open(t *testing.T, config checker.Config) *checker.Checker {
	t.Helper()
	if config.Project = new(checker.Project); config.LookupEnv == nil {
		config.LookupEnv = environment()
	}
	c, err := checker.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func wantInputError(t *testing.T, err error, part string) {
	t.Helper()
	if _, ok := errors.AsType[*checker.InputError](err); !ok || !strings.Contains(err.Error(), part) {
		t.Errorf("error %v (%[1]T), want an InputError with %q", err, part)
	}
}

func TestCallsGoInAnyOrder(t *testing.T) {
	c, text := open(t, checker.Config{Snapshot: demoSnapshot}), demoText(t)
	tuned, _, err := c.Prepend(t.Context(), "load.hql", text)
	_, suggestErr := c.Suggest(t.Context(), checker.Workload{Files: 10, Bytes: 1000})
	after, checkErr := c.Check(t.Context(), "load.hql", text)
	alone, aloneErr := open(t, checker.Config{Snapshot: demoSnapshot}).Check(t.Context(), "load.hql", text)
	again, _, againErr := c.Prepend(t.Context(), "load.hql", tuned)
	if err := errors.Join(err, suggestErr, checkErr, aloneErr, againErr); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(alone, after); diff != "" {
		t.Errorf("earlier calls changed the report:\n%s", diff)
	}
	if bytes.Equal(tuned, text) || !bytes.Equal(tuned, again) {
		t.Errorf("want one block, and the same on a second pass:\n%s\n%s", tuned, again)
	}
}

func TestBadRequests(t *testing.T) {
	c := open(t, checker.Config{Offline: true})
	for want, workload := range map[string]checker.Workload{
		"a workload is one of":  {},
		"Tables, a Script":      {Tables: []string{"t"}, Files: 1},
		"Where and Into go":     {Files: 1, Where: "dt = 1"},
		"-1 files of 0 bytes":   {Files: -1},
		"0 files of 1 bytes":    {Bytes: 1},
		"1 files of -1 bytes":   {Files: 1, Bytes: -1},
		"is out of range":       {Files: 1, Bytes: 1 << 62},
		"0 files of 1000 bytes": {Bytes: 1000},
		"a.b.c.d":               {Tables: []string{"a.b.c.d"}},
	} {
		_, err := c.Suggest(t.Context(), workload)
		wantInputError(t, err, want)
	}
	_, err := c.Check(t.Context(), "cut.hql", []byte("SELECT 1;\nSELECT 'open"))
	wantInputError(t, err, "cut.hql:2:8: ")
	_, err = c.Audit(t.Context())
	wantInputError(t, err, "needs a server or a snapshot")
	wantInputError(t, c.Record(t.Context(), io.Discard), "nothing to record")
}

func TestErrorsHoldNoSecret(t *testing.T) {
	c := open(t, checker.Config{Snapshot: demoSnapshot, HiveVars: []conf.Pair{{Key: "db_password", Value: "correcthorse"}}})
	_, err := c.Stats(t.Context(), checker.Workload{Tables: []string{"correcthorse"}})
	wantInputError(t, err, "***")
	if strings.Contains(fmt.Sprintf("%v %+v", err, err), "correcthorse") {
		t.Errorf("the password is shown: %v", err)
	}
}
