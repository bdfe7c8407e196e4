package explain

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/hiveset/hiveset/hive"
)

// bounds are the filters and joins that limit the values of a row's columns.
type bounds struct {
	filters []hive.Expr
	matches []hive.Match
}

// mostBounds keeps a feed small under hundreds of joins.
const mostBounds = 64

func (b bounds) with(other bounds) bounds {
	filters, matches := slices.Concat(b.filters, other.filters), slices.Concat(b.matches, other.matches)
	return bounds{filters[:min(len(filters), mostBounds)], matches[:min(len(matches), mostBounds)]}
}

var joinCondition = regexp.MustCompile(`^(Inner|Left Semi|Left Outer|Right Outer) Join ?(\d+) to (\d+)`)

// boundsOfJoin returns those of a join's inputs, and what its keys add.
func (b *builder) boundsOfJoin(operator *node, inputs []row) (all bounds) {
	var scans []int
	keys := make([][]hive.Expr, len(inputs))
	for i, input := range inputs {
		// Tez feeds both sides of a self-join from one scan, whose columns then cannot be told apart.
		if slices.ContainsFunc(input.flow.Scans, func(scan int) bool { return slices.Contains(scans, scan) }) {
			return bounds{}
		}
		scans, all = append(scans, input.flow.Scans...), all.with(input.bounds)
		keys[i] = b.evaluateList(operator.child("keys:").after(strconv.Itoa(i)+" "), input)
	}
	for _, line := range operator.child("condition map:").all() {
		match := joinCondition.FindStringSubmatch(line.text)
		if match == nil || int(max(count(match[2]), count(match[3]))) >= len(keys) {
			continue
		}
		left, right := keys[count(match[2])], keys[count(match[3])]
		for i := range min(len(left), len(right)) {
			if match[1] != "Left Outer" {
				all = all.with(bounds{matches: []hive.Match{{Key: left[i], Among: right[i]}}})
			}
			if match[1] != "Right Outer" {
				all = all.with(bounds{matches: []hive.Match{{Key: right[i], Among: left[i]}}})
			}
		}
	}
	return all
}
