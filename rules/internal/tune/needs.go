package tune

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// needs is what the later statements of a script ask of an earlier one.
type needs struct {
	hive.Needs
	// dynamic is true where a dynamic insert follows.
	dynamic bool
}

// NoteNeeds sets each statement's Later, so that it can be assessed without the others.
func NoteNeeds(statements []hive.Statement) {
	for i, later := range needsOf(statements) {
		statements[i].Later = later.Needs
	}
}

// needsOf returns the needs for each statement.
func needsOf(statements []hive.Statement) []needs {
	all := make([]needs, len(statements))
	for at := len(statements) - 1; at >= 0; at-- {
		s := &statements[at]
		if at > 0 {
			all[at-1].dynamic = all[at].dynamic || slices.ContainsFunc(s.Inserts, hive.Insert.Dynamic)
		}
		passed := all[at].Needs
		// A query that only shows the names of files is there to see the change.
		if cause := s.Traits.FollowsFiles(); cause != "" && (len(s.Inserts) > 0 || cause != "INPUT__FILE__NAME") {
			passed.Files = sprintf("the rows of line %d follow the files written here, because of %s", s.Position.Line, strings.TrimSuffix(cause, ","))
		}
		if cause := s.Traits.Relies[hql.OnOrder]; cause != "" {
			passed.Order = sprintf("%s on line %d", cause, s.Position.Line)
		}
		if passed == (hive.Needs{}) || s.Job == nil {
			continue
		}
		for _, input := range s.Job.Inputs {
			for _, fill := range input.Fills {
				all[fill.Statement].Needs = passed.Or(all[fill.Statement].Needs)
			}
		}
	}
	return all
}
