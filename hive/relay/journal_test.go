package relay

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive"
)

func runOf(job string, started time.Time) hive.Run {
	return hive.Run{Job: job, Server: "hs2:10000", Started: started, Outcome: hive.Finished, Shape: strings.Repeat("x", 20_000)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func strictJournal(t *testing.T) Journal {
	return Journal{Dir: filepath.Join(t.TempDir(), "runs"), Skipped: func(err error) { t.Error(err) }}
}

// TestMain makes the test program a writer that never stops, if it is given a directory.
func TestMain(m *testing.M) {
	for dir := os.Getenv("WRITE_RUNS_TO"); dir != ""; {
		if err := (Journal{Dir: dir}).Add(runOf("load", time.Now())); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
	os.Exit(m.Run())
}

func TestWritersThatRaceAndAreKilledLeaveWholeRuns(t *testing.T) {
	s := strictJournal(t)
	for range 5 {
		var writers []*exec.Cmd
		began := time.Now()
		for range 3 {
			writer := exec.CommandContext(t.Context(), os.Args[0])
			writer.Env, writer.Stdout = append(os.Environ(), "WRITE_RUNS_TO="+s.Dir), os.Stderr
			must(t, writer.Start())
			writers = append(writers, writer)
		}
		// The rounds together write more runs than are kept.
		for seen := map[time.Time]bool{}; len(seen) <= mostRuns/4; {
			for _, run := range s.Of("hs2:10000", "load") {
				if run.Started.After(began) {
					seen[run.Started] = true
				}
			}
			if time.Since(began) > time.Minute {
				t.Fatalf("only %d runs were written", len(seen))
			}
		}
		for _, writer := range writers {
			must(t, writer.Process.Kill())
			if _ = writer.Wait(); writer.ProcessState.ExitCode() == 1 && os.PathSeparator == '/' {
				t.Error("a writer failed")
			}
		}
	}
	must(t, s.Add(runOf("load", time.Now())))
	if runs, err := s.All(); err != nil || len(runs) != 60 {
		t.Errorf("%d runs are left: %v", len(runs), err)
	}
}

func TestQueriesOfTodayDoNotPushOutAMonthlyLoad(t *testing.T) {
	s, now := strictJournal(t), time.Now()
	must(t, s.Add(runOf("monthly", now.AddDate(0, -2, 0))))
	must(t, s.Add(runOf("monthly", now.AddDate(0, 0, -44))))
	// A job that has run once counts as 45 days older.
	must(t, s.Add(runOf("retired", now.AddDate(0, -2, 0))))
	must(t, s.Add(runOf("retired", now.AddDate(0, 0, -46))))
	notes := filepath.Join(s.Dir, "notes.json")
	must(t, os.WriteFile(notes, nil, 0o600))
	for i := range mostJobs + 1 {
		// Not through Add, which waits for the disk.
		dir := s.dirOf("hs2:10000", fmt.Sprint(i))
		must(t, os.Mkdir(dir, 0o700))
		must(t, os.WriteFile(filepath.Join(dir, now.UTC().Format(timeLayout)+"-AAAAAAAA.json"), nil, 0o600))
	}
	must(t, s.Add(runOf("new", now.AddDate(-1, 0, 0))))
	jobs, err := names(s.Dir, jobName)
	if _, missing := os.Stat(notes); err != nil || missing != nil || len(jobs) != 1000 || len(s.Of("hs2:10000", "monthly")) != 2 || len(s.Of("hs2:10000", "new")) != 1 {
		t.Errorf("%d jobs are left: %v, %v", len(jobs), err, missing)
	}
	if runs := s.Of("hs2:10000", "retired"); len(runs) > 0 {
		t.Error("the job that has not run for longest is left")
	}
}

func TestRunsAreKeptByServerAndJobAndListedByTime(t *testing.T) {
	s, start := strictJournal(t), time.Date(2026, 1, 31, 0, 0, 0, 0, time.UTC)
	for _, hour := range []int{3, 0, 2, 1} {
		// The clock of the later runs shows an earlier time.
		run := runOf("load", start.Add(time.Duration(hour)*time.Hour).In(time.FixedZone("", -2*hour*3600)))
		run.Server, run.Line = []string{"a", "b"}[hour%2], hour
		must(t, s.Add(run))
	}
	all, err := s.All()
	var got []int
	for _, run := range append(all, s.Of("b", "load")...) {
		got = append(got, run.Line)
	}
	if err != nil || fmt.Sprint(got) != "[0 1 2 3 1 3]" {
		t.Errorf("all runs, then those of one server: %v, %v", got, err)
	}
	if info, err := os.Stat(s.dirOf("a", "load")); err != nil || os.PathSeparator == '/' && info.Mode().Perm() != 0o700 {
		t.Errorf("others may read the runs: %v, %v", info, err)
	}
}

func TestARunOfOver64KiBIsKeptWithoutItsWrites(t *testing.T) {
	// All but the shape takes under 1 KiB.
	for shapeBytes, want := range map[int]int{63 << 10: 1, 64 << 10: 0} {
		s, run := strictJournal(t), runOf("load", time.Now())
		run.Shape, run.Writes = strings.Repeat("x", shapeBytes), []hive.RunWrite{{Units: 1}}
		must(t, s.Add(run))
		if runs := s.Of("hs2:10000", "load"); len(runs) != 1 || len(runs[0].Writes) != want {
			t.Errorf("a shape of %d bytes: want one run with %d writes", shapeBytes, want)
		}
	}
}

func TestWhatAKilledWriterLeftIsRemovedInTime(t *testing.T) {
	s := strictJournal(t)
	must(t, s.Add(runOf("load", time.Now())))
	left := filepath.Join(s.dirOf("hs2:10000", "load"), "20260131T000000.000000000Z-AAAAAAAA.json123456")
	must(t, os.WriteFile(left, []byte(`{"hiveset_run":1,"jo`), 0o600))
	for _, age := range []time.Duration{55 * time.Minute, 65 * time.Minute} {
		must(t, os.Chtimes(left, time.Time{}, time.Now().Add(-age)))
		must(t, s.Add(runOf("load", time.Now())))
		if _, err := os.Stat(left); (err == nil) != (age < time.Hour) {
			t.Errorf("at the age of %s: %v", age, err)
		}
	}
}

func TestAFileThatCannotBeUsedIsNamedAndLeftOut(t *testing.T) {
	const run = `"job":"load","outcome":"finished"`
	for text, want := range map[string]string{
		"\uFEFF{\r\n\"hiveset_run\":1,\r\n" + run + ",\"later\":1}\r\n": "",
		`{"hiveset_run":2,"job":[]}`:                                    "format 2",
		`{"hiveset_run":1,"jo`:                                          "damaged",
		`{` + run + `}`:                                                 "damaged",
		`{"hiveset_run":1,` + run + `,"writes":[{"sizes":[{"partitions":9000000000}]}]}`: "damaged",
		`{"hiveset_run":1,` + run + `,"writes":[{"sizes":[{"partitions":0}]}]}`:          "damaged",
	} {
		told := ""
		s := Journal{Dir: t.TempDir(), Skipped: func(err error) { told = err.Error() }}
		must(t, os.Mkdir(s.dirOf("", "load"), 0o700))
		must(t, os.WriteFile(filepath.Join(s.dirOf("", "load"), "20260131T000000.000000000Z-AAAAAAAA.json"), []byte(text), 0o600))
		if runs := s.Of("", "load"); !strings.Contains(told, want) || (len(runs) == 1) != (want == "") {
			t.Errorf("%s gives %d runs and %q, want %q", text, len(runs), told, want)
		}
	}
}
