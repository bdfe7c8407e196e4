package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Plans has the server compile statements, and runs the probes.
type Plans struct {
	asker
	tables *Tables
	// planLimit is mostPartitionsPerPlan, except in tests.
	planLimit int
	later     *[]Question
}

// Plan has the server explain a statement. What names the statement to users.
func (p *Plans) Plan(ctx context.Context, scope Scope, sql, what string, options explain.Options) (*hive.Plan, error) {
	return remember(p.asker, &p.known.Plans, scope.key(sql), "the plan of "+what, func() (*hive.Plan, error) {
		return p.plan(ctx, scope, sql, options)
	})
}

func (p *Plans) plan(ctx context.Context, scope Scope, sql string, options explain.Options) (*hive.Plan, error) {
	reader, err := p.explain(ctx, scope, build.ExplainExtended(sql))
	if err != nil {
		return nil, err
	}
	options.Major = p.major()
	plan, err := reader.Plan(options)
	if err == nil {
		p.maskPlan(plan)
	}
	return plan, err
}

func (p *Plans) explain(ctx context.Context, scope Scope, sql string) (*explain.Reader, error) {
	if err := p.session.enter(ctx, scope); err != nil {
		return nil, err
	}
	return p.session.explain(ctx, sql)
}

func (s *session) explain(ctx context.Context, sql string) (*explain.Reader, error) {
	var reader explain.Reader
	err := s.Query(ctx, sql, func(row []string) error {
		reader.Line(row[0])
		return nil
	})
	return &reader, err
}

// constantsPerStatement keeps one SELECT list to a size that compiles quickly.
const constantsPerStatement = 2000

// Evaluate has Hive's compiler work out constant expressions, which takes no
// job. It returns nil if the compiler cannot.
func (p *Plans) Evaluate(ctx context.Context, expressions []string) ([]string, error) {
	values, err := remember(p.asker, &p.known.Constants, hive.Digest(expressions...), "computed partition values", func() ([]string, error) {
		var all []string
		for batch := range slices.Chunk(expressions, constantsPerStatement) {
			reader, err := p.explain(ctx, Scope{}, build.Explain(build.Constants(batch)))
			if err != nil {
				return nil, err
			}
			values, ok := reader.Constants()
			if !ok || len(values) != len(batch) {
				return nil, nil
			}
			all = append(all, values...)
		}
		return all, nil
	})
	if Refused(err) != nil || err == nil && len(values) != len(expressions) {
		return nil, nil //nolint:nilerr // The values stay unknown.
	}
	return values, err
}

// mergeCheck, when on, has the compiler make a temporary table for each MERGE.
const mergeCheck = "hive.merge.cardinality.check"

// ForModifying returns the scope in which a MERGE, UPDATE or DELETE is compiled. Hive sets the
// mode itself for those, and Hive 2 leaves it so.
func (s Scope) ForModifying() Scope {
	return s.With(mergeCheck, "false").With(conf.DynamicMode.Name, "nonstrict")
}

// Compile has the server compile a statement without running it. It returns Hive's refusal, or nil.
func (p *Plans) Compile(ctx context.Context, scope Scope, sql, what string) (*Refusal, error) {
	_, err := remember(p.asker, &p.known.Compiled, scope.key(sql), "the verdict on "+what, func() (bool, error) {
		if err := p.session.enter(ctx, scope); err != nil {
			return false, err
		}
		return true, p.session.Query(ctx, build.Explain(sql), nil)
	})
	if refusal := Refused(err); refusal != nil {
		return refusal, nil
	}
	return nil, err
}

// HasDatabase reports whether the server has a database, and whether that is known.
func (p *Plans) HasDatabase(ctx context.Context, name string) (exists, known bool, err error) {
	if hql.CheckName(name) != nil {
		return false, !p.known.lacks.Verdicts, nil //nolint:nilerr // No database has such a name.
	}
	refusal, err := p.Compile(ctx, Scope{}, build.Use(name), "the database "+name)
	return refusal == nil && err == nil, err == nil, UnlessUnanswered(err)
}

