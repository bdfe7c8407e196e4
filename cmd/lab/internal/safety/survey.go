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

const (
	// busyServers work at once. All are started, so that three versions share two cores evenly.
	busyServers = 2
	// mostSetAside ends a run on a server that refuses everything. Hive refuses a few cases in a hundred.
	mostSetAside = 10
)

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
func (s Survey) Run(ctx context.Context, o bench.Options) error {
	results, err := s.compareAll(ctx, o)
	if len(results) > 0 {
		err = errors.Join(err, writeReport(o.Stdout, results))
	}
	if slices.ContainsFunc(results, result.differs) {
		err = errors.Join(err, errors.New("hiveset changed the outcome of the cases above"))
	}
	return err
}

func (s Survey) compareAll(ctx context.Context, o bench.Options) ([]result, error) {
	if len(o.Versions) == 0 || len(o.Only) > 0 {
		o.Versions = allVersions
	}
	if slices.Contains(o.Versions, hivetest.Hive1) {
		return nil, fmt.Errorf("no case belongs to Hive %s", hivetest.Hive1)
	}
	n, turns := len(o.Versions), make(chan struct{}, busyServers)
	results, errs := make([][]result, n), make([]error, n)
	var servers sync.WaitGroup
	for i, version := range o.Versions {
		part := func(total uint) int { return (int(total) + n - 1 - i) / n }
		q := &quota{version: version, turns: turns, wanted: map[kind]int{}}
		for _, number := range o.Only {
			if id := (caseID{o.Seed, number}); id.version() == version {
				q.only = append(q.only, id)
			}
		}
		if len(o.Only) == 0 {
			q.wanted = map[kind]int{jobKind: part(s.Jobs), tableKind: part(s.Tables), sessionKind: part(s.Sessions)}
		}
		if len(o.Only) == 0 || len(q.only) > 0 {
			servers.Go(func() { results[i], errs[i] = s.compareOn(ctx, o, q) })
		}
	}
	servers.Wait()
	return slices.Concat(results...), errors.Join(errs...)
}

// quota is one version's share of the cases: those named, or as many of each kind as are still to be compared.
type quota struct {
	version hivetest.Version
	only    []caseID
	wanted  map[kind]int
	// setAside counts the latest cases that could not be compared.
	setAside int
	turns    chan struct{}
}

// cases yields each case when the server has its turn.
func (q *quota) cases(seed uint64) iter.Seq[caseID] {
	return func(yield func(caseID) bool) {
		inTurn := func(id caseID) bool {
			q.turns <- struct{}{}
			defer func() { <-q.turns }()
			return yield(id) && q.setAside < mostSetAside
		}
		for _, id := range q.only {
			if !inTurn(id) {
				return
			}
		}
		for id := (caseID{seed, 0}); q.wanted[jobKind]+q.wanted[tableKind]+q.wanted[sessionKind] > 0; id.number++ {
			if q.wanted[jobKind]+q.wanted[tableKind] == 0 {
				id.number = max(id.number, firstSession)
			}
			if id.version() == q.version && q.wanted[id.kind()] > 0 && !inTurn(id) {
				return
			}
		}
	}
}

func (s Survey) compareOn(ctx context.Context, o bench.Options, q *quota) (results []result, err error) {
	setup := bench.Setup{Version: q.version, Hiveset: o.Hiveset, Conf: map[string]string{
		"hive.stats.autogather":            "false",
		"hive.stats.column.autogather":     "false",
		"hive.exec.dynamic.partition.mode": "nonstrict",

		"hive.metastore.disallow.incompatible.col.type.changes": "false",
	}}
	isSession := func(id caseID) bool { return id.kind() == sessionKind }
	if q.version == storeVersion && (q.wanted[sessionKind] > 0 || slices.ContainsFunc(q.only, isSession)) {
		setup.Store = bench.DiskAndS3
	}
	b, err := bench.Start(setup)
	if err != nil {
		return nil, err
	}
	defer b.Stop()
	reader, err := b.Dial(ctx, "")
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	if err := bench.Run(ctx, reader, plainFetch, nil); err != nil {
		return nil, err
	}
	results, err = bench.Each(ctx, o.Stderr, q.cases(o.Seed), func(ctx context.Context, id caseID) (result, error) {
		r, err := s.compareCase(ctx, lab{b, reader}, id)
		if q.setAside++; err != nil {
			return r, fmt.Errorf("%s: %w", r.description, err)
		}
		if r.compared() {
			q.wanted[id.kind()], q.setAside = max(q.wanted[id.kind()]-1, 0), 0
		}
		if r.differs() {
			fmt.Fprint(o.Stdout, r.explain())
		}
		return r, nil
	})
	if q.setAside == mostSetAside {
		err = errors.Join(err, fmt.Errorf("could not compare %d cases in a row on Hive %s", q.setAside, q.version))
	}
	return results, err
}

func (s Survey) compareCase(ctx context.Context, l lab, id caseID) (r result, err error) {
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
