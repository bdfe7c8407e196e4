package facts

import (
	"context"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// planValues judges INSERT ... VALUES, whose job needs no plan.
func (r *dryRun) planValues(ctx context.Context, s *hive.Statement) (err error) {
	if r.compiles() {
		if s.Gap, err = r.verdictOnValues(ctx, s); err != nil || s.Gap.Kind != hive.NoGap {
			return err
		}
	}
	return r.sketch(ctx, s)
}

func (r *dryRun) verdictOnValues(ctx context.Context, s *hive.Statement) (hive.Gap, error) {
	rows, clause := s.Command.Rows(0), s.Command.Inserts[0]
	if at := slices.IndexFunc(rows, func(row []string) bool { return len(row) != len(rows[0]) }); at >= 0 {
		return invalid("row %d of VALUES has %d values, and the first has %d", at+1, len(rows[at]), len(rows[0])), nil
	}
	q, err := r.question(ctx, s, &cover{command: s.Command})
	if err != nil {
		return hive.Gap{}, err
	}
	unseen := q.options.Targets[0].Table == ""
	switch {
	case len(rows) == 0 || slices.ContainsFunc(s.Command.Functions, func(name string) bool { return r.functions[name] }):
		q.sql, unseen = s.Command.Heads()[0], true
	case unseen:
		q.sql = s.Command.RowsAsQuery(0)
	case r.version.Major() < 3: // There, explaining VALUES writes them to a table.
		q.sql = s.Command.WithFirstRow()
	}
	rejection, err := r.compile(ctx, q.scope, q.sql, s.Position.Line)
	if err != nil || !unseen || cannotParse(rejection) || len(rows) == 0 {
		return r.refusal(rejection), err
	}
	gap, err := r.verdictOnHeads(ctx, s, func(int) bool { return true })
	if gap.Kind == hive.NoGap {
		gap = objectionToWidth(s.Inserts[0], clause, make([]string, len(rows[0])))
	}
	return gap, err
}

// countValues returns how many partitions the rows of VALUES name. Two ways of writing one value count twice.
func countValues(s *hive.Statement, i int) int64 {
	clause, dynamic := s.Command.Inserts[i], s.Inserts[i].DynamicColumns
	named := map[string]bool{}
	for _, row := range s.Command.Rows(i) {
		var values []string
		for n := range dynamic {
			if at := placeOf(clause, dynamic, n, len(row)); at >= 0 {
				values = append(values, row[at])
			}
		}
		named[strings.Join(values, "\x00")] = true
	}
	return int64(len(named))
}
