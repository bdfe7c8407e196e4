// Package safety checks on real Hive servers that tuning and repair never change a row. It draws jobs, tables and
// sessions from a seed, gives them to the hiveset binary, and compares the rows with and without what that prints.
package safety

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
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
func Default() Survey { return Survey{Jobs: 300, Tables: 102, Sessions: 24, Trials: 1} }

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

func (s *Survey) compareOn(ctx context.Context, o bench.Options, version hivetest.Version, wanted quota) ([]result, error) {
	setup := bench.Setup{Version: version, Conf: map[string]string{
		"hive.stats.autogather":            "false",
		"hive.stats.column.autogather":     "false",
		"hive.exec.dynamic.partition.mode": "nonstrict",

		"hive.metastore.disallow.incompatible.col.type.changes": "false",
	}}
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
