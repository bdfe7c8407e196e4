package hql

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

// Reliance is how far a query's rows follow the way that its work is shared
// among tasks. Each level includes those before it, and at 0 the rows are the same however it is run.
type Reliance int

// The levels of reliance. Snapshots store their numbers.
const (
	// OnSplits is for a query whose rows follow what each mapper reads.
	OnSplits Reliance = iota + 1
	// OnTasks is for one whose rows follow the order in which any task gets them.
	OnTasks
	// OnFiles is for one whose rows also follow the files that its input lies in.
	OnFiles
)

// Traits are what a query's text, at any depth, says about running it another way.
type Traits struct {
	Reliance Reliance `json:"reliance,omitempty"`
	// Cause names what the reliance comes from, such as "TABLESAMPLE".
	Cause string `json:"cause,omitempty"`
	// Sums reports sum() or avg(), which rely on the splits if they add floating-point numbers.
	Sums bool `json:"sums,omitempty"`
	// Sorted reports ORDER BY, SORT BY or CLUSTER BY, and SortedByTask the last two.
	Sorted       bool `json:"sorted,omitempty"`
	SortedByTask bool `json:"sorted_by_task,omitempty"`
	// Random reports a value that a retried task would draw anew.
	Random bool `json:"random,omitempty"`
	// RunsCode reports a streaming script, or a call of a Java method by name.
	RunsCode bool `json:"runs_code,omitempty"`
	// NestedOrBinary reports a function that returns an array, a map, a struct or bytes.
	NestedOrBinary bool `json:"nested_or_binary,omitempty"`
}

// Relying returns the traits with a reliance of at least this level.
func (t Traits) Relying(level Reliance, cause string) Traits {
	if level > t.Reliance {
		t.Reliance, t.Cause = level, cause
	}
	return t
}

// With returns the traits of a query that holds both.
func (t Traits) With(other Traits) Traits {
	t = t.Relying(other.Reliance, other.Cause)
	t.Sums, t.Sorted, t.SortedByTask = t.Sums || other.Sums, t.Sorted || other.Sorted, t.SortedByTask || other.SortedByTask
	t.Random, t.RunsCode, t.NestedOrBinary = t.Random || other.Random, t.RunsCode || other.RunsCode, t.NestedOrBinary || other.NestedOrBinary
	return t
}

// traitsOf reads the calls first, since the first cause of a level is the one that is named.
func traitsOf(l *clause.Layout) (t Traits) {
	for _, called := range l.Calls {
		t.noteCall(called, l.At(called.Open+1) == ")")
	}
	for _, mark := range l.Marks {
		switch mark {
		case "binary":
			t.NestedOrBinary = true
		case "limit":
			t = t.Relying(OnTasks, "LIMIT")
		case "rows":
			t = t.Relying(OnTasks, "a window of ROWS")
		default:
			t = t.Relying(OnFiles, strings.ToUpper(mark))
		}
	}
	for _, c := range l.Clauses {
		if !c.InWindow && (c.Word == "order" || c.Word == "sort" || c.Word == "cluster") {
			t.Sorted, t.SortedByTask = true, t.SortedByTask || c.Word != "order"
		}
	}
	if l.Transforms {
		t = t.With(Traits{Reliance: OnFiles, Cause: "TRANSFORM", RunsCode: true})
	}
	return t
}

// noteCall adds the traits of a function, which is bare if it has no arguments.
func (t *Traits) noteCall(called clause.Call, bare bool) {
	name := called.Name
	t.NestedOrBinary = t.NestedOrBinary || nestedOrBinaryFunctions[name]
	switch {
	case name == "sum", name == "avg":
		t.Sums = true
	case name == "rand" && (bare || called.Distributes), name == "uuid", name == "unix_timestamp" && bare:
		t.Random = true // These differ from run to run, or only route rows.
	case name == "rand":
		*t, t.Random = t.Relying(OnFiles, "rand() with a seed"), true
	case roundingAggregates[name]:
		*t = t.Relying(OnSplits, name+"(), whose rounding follows the splits")
	case !orderFreeFunctions[name]:
		*t = t.Relying(OnTasks, name+"()")
		t.RunsCode = t.RunsCode || name == "reflect" || name == "reflect2" || name == "java_method"
	}
}