// Question asks something for the sake of the answer's being remembered.
type Question func(context.Context, *Plans) error

// Later notes a question that only a snapshot needs, for AskTheRest.
func (p *Plans) Later(ask Question) {
	if p.session != nil {
		*p.later = append(*p.later, ask)
	}
}

// AskTheRest asks what was put off, so that a snapshot serves other goals and commands too.
func (p *Plans) AskTheRest(ctx context.Context) error {
	for p.session != nil && len(*p.later) > 0 {
		ask := (*p.later)[0]
		*p.later = (*p.later)[1:]
		if err := ask(ctx, p); failed(err) {
			return err
		}
	}
	return nil
}

// mostPartitionsPerPlan bounds an EXPLAIN of ours to about a second, for which
// every other user's statement waits to be compiled.
const mostPartitionsPerPlan = 1000

// sliceFilters returns filters that pass at most so many of the named partitions
// each, and all of the table between them. One slice has the empty filter.
func sliceFilters(names []string, most int) []build.Filter {
	if len(names) <= most {
		return []build.Filter{""}
	}
	rows := make([][]string, len(names))
	for i, name := range names {
		rows[i] = valuesInName(name)
	}
	return slicesBy(columnsInName(names[0]), rows, most)
}

// slicesBy cuts the first column into ranges of text. They are open at both
// ends and meet, so that they cover every value under any type and collation.
func slicesBy(columns []string, rows [][]string, most int) (filters []build.Filter) {
	byValue := map[string][][]string{}
	for _, row := range rows {
		byValue[row[0]] = append(byValue[row[0]], row[1:])
	}
	values := slices.Sorted(maps.Keys(byValue))
	for start := 0; start < len(values); {
		end, count := start+1, len(byValue[values[start]])
		for ; end < len(values) && count+len(byValue[values[end]]) <= most; end++ {
			count += len(byValue[values[end]])
		}
		var filter build.Filter
		if start > 0 {
			filter = build.TextFrom(columns[0], values[start])
		}
		if end < len(values) {
			filter = filter.And(build.TextBelow(columns[0], values[end]))
		}
		if slices.Contains(values[start:end], hive.DefaultPartition) {
			filter = filter.OrNull(columns[0])
		}
		if count <= most || len(columns) == 1 {
			filters = append(filters, filter)
		} else {
			for _, inner := range slicesBy(columns[1:], byValue[values[start]], most) {
				filters = append(filters, filter.And(inner))
			}
		}
		start = end
	}
	return filters
}

// TablePlan is Plan for SELECT * from all of a table or view. A table of many
// partitions is explained in slices, and only the scans of its plan are of use.
func (p *Plans) TablePlan(ctx context.Context, scope Scope, name string) (*hive.Plan, error) {
	sql := build.SelectAll(name, "")
	return remember(p.asker, &p.known.Plans, scope.key(sql), "the plan of "+name, func() (*hive.Plan, error) {
		names, err := p.tables.partitionNames(ctx, name)
		if err != nil {
			return nil, err
		}
		filters := sliceFilters(names, p.planLimit)
		if len(filters) == 1 {
			return p.plan(ctx, scope, sql, explain.Options{})
		}
		whole, seen := &hive.Plan{}, map[string]bool{}
		for _, filter := range filters {
			plan, err := p.plan(ctx, scope, build.SelectAll(name, filter), explain.Options{})
			if err != nil {
				return nil, err
			}
			for _, scan := range slices.DeleteFunc(plan.Scans, func(s hive.Scan) bool { return s.Table == nil }) {
				at := slices.IndexFunc(whole.Scans, func(s hive.Scan) bool { return s.Table.Name == scan.Table.Name })
				if at < 0 {
					at, whole.Scans = len(whole.Scans), append(whole.Scans, hive.Scan{Table: scan.Table, ColumnShare: 1})
				}
				for _, partition := range scan.Partitions {
					if !seen[partition.Location] {
						seen[partition.Location], whole.Scans[at].Partitions = true, append(whole.Scans[at].Partitions, partition)
					}
				}
			}
		}
		return whole, nil
	})
}
