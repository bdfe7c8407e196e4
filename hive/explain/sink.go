package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hql"
)

// sink is a File Output Operator with the rows that reach it.
type sink struct {
	stage     int
	directory string
	// table is "" for scratch files and query results.
	table                  string
	tableID                int64
	sorted, nestedOrBinary bool
	rows                   []row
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
		stage:          stage,
		directory:      directory,
		table:          strings.ToLower(operator.child("table:").attribute("name")),
		tableID:        count(operator.attribute("GlobalTableId")),
		sorted:         strings.HasPrefix(operator.attribute("Dp Sort State"), "PARTITION_"),
		nestedOrBinary: hive.NestedOrBinary(operator.child("table:").child("properties:").after("columns.types ")),
		rows:           slices.Clone(rows),
	})
}

// Hive 2 gives a branch's directory a bare number.
var unionDirectory = regexp.MustCompile(`/HIVE_UNION_SUBDIR_\d+|/-ext-\d+/\d+$`)

// finishSinks puts each sink into its stage, with the insert that it serves.
func (b *builder) finishSinks() {
	for _, s := range b.sinks {
		insert := b.insertOf(s)
		out := hive.Sink{Insert: insert, Sorted: s.sorted, NestedOrBinary: s.nestedOrBinary, Subdirectory: unionDirectory.MatchString(s.directory)}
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
			if target.Table == "" && (len(targets) == 1 || s.startsWith("'"+hql.BranchMarker(i)+"'")) {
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
	for i, value := range feed.Columns {
		feed.Columns[i].MostValues = valuesOf(value.Text)
		feed.Columns[i].Narrowed = slices.ContainsFunc(value.Columns, func(c hive.Column) bool { return slices.Contains(r.tested, c) })
	}
	if len(r.keys) > 0 {
		feed.Fanout, feed.BySourcePartition = b.fanout(r.keys, feed.Columns)
	}
	return feed
}

var (
	// Forms that take only a few values: pmod(x, n), x % n, and rand() * n cut to a whole number.
	positiveRemainder = regexp.MustCompile(`(?s)^\(.* pmod (\d+)L?\)(?:«\?\d+»)?$|^\(abs\(.*\) % (\d+)L?\)$`)
	signedRemainder   = regexp.MustCompile(`(?s)^\(.* % (\d+)L?\)(?:«\?\d+»)?$`)
	// Hive casts a value to its partition column's type.
	asString     = regexp.MustCompile(`(?s)^(?:CAST\( (.*) AS STRING\)|UDFToString\((.*)\))(«\?\d+»)?$`)
	randomBucket = regexp.MustCompile(`^(?:floor|ceil|UDFToInteger|UDFToLong)\(\(rand\(\d*\) \* (\d+)(?:\.0)?D?\)\)«\?\d+»$`)
)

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
			fanout = min(fanout*valuesOf(key.Text), mostFanout)
		}
		bySourcePartition = bySourcePartition && b.plan.OfPartitionColumns(key)
	}
	return fanout, fanout == 0 && bySourcePartition
}

// valuesOf returns the most values that an expression can take, or 0.
func valuesOf(text string) int64 {
	if match := asString.FindStringSubmatch(text); match != nil {
		text = match[1] + match[2] + match[3]
	}
	if n := constantOutcomes(text); n > 0 {
		return n
	}
	for _, form := range []*regexp.Regexp{positiveRemainder, randomBucket, signedRemainder} {
		if match := form.FindStringSubmatch(text); match != nil {
			n := min(count(strings.Join(match[1:], "")), mostFanout)
			if form == signedRemainder {
				return max(2*n-1, 0)
			}
			return n
		}
	}
	return 0
}

var (
	caseResult = regexp.MustCompile(`(?:THEN|ELSE) \(('[^']*'|-?\d+L?|null)?\)?`)
	ifResults  = regexp.MustCompile(`(?s)^if(\(.*, (?:'[^']*'|-?\d+L?|null), (?:'[^']*'|-?\d+L?|null)\))$`)
)

// constantOutcomes counts the results of a CASE or IF whose results are all
// constants, and otherwise returns 0.
func constantOutcomes(text string) int64 {
	if match := ifResults.FindStringSubmatch(text); match != nil && closingParenthesis(match[1], 0) == len(match[1]) {
		return 2
	}
	if !strings.HasPrefix(text, "CASE ") || !strings.HasSuffix(text, " END") {
		return 0
	}
	outcomes := map[string]bool{}
	for _, match := range caseResult.FindAllStringSubmatch(text, -1) {
		if match[1] == "" || !strings.HasSuffix(match[0], ")") {
			return 0
		}
		outcomes[match[1]] = true
	}
	if !strings.Contains(text, " ELSE ") {
		outcomes["null"] = true
	}
	return int64(len(outcomes))
}
