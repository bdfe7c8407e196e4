package hql

import "strings"

// Reliance is how far a query's rows follow the way that its work is shared
// among tasks. Each level includes those before it.
type Reliance int

// The levels of reliance. Snapshots store their numbers.
const (
	// OnNothing is for a query whose rows are the same however it is run.
	OnNothing Reliance = iota
	// OnSplits is for one whose rows follow what each mapper reads.
	OnSplits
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

// traits reads the clauses and virtual columns in s. The survey adds the calls.
func (p *parser) traits(s span) {
	t := &p.Traits
	windowEnd := 0
	for i := s.start; i < s.end; i++ {
		if p.at(i) == "(" && (p.isOneOf(i-1, "over", "group") || p.at(i-1) == "as" && p.isOneOf(i+1, "partition", "order", "distribute", "sort")) {
			windowEnd = max(windowEnd, p.skip(i))
		}
		switch word, clause := p.at(i), p.clauseAt(i); {
		case clause == "limit":
			*t = t.Relying(OnTasks, "LIMIT")
		case i >= windowEnd && (clause == "order" || clause == "sort" || clause == "cluster"):
			t.Sorted, t.SortedByTask = true, t.SortedByTask || clause != "order"
		case p.countsRowsOfFrame(i):
			*t = t.Relying(OnTasks, "a window of ROWS")
		case word == "binary":
			t.NestedOrBinary = true
		case word == "tablesample" && !p.match(i+1, "(", "bucket"):
			*t = t.Relying(OnFiles, "TABLESAMPLE")
		case p.isName(i) && strings.Contains(word, "__") && virtualColumns[p.name(i)]:
			*t = t.Relying(OnFiles, strings.ToUpper(p.name(i)))
		}
	}
	if p.Transform {
		*t, t.RunsCode = t.Relying(OnFiles, "TRANSFORM"), true
	}
}

var virtualColumns = wordSet("input__file__name block__offset__inside__file row__offset__inside__block row__id raw__data__size")

// countsRowsOfFrame reports a frame that may part rows which sort alike.
func (t *tokens) countsRowsOfFrame(i int) bool {
	if t.at(i) != "rows" || t.match(i+1, "between", "unbounded", "preceding", "and", "unbounded", "following") {
		return false
	}
	return t.isOneOf(i+1, "between", "unbounded", "current") || t.at(i+2) == "preceding"
}

// noteCall adds the traits of a function whose arguments open at i.
func (v *surveyor) noteCall(name string, open int) {
	t := &v.Traits
	bare := v.at(open+1) == ")"
	t.NestedOrBinary = t.NestedOrBinary || nestedOrBinaryFunctions[name]
	switch {
	case name == "sum", name == "avg":
		t.Sums = true
	case name == "rand" && (bare || open < v.distributeEnd), name == "uuid", name == "unix_timestamp" && bare:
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
