package facts

import (
	"context"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Request asks for the facts of one script.
type Request struct {
	File   string
	Script *hql.Script
	// Rewrites holds, by statement and insert, DISTRIBUTE BY keys to add where Hive accepts them.
	Rewrites map[int]map[int]string
	// Inherited holds the tables that earlier sessions have left, such as the calls before this one in a shell script.
	Inherited []*hive.Table
	// Ahead, if not nil, is what was known of the script's one statement before any had run.
	Ahead *hive.Statement
	// Brief, if not nil, says by index which statements may do with one plan. See [hive.Statement.Brief].
	Brief func(statement int) bool
}

// Script returns the statements of a script that may run a job, and says how far each of the others was assessed.
func (in *Source) Script(ctx context.Context, request Request) (hive.Script, error) {
	if err := in.measure(ctx, request.File, request.Script); err != nil {
		return hive.Script{}, err
	}
	r, err := in.newDryRun(ctx)
	if err != nil {
		return hive.Script{}, err
	}
	r.request = request
	if err := r.inherit(ctx, request.Inherited); err != nil {
		return hive.Script{}, err
	}
	if err := r.follow(ctx, request.File, request.Script); err != nil {
		return hive.Script{}, err
	}
	switch {
	case len(r.assignments) > 0:
		r.statements = append(r.statements, r.begin(hive.NoIndex, r.assignments[0].Position))
	case len(r.faults) > 0:
		r.statements = append(r.statements, r.begin(hive.NoIndex, r.faults[0].Position))
	case r.unread.First:
		r.statements = append(r.statements, r.begin(hive.NoIndex, hql.Position{Line: 1, Column: 1}))
	}
	return hive.Script{Statements: r.statements, Omissions: r.omissions, Created: r.created()}, nil
}

// account notes how far one of the script's own statements was assessed.
func (r *dryRun) account(omission hive.Omission) {
	if r.within == nil && !r.measuring {
		r.omissions = append(r.omissions, omission)
	}
}

var omissionsByGap = map[hive.GapKind]hive.Omission{
	hive.Offline: hive.ForNoServer, hive.UnresolvedVariable: hive.ForNoValue, hive.Undecided: hive.ForNoVerdict,
}

func omissionOf(s *hive.Statement) hive.Omission {
	switch uncounted := func(in hive.Insert) bool {
		return in.Dynamic() && (in.Evidence == hive.NoEvidence || in.Evidence.Hint())
	}; {
	case s.Gap.Kind == hive.Rejected:
		return hive.NothingOmitted
	case omissionsByGap[s.Gap.Kind] != "":
		return omissionsByGap[s.Gap.Kind]
	case slices.ContainsFunc(s.Inserts, uncounted):
		return hive.ForNoCount
	case s.Job == nil:
		return hive.ForNoPlan
	}
	return hive.NothingOmitted
}
