// Package formula counts the values that an expression of a plan can take, from
// its form, the filters and joins before it, and what is known of its columns.
package formula

import (
	"cmp"
	"slices"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/schema"
)

// Domain is what is known of some values. The zero Domain knows nothing.
type Domain struct {
	Count    hive.Range
	Evidence hive.Evidence
	// Rough is true where the count may well be anywhere up to its high end.
	Rough bool
	// AtMost is true where a function may have made any fewer values of those that were counted.
	AtMost bool
	// Listed, unless nil, holds every value that can occur, and perhaps some that do not.
	Listed []Value
	// NotNegative is true where no value is below zero.
	NotNegative bool
	// Times is true for timestamps, of which one day has any number.
	Times bool
}

// The kinds of evidence that an expression gives of itself.
const (
	ByConstants hive.Evidence = "constants"
	BySource    hive.Evidence = "source partitions"
	ByFormula   hive.Evidence = "the column's formula"
	ByFilter    hive.Evidence = "the statement's filter"
)

// Known reports whether there is a count.
func (d Domain) Known() bool { return d.Evidence != hive.NoEvidence }

// mostListed bounds the work for one expression. It is past any limit on partitions that is raised.
const mostListed = 20_000

// Whole lists the whole numbers from one to another, or returns nil if they are too many.
func Whole(first, last int64) (listed []Value) {
	for n := first; n <= last && float64(last)-float64(first) < mostListed; n++ {
		listed = append(listed, Number(float64(n)))
	}
	return listed
}

// Within returns the domain once its values are known to be among these.
func (d Domain) Within(listed []Value, evidence hive.Evidence) Domain {
	if listed == nil {
		return d
	}
	d.Listed = distinct(listed)
	n := int64(len(d.Listed))
	switch {
	case !d.Known() || n < d.Count.Expected:
		d.Count, d.Evidence = hive.Range{Low: min(1, n), Expected: n, High: n}, weaker(d.hint(), evidence)
		d.Rough = false
	case n <= d.Count.High:
		if d.Rough || d.Evidence == hive.ByStatistics { // An estimate that comes near them all most likely is them all.
			d.Count.Expected = n
		}
		d.Count.High, d.Rough = n, false
	}
	return d
}

// hint returns the evidence if whatever follows from it is a hint too.
func (d Domain) hint() hive.Evidence {
	if d.Evidence.Hint() {
		return d.Evidence
	}
	return BySource
}

// orNull allows for NULL, which has a partition of its own.
func (d Domain) orNull() Domain {
	if d.Known() && !slices.Contains(d.Listed, Value{}) {
		d.Count.High++
	}
	return d
}

func distinct(values []Value) []Value {
	seen := map[Value]bool{}
	return slices.DeleteFunc(append([]Value{}, values...), func(v Value) bool {
		defer func() { seen[v] = true }()
		return seen[v]
	})
}

// weaker returns the evidence to name for a count that rests on both.
func weaker(a, b hive.Evidence) hive.Evidence {
	if a.Hint() || b == BySource || b == ByConstants && a != hive.NoEvidence {
		return cmp.Or(a, b)
	}
	return b
}

// mostValues is past anything that Hive can write, and keeps products from overflowing.
const mostValues = 1 << 31

// Times multiplies two counts.
func Times(a, b int64) int64 { return min(min(a, mostValues)*min(b, mostValues), mostValues) }

// Combined returns the domain of the pairs of two domains' values.
func Combined(a, b Domain) Domain {
	if !a.Known() || !b.Known() {
		return Domain{}
	}
	expected := Times(a.Count.Expected, b.Count.Expected)
	return Domain{
		Count:    hive.Range{Low: min(max(a.Count.Low, b.Count.Low), expected), Expected: expected, High: Times(a.Count.High, b.Count.High)},
		Evidence: weaker(a.Evidence, b.Evidence), Rough: a.Rough || b.Rough, AtMost: a.AtMost || b.AtMost,
	}
}

// Either returns the domain of the values of two together, which may be the same ones or others.
func Either(a, b Domain) Domain {
	if !a.Known() || !b.Known() {
		return Domain{}
	}
	both := Domain{Count: a.Count.Max(b.Count), Evidence: weaker(a.Evidence, b.Evidence), NotNegative: a.NotNegative && b.NotNegative}
	both.Count.High, both.Rough, both.AtMost = a.Count.High+b.Count.High, true, a.AtMost || b.AtMost
	if min(a.Count.High, b.Count.High) <= 1 { // A constant is commonly there to differ from the others.
		both.Count.Expected, both.Rough = a.Count.Expected+b.Count.Expected, a.Rough || b.Rough
	}
	if a.Listed == nil || b.Listed == nil {
		return both
	}
	listed := slices.Concat(a.Listed, b.Listed)
	for i, v := range listed {
		if v.kind == text && v.numeric().String() == v.text {
			listed[i] = v.numeric() // 7 and '7' name one partition.
		}
	}
	return both.Within(listed, both.Evidence)
}

// One is the domain of a constant whose value does not matter.
func One() Domain { return Domain{Count: hive.Exactly(1), Evidence: BySource} }

// Spanning returns the domain of a column whose values lie within an extent.
func (d Domain) Spanning(e schema.Extent) Domain {
	if !e.Known {
		return d
	}
	listed := Whole(e.Least, e.Most)
	if e.Dates {
		listed = days(e.Least, e.Most, time.DateOnly)
	}
	if d.NotNegative = e.Least >= 0; listed != nil && e.HasNull {
		listed = append(listed, Value{})
	}
	return d.Within(listed, d.Evidence)
}

// OfPartition returns the value that a partition's name holds.
func OfPartition(value string, numeric bool) Value {
	switch {
	case value == hive.DefaultPartition:
		return Value{}
	case numeric:
		return Text(value).numeric()
	}
	return Text(value)
}
