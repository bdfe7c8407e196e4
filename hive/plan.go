package hive

import (
	"fmt"
	"slices"
)

// Plan is what EXPLAIN says a statement will do, without its merge stages.
type Plan struct {
	Scans []Scan `json:"scans"`
	// Stages come after the stages that feed them. A query that Hive answers
	// without a job has none.
	Stages []Stage `json:"stages"`
	// StateInMappers is true where a streaming script or a seeded rand() is seen to run only in the tasks that read tables.
	StateInMappers bool `json:"state_in_mappers,omitempty"`
}

// Scan is one reading of a table, after partition pruning.
type Scan struct {
	// Table is nil for a scan that was pruned to nothing.
	Table      *Table      `json:"table"`
	Partitions []Partition `json:"partitions"`
	// ColumnShare is the fraction of the table's columns that are read.
	ColumnShare float64 `json:"column_share"`
	// OneRow is true, and Table nil, for what stands in where a SELECT has no FROM.
	OneRow bool `json:"one_row,omitempty"`
}

// Stage is a set of like tasks: a MapReduce job's map or reduce phase, or a
// Tez vertex.
type Stage struct {
	Name string `json:"name"`
	// Job numbers the MapReduce job or Tez DAG that the stage belongs to.
	Job int `json:"job"`
	// Scans and Spills are what a map stage reads: tables, and the scratch
	// files of earlier jobs.
	Scans  []int   `json:"scans,omitempty"`
	Spills []Spill `json:"spills,omitempty"`
	// Shuffle is set for a reduce stage.
	Shuffle *Shuffle `json:"shuffle,omitempty"`
	Sinks   []Sink   `json:"sinks,omitempty"`
}

// Spill is the scratch output of an earlier stage.
type Spill struct {
	Stage int    `json:"stage"`
	Flows []Flow `json:"flows"`
}

// Flow relates the rows at a point of the plan to the tables that they came from.
type Flow struct {
	// Scans lists the tables read; the first is the one whose tasks carry the rows.
	Scans []int `json:"scans"`
	// Rows and Width are the expected fractions of the scanned rows, and of
	// each row's bytes, that get here.
	Rows  float64 `json:"rows"`
	Width float64 `json:"width"`
	// Shrinks is true after a filter, join or aggregate, which may drop any
	// row; Grows after a join or lateral view, which may multiply rows.
	Shrinks bool `json:"shrinks,omitempty"`
	Grows   bool `json:"grows,omitempty"`
	// Reshaped is true unless each column is a plain copy of a stored one.
	Reshaped bool `json:"reshaped,omitempty"`
	// MaxRows bounds the rows, after a LIMIT or a total; 0 is no bound.
	MaxRows int64 `json:"max_rows,omitempty"`
	// Summarized is true once the rows have become the column statistics of a target.
	Summarized bool `json:"summarized,omitempty"`
}

// Lineage is how the rows of a feed come from those of its tables.
type Lineage struct {
	// Stored holds, for each column that is written, the column that it copies, or the zero Column.
	Stored []Column `json:"stored"`
	// Computed holds the length of the others, by place. An older snapshot has none.
	Computed map[int]Length `json:"computed,omitempty"`
	// Kept is the fraction of rows expected to pass the filters before any aggregate.
	Kept float64 `json:"kept"`
	// Filtered is true after a filter that tests for more than NULL.
	Filtered bool `json:"filtered,omitempty"`
	// Lookups holds the other table's key in each join. Multiplied is true after
	// a join without such a key, or anything else that may repeat rows.
	Lookups    []Column `json:"lookups,omitempty"`
	Multiplied bool     `json:"multiplied,omitempty"`
	// Exploded is true after a table function, which makes any number of rows of one.
	Exploded bool `json:"exploded,omitempty"`
	// GroupKeys are those of the last aggregate, if Grouped.
	Grouped   bool   `json:"grouped,omitempty"`
	GroupKeys []Expr `json:"group_keys,omitempty"`
}

// NoInsert is Sink.Insert for scratch files and query results.
const NoInsert = -1

// Sink is an operator that writes files.
type Sink struct {
	// Insert is the place in Statement.Inserts of the write served, or NoInsert.
	Insert int `json:"insert"`
	// Sorted is true where rows arrive partition by partition, so that one
	// file is open at a time.
	Sorted bool `json:"sorted,omitempty"`
	// Subdirectory is true for a UNION ALL branch that has its own directory.
	Subdirectory bool `json:"subdirectory,omitempty"`
	// Types holds those of a query's columns, where the plan is of the query without its target.
	Types []string `json:"types,omitempty"`
	// Feeds has one entry for each UNION ALL branch that reaches the sink.
	Feeds []Feed `json:"feeds"`
}

// Feed is one stream of rows into a sink.
type Feed struct {
	Flow
	// Columns are the values of the dynamic partition columns.
	Columns []Expr `json:"columns,omitempty"`
	// Filters and Matches are the tests and the joins' keys that the rows of a dynamic insert have passed.
	Filters []Expr  `json:"filters,omitempty"`
	Matches []Match `json:"matches,omitempty"`
	// Lineage is nil for scratch files, and in a plan that is sketched or from an older snapshot.
	Lineage *Lineage `json:"lineage,omitempty"`
	// Fanout is the most reducers that rows of one target partition can reach;
	// 0 is all of them.
	Fanout int64 `json:"fanout,omitempty"`
	// BySourcePartition is true where each source partition goes to one reducer.
	BySourcePartition bool `json:"by_source_partition,omitempty"`
}

// Match says that a join leaves only rows whose key is NULL, or among the values of another.
type Match struct {
	Key   Expr `json:"key"`
	Among Expr `json:"among"`
}

// Expr is a value in terms of the columns of scanned tables.
type Expr struct {
	// Text is Hive's rendering, with each column written as «scan.name».
	Text    string   `json:"text"`
	Columns []Column `json:"columns,omitempty"`
	// Opaque is true where the value depends on more than Columns.
	Opaque bool `json:"opaque,omitempty"`
}

// Constant reports whether every row has the same value.
func (e Expr) Constant() bool { return !e.Opaque && len(e.Columns) == 0 }

// Feeds returns every stream of rows that reaches an insert.
func (p *Plan) Feeds(insert int) []Feed {
	var feeds []Feed
	for _, stage := range p.Stages {
		for _, sink := range stage.Sinks {
			if sink.Insert == insert {
				feeds = append(feeds, sink.Feeds...)
			}
		}
	}
	return feeds
}

// HasSink reports whether any sink passes the test.
func (p *Plan) HasSink(test func(Sink) bool) bool {
	return slices.ContainsFunc(p.Stages, func(stage Stage) bool { return slices.ContainsFunc(stage.Sinks, test) })
}

// Column is a column of one of a plan's scans.
type Column struct {
	Scan int    `json:"scan"`
	Name string `json:"name"`
}

// Expr returns the value that is a plain copy of the column.
func (c Column) Expr() Expr {
	return Expr{Text: fmt.Sprintf("«%d.%s»", c.Scan, c.Name), Columns: []Column{c}}
}
