package hql

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
)

// Reliance is a way in which a query's rows follow how its work is shared among tasks.
type Reliance string

// The reliances. Snapshots store their names.
const (
	// OnSplits is for rows that are taken from each split.
	OnSplits Reliance = "splits"
	// OnSeed, OnScript and OnState are for what each task starts anew, and carries from row to row.
	OnSeed   Reliance = "seed"
	OnScript Reliance = "script"
	OnState  Reliance = "state"
	// OnUnknown is for a function or a view that may be any of those.
	OnUnknown Reliance = "unknown"
	// OnFiles is for a virtual column.
	OnFiles Reliance = "files"
	// OnOrder is for what takes rows in the order of their arrival, where they tie. With OnOpenOrder they all do.
	OnOrder     Reliance = "order"
	OnOpenOrder Reliance = "open-order"
)

// Traits are what a query's text, at any depth, says about running it another way.
type Traits struct {
	// Relies names the first cause of each reliance, such as "TABLESAMPLE". Traits share it: do not change it.
	Relies map[Reliance]string `json:"relies,omitempty"`
	// Sorted reports ORDER BY, SORT BY or CLUSTER BY, SortedByTask the last two, and SortedWithin any in a subquery.
	Sorted       bool `json:"sorted,omitempty"`
	SortedByTask bool `json:"sorted_by_task,omitempty"`
	SortedWithin bool `json:"sorted_within,omitempty"`
	// Random reports a value that a retried task would draw anew.
	Random bool `json:"random,omitempty"`
	// RunsCode reports a streaming script, or a call of a Java method by name.
	RunsCode bool `json:"runs_code,omitempty"`
}

// Relying returns the traits with one more reliance.
func (t Traits) Relying(on Reliance, cause string) Traits {
	if t.Relies[on] == "" {
		relies := map[Reliance]string{on: cause}
		maps.Copy(relies, t.Relies)
		t.Relies = relies
	}
	return t
}

// With returns the traits of a query that holds both.
func (t Traits) With(other Traits) Traits {
	for on, cause := range other.Relies {
		t = t.Relying(on, cause)
	}
	t.Sorted, t.SortedByTask = t.Sorted || other.Sorted, t.SortedByTask || other.SortedByTask
	t.SortedWithin = t.SortedWithin || other.SortedWithin
	t.Random, t.RunsCode = t.Random || other.Random, t.RunsCode || other.RunsCode
	return t
}

// FollowsFiles names what would give other rows if the same input lay in other files, or returns "".
func (t Traits) FollowsFiles() string {
	for _, on := range []Reliance{OnSplits, OnSeed, OnScript, OnState, OnUnknown, OnFiles} {
		if cause := t.Relies[on]; cause != "" {
			return cause
		}
	}
	return ""
}

func traitsOf(l *clause.Layout) (t Traits) {
	for _, c := range l.Clauses {
		t.Sorted, t.SortedByTask = t.Sorted || c.Sorts(), t.SortedByTask || c.Sorts() && c.Word != "order"
		t.SortedWithin = t.SortedWithin || c.Sorts() && c.Nested
	}
	for i, window := range l.Windows() {
		t.noteCall(l.Calls[i], l.At(l.Calls[i].Open+1) == ")")
		t.noteOrder(l, l.Calls[i], window)
	}
	if l.Has("limit") {
		t.takesInOrder("LIMIT", l.HasUnorderedLimit())
	}
	for _, mark := range l.Marks {
		if mark == "tablesample" {
			t = t.Relying(OnSplits, "TABLESAMPLE")
		} else {
			t = t.Relying(OnFiles, strings.ToUpper(mark))
		}
	}
	if l.Transforms {
		t, t.RunsCode = t.Relying(OnScript, "TRANSFORM"), true
	}
	return t
}

// noteCall adds the traits of a function, which is bare if it has no arguments.
func (t *Traits) noteCall(called clause.Call, bare bool) {
	name := called.Name
	t.RunsCode = t.RunsCode || slices.Contains([]string{"reflect", "reflect2", "java_method"}, name)
	t.Random = t.Random || name == "rand" || name == "uuid" || name == "unix_timestamp" && bare
	// In DISTRIBUTE BY it only routes rows.
	if name == "rand" && !bare && !called.Distributes {
		*t = t.Relying(OnSeed, "rand() with a seed")
	}
}

// noteOrder adds what a call makes of the order of its rows. Its window may be nil.
func (t *Traits) noteOrder(l *clause.Layout, called clause.Call, window *clause.Window) {
	name, unordered := called.Name, window == nil || !window.Ordered
	switch {
	case positionalFunctions[name]:
		t.takesInOrder(name+"()", window != nil && unordered)
	case listingFunctions[name] && !unlistingFunctions[l.Around(called)]:
		t.takesInOrder(name+"()", unordered && !l.Match(l.Skip(called.Open), "within", "group"))
	case sketchingFunctions[name]:
		t.takesInOrder(name+"()", false)
	case window != nil && window.CountsRows:
		t.takesInOrder("a window of ROWS", unordered)
	}
}

func (t *Traits) takesInOrder(cause string, open bool) {
	if *t = t.Relying(OnOrder, cause); open {
		*t = t.Relying(OnOpenOrder, cause)
	}
}
