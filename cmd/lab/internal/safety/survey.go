// Package safety checks on real Hive servers that tuning and repair never change a row. It draws jobs, tables and
// sessions from a seed, gives them to the hiveset binary, and compares the rows with and without what that prints.
package safety

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// mostSetAside ends a run on a server that refuses everything. Hive refuses a few cases in a hundred.
const mostSetAside = 10

// Survey is one run of the comparison.
type Survey struct {
	// Jobs, Tables and Sessions are how many to compare, on all versions together.
	Jobs, Tables, Sessions uint
	// Trials is how many stops a repair meets, and how many reruns and writers, or 0 for all.
	Trials uint
	// Relay sends jobs through `hiveset beeline`, in place of prepend.
	Relay bool
}

// Default returns the survey whose figures are published.
func Default() Survey { return Survey{Jobs: 324, Tables: 102, Sessions: 24, Trials: 1} }

// Run prints each difference and the totals, and fails if there is a difference.
func (s *Survey) Run(ctx context.Context, o bench.Options) error {
	results, err := s.compareAll(ctx, o)
	writeReport(o.Stdout, results)
	if slices.ContainsFunc(results, result.differs) {
		err = errors.Join(err, errors.New("hiveset changed the outcome of the cases above"))
	}
	return err
}

func (s *Survey) compareAll(ctx context.Context, o bench.Options) ([]result, error) {
	if len(o.Only) > 0 {
		o.Versions = allVersions
	}
	if slices.Contains(o.Versions, hivetest.Hive1) {
		return nil, fmt.Errorf("no case belongs to Hive %s", hivetest.Hive1)
	}
	n := len(o.Versions)
	results, errs := make([][]result, n), make([]error, n)
	var servers sync.WaitGroup
	for i, version := range o.Versions {
		part := func(total uint) int { return (int(total) + n - 1 - i) / n }
		wanted := quota{jobKind: part(s.Jobs), tableKind: part(s.Tables), sessionKind: part(s.Sessions)}
		servers.Go(func() { results[i], errs[i] = s.compareOn(ctx, o, version, wanted) })
	}
	servers.Wait()
	return slices.Concat(results...), errors.Join(errs...)
}

// quota holds how many cases of each kind a version has still to compare.
type quota map[kind]int

// cases yields those of a version: the ones named, or else more until the caller has used the quota up.
func (q quota) cases(o bench.Options, version hivetest.Version) iter.Seq[caseID] {
	return func(yield func(caseID) bool) {
		for _, number := range o.Only {
			if id := (caseID{o.Seed, number}); id.version() == version && !yield(id) {
				return
			}
		}
		for id := (caseID{o.Seed, 0}); len(o.Only) == 0 && q[jobKind]+q[tableKind]+q[sessionKind] > 0; id.number++ {
			if q[jobKind]+q[tableKind] == 0 {
				id.number = max(id.number, firstSession)
			}
			if id.version() == version && q[id.kind()] > 0 && !yield(id) {
				return
			}
		}
	}
}

func serverConf() map[string]string {
	return map[string]string{
		"hive.stats.autogather":            "false",
		"hive.stats.column.autogather":     "false",
		"hive.exec.dynamic.partition.mode": "nonstrict",

		"hive.metastore.disallow.incompatible.col.type.changes": "false",
	}
}

func (s *Survey) compareOn(ctx context.Context, o bench.Options, version hivetest.Version, wanted quota) ([]result, error) {
	setup := bench.Setup{Options: hivetest.Options{Version: version, Conf: serverConf()}}
	if version == storeVersion && (wanted[sessionKind] > 0 || len(o.Only) > 0) {
		setup.Store = bench.DiskAndS3
	}
	setAside := 0
	compare := func(ctx context.Context, b *bench.Bench, id caseID) (result, error) {
		r, err := s.compareCase(ctx, lab{b}, id)
		if err != nil {
			return r, fmt.Errorf("%s: %w", r.description, err)
		}
		if r.differs() {
			fmt.Fprint(o.Stdout, r.explain())
		}
		if r.compared() {
			wanted[id.kind()], setAside = wanted[id.kind()]-1, 0
		} else if setAside++; setAside == mostSetAside {
			clear(wanted)
			err = fmt.Errorf("could not compare %d cases in a row", setAside)
		}
		return r, err
	}
	return bench.Each(ctx, o.Stderr, setup, wanted.cases(o, version), compare)
}

func (s *Survey) compareCase(ctx context.Context, l lab, id caseID) (r result, err error) {
	switch id.kind() {
	case tableKind:
		t := drawTable(id)
		r, err = l.compareTable(ctx, t, int(s.Trials))
		r.description = t.String()
	case sessionKind:
		drawn := drawSession(id)
		r, err = l.compareSession(ctx, drawn)
		r.description, r.onStore = drawn.String(), drawn.onStore
	case jobKind:
		j := drawJob(id)
		r, err = l.compareJob(ctx, j, s.Relay)
		r.description = j.String()
	}
	r.id = id
	return r, err
}

// verdict is what became of a case, whether or not its rows differ.
type verdict string

const (
	improved     verdict = "Tuned or repaired"
	untouched    verdict = "Left alone"     // hiveset wrote nothing to run
	spared       verdict = "Merge spared"   // as tuned it gives the rows that Hive's own merge damages as written
	stopped      verdict = "Stopped"        // the repair ended in an error, as it does when its proof fails
	fruitless    verdict = "No fewer files" // the repair ran to no gain
	unrunnable   verdict = "Not runnable"   // Hive fails without hiveset
	unrepeatable verdict = "Not repeatable" // the rows vary without hiveset
)

type result struct {
	id                caseID
	description, note string
	verdict           verdict
	differences       []string
	setup, script     string
	onStore           bool
}

func (r result) compared() bool { return r.verdict != unrunnable && r.verdict != unrepeatable }
func (r result) differs() bool  { return len(r.differences) > 0 }

// setAside counts a case apart if Hive refused it, and passes any other error on.
func setAside(err error) (result, error) {
	if !bench.Refused(err) {
		return result{}, err
	}
	return result{verdict: unrunnable, note: err.Error()}, nil
}

// String has the note, since only that tells a failed proof from a broken repair.
func (r result) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s\n  %.400s", r.verdict, r.description, r.note))
}

func (r result) explain() string {
	return fmt.Sprintf("DIFFERENCE in %s: %s\nRun it again with -seed %d -only %d\n"+
		"-- Set-up\n%s-- From hiveset\n%s-- Differences\n%s\n\n",
		r.id, r.description, r.id.seed, r.id.number, r.setup, r.script, strings.Join(r.differences, "\n"))
}

func (v verdict) of(r result) bool { return r.verdict == v }
func (k kind) of(r result) bool    { return r.id.kind() == k }

func writeReport(out io.Writer, results []result) {
	cases := table.New[result]("Cases", "Kind", "Hive")
	cases.Count("Compared", result.compared)
	cases.Count("Differing", result.differs)
	cases.Count("On S3", func(r result) bool { return r.compared() && r.onStore })
	for _, v := range []verdict{improved, spared, untouched, stopped, fruitless, unrunnable, unrepeatable} {
		cases.Count(string(v), v.of)
	}
	for _, k := range kinds {
		those := table.Where(results, k.of)
		for _, version := range allVersions {
			cases.Add(table.Where(those, func(r result) bool { return r.id.version() == version }), string(k), string(version))
		}
		cases.Add(those, string(k), "all")
	}
	fmt.Fprint(out, cases)
}
