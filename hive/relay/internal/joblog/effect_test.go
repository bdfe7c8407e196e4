package joblog

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

const (
	moved    = "Hive had begun to move files into a target (Stage-0)"
	notAJob  = "what failed was neither a job nor the compiler"
	noEffect = ""
)

// effects holds what is said of the cases that fail.
var effects = map[string]string{
	"task": noEffect, "created_files": noEffect, "branch_queued": noEffect, "branch_staged": noEffect,
	"partitions": moved, "branch_moved": moved, "hook": notAJob,
}

func TestWhatARecordedFailureHasDone(t *testing.T) {
	for name, want := range effects {
		if got := Effect(recorded(t, name)); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

func replacing(old, text string) func(*hive.Ending) {
	return func(e *hive.Ending) {
		for i := range e.Log {
			e.Log[i] = strings.ReplaceAll(e.Log[i], old, text)
		}
	}
}

func withTask(kind string) func(*hive.Ending) {
	return func(e *hive.Ending) { e.Tasks = append(e.Tasks, hive.Task{Stage: "Stage-20", Type: kind, Begun: true}) }
}

func TestOnlyPositiveEvidenceClearsAFailure(t *testing.T) {
	const cancelled, staged = "its job was cancelled", "Hive had begun to move files into a target (Stage-4)"
	noLog := func(e *hive.Ending) { e.Log = nil }
	for name, c := range map[string]struct {
		from   string
		change func(*hive.Ending)
		want   string
	}{
		"no log":             {"branch_queued", noLog, noEffect},
		"no log of the move": {"branch_moved", noLog, moved},
		"no log of staging":  {"branch_staged", noLog, staged},
		"no tasks":           {"branch_queued", func(e *hive.Ending) { e.Tasks, e.TasksKnown = nil, false }, "the server does not tell which of its tasks had begun"},
		"a move in the log alone": {"branch_moved", func(e *hive.Ending) {
			e.Tasks = slices.DeleteFunc(e.Tasks, func(task hive.Task) bool { return task.Type == "MOVE" })
		}, moved},
		"a move beside others":     {"branch_staged", replacing("MOVE] in serial mode", "MOVE] in parallel"), staged},
		"a move to a directory":    {"branch_staged", replacing("/-ext-10000 from", "/report from"), staged},
		"statistics":               {"branch_queued", withTask("STATS"), "Hive had begun Stage-20, a task of type STATS"},
		"a table made":             {"branch_queued", withTask("DDL"), "Hive had begun Stage-20, a task of type DDL"},
		"a task of a later Hive":   {"branch_queued", withTask("NEW"), "Hive had begun Stage-20, a task of type NEW"},
		"a cancel":                 {"branch_queued", func(e *hive.Ending) { e.Outcome = hive.Cancelled }, cancelled},
		"a DAG killed":             {"task", replacing("Status: Failed", "Status: Killed"), cancelled},
		"an application killed":    {"task", func(e *hive.Ending) { e.Message += " Application killed by user." }, cancelled},
		"a failure after the jobs": {"mr_two_jobs", func(e *hive.Ending) { e.Outcome = hive.Failed }, notAJob},
	} {
		ending := recorded(t, c.from)
		if c.change(&ending); Effect(ending) != c.want {
			t.Errorf("%s: %q, want %q", name, Effect(ending), c.want)
		}
	}
}

func TestOfTheFailuresBeforeAnyTaskOnlyTheCompilersIsCleared(t *testing.T) {
	for cause, want := range map[string]string{
		"NullPointerException null":                                noEffect,
		"SemanticException [Error 10004]: Line 1:7":                noEffect,
		"Error in acquiring locks: Lock acquisition timed out":     notAJob,
		"Execution Error, return code 1 from a task of some class": notAJob,
	} {
		ending := hive.Ending{Outcome: hive.Failed, Message: "Error while compiling statement: FAILED: " + cause, TasksKnown: true}
		if got := Effect(ending); got != want {
			t.Errorf("%s: %q, want %q", cause, got, want)
		}
	}
}
