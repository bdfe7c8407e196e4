package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/facts/internal/formula"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// sink is a File Output Operator with the rows that reach it.
type sink struct {
	stage     int
	directory string
	// table is "" for scratch files and query results.
	table   string
	tableID int64
	sorted  bool
	types   string
	rows    []row
	// spilled is true once a later stage reads the files.
	spilled bool
}

func (b *builder) addSink(stage int, operator *node, rows []row) {
	directory := operator.attribute("directory")
	for _, s := range b.sinks {
		// Hive prints what follows a union under each of its branches.
		if s.stage == stage && s.directory == directory {
			s.rows = append(s.rows, rows...)
			return
		}
	}
	b.sinks = append(b.sinks, &sink{
		stage:     stage,
		directory: directory,
		table:     strings.ToLower(operator.child("table:").attribute("name")),
		tableID:   count(operator.attribute("GlobalTableId")),
		sorted:    strings.HasPrefix(operator.attribute("Dp Sort State"), "PARTITION_"),
		types:     operator.child("table:").child("properties:").after("columns.types "),
		rows:      slices.Clone(rows),
	})
}

// Hive 2 gives a branch's directory a bare number.
var unionDirectory = regexp.MustCompile(`/HIVE_UNION_SUBDIR_\d+|/-ext-\d+/\d+$`)

// finishSinks puts each sink into its stage, with the insert that it serves.
func (b *builder) finishSinks() {
	for _, s := range b.sinks {
		insert := b.insertOf(s)
		out := hive.Sink{Insert: insert, Sorted: s.sorted, Subdirectory: unionDirectory.MatchString(s.directory)}
		if insert != hive.NoInsert && s.table == "" && s.types != "" {
			// In a multi-insert, the first column is the branch's marker.
			out.Types = hql.SplitTypes(s.types, ':')[min(len(b.options.Targets)-1, 1):]
		}
		for _, r := range s.rows {
			out.Feeds = append(out.Feeds, b.feed(r, insert))
		}
		b.plan.Stages[s.stage].Sinks = append(b.plan.Stages[s.stage].Sinks, out)
	}
}

func (b *builder) insertOf(s *sink) int {
	targets := b.options.Targets
	if s.spilled {
		return hive.NoInsert
	}
	if s.table == "" {
		for i, target := range targets {
			if target.Table == "" && (len(targets) == 1 || s.startsWith("'"+build.BranchMarker(i)+"'")) {
				return i
			}
		}
		return hive.NoInsert
	}
	// Branches that share a table have ids in the order of their clauses.
	var earlier []int64
	for _, other := range b.sinks {
		if other.table == s.table && other.tableID < s.tableID && !slices.Contains(earlier, other.tableID) {
			earlier = append(earlier, other.tableID)
		}
	}
	skip := len(earlier)
	for i, target := range targets {
		if target.Table == s.table {
			if skip--; skip < 0 {
				return i
			}
		}
	}
	return hive.NoInsert
}

func (s *sink) startsWith(constant string) bool {
	return slices.ContainsFunc(s.rows, func(r row) bool { return len(r.names) > 0 && r.named[r.names[0]].Text == constant })
}

func (b *builder) feed(r row, insert int) hive.Feed {
	values := r.values()
	if insert == hive.NoInsert {
		return hive.Feed{Flow: r.carrying(values)}
	}
	target := b.options.Targets[insert]
	if target.Table == "" && len(b.options.Targets) > 1 && len(values) > 0 {
		values = values[1:]
	}
	if len(values) < target.DynamicColumns {
		values = b.padded(nil, target.DynamicColumns)
	}
	stored := len(values) - target.DynamicColumns
	feed := hive.Feed{Flow: r.carrying(values[:stored]), Columns: values[stored:], Lineage: r.storing(values[:stored])}
	if target.DynamicColumns > 0 {
		feed.Filters, feed.Matches = slices.Clone(r.bounds.filters), slices.Clone(r.bounds.matches)
	}
	if len(r.keys) > 0 {
		feed.Fanout, feed.BySourcePartition = b.fanout(r.keys, feed.Columns)
	}
	return feed
}

// mostFanout is past any number of reducers, and keeps products from overflowing.
const mostFanout = 1 << 30

// fanout returns how many values a shuffle's keys can take within one target
// partition, or else whether they are fixed within one source partition.
func (b *builder) fanout(keys, partitionColumns []hive.Expr) (fanout int64, bySourcePartition bool) {
	fanout, bySourcePartition = 1, true
	for _, key := range keys {
		rest := key.Text
		for _, column := range partitionColumns {
			if !column.Constant() {
				rest = strings.ReplaceAll(rest, column.Text, "")
			}
		}
		if strings.Contains(rest, "«") {
			fanout = min(fanout*min(formula.MostValues(key.Text), mostFanout), mostFanout)
		}
		bySourcePartition = bySourcePartition && expr.OfPartitionColumns(&b.plan, key)
	}
	return fanout, fanout == 0 && bySourcePartition
}
