package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// reduce adds the stage that runs a Reduce Operator Tree on these outputs.
func (b *builder) reduce(name string, job int, tree *node, inputs []*output, broadcast func(*node, int) []row) *task {
	shuffle := &hive.Shuffle{}
	t := &task{stage: b.addStage(hive.Stage{Name: name, Job: job, Shuffle: shuffle}), broadcast: broadcast}
	for _, input := range inputs {
		b.addToShuffle(shuffle, input)
	}
	shuffle.Purpose = purposeOf(tree, shuffle, inputs)
	for _, operator := range tree.operators() {
		if isShuffleJoin(operator) {
			b.walkUnder(t, operator, b.shuffleJoin(operator, inputs))
		} else {
			b.walk(t, operator, b.received(tree, operator, inputs))
		}
	}
	return t
}

func isShuffleJoin(operator *node) bool {
	return operator.text == "Join Operator" || operator.text == "Merge Join Operator"
}

func (b *builder) addToShuffle(shuffle *hive.Shuffle, input *output) {
	operator := input.operator
	_, bytes := statistics(operator)
	shuffle.EstimatedBytes += bytes
	shuffle.Elastic = operator.attribute("auto parallelism") == "true"
	if operator.attribute("Map-reduce partition columns") == "" {
		// ORDER BY and SORT BY print alike; only the first is held to one reducer.
		shuffle.Single = operator.attribute("key expressions") == "" || !b.options.SortBy
	}
	for _, r := range input.rows {
		sent := slices.Concat(expr.List(operator.attribute("key expressions")), expr.List(operator.attribute("value expressions")))
		shuffle.Flows, shuffle.Routes = append(shuffle.Flows, r.carrying(b.padded(nil, len(sent)))), append(shuffle.Routes, b.routeOf(operator, r))
	}
}

// distributed returns an output's rows with the keys that route them.
func (b *builder) distributed(input *output) []row {
	rows := slices.Clone(input.rows)
	for i, r := range rows {
		rows[i].keys = b.evaluateList(input.operator.attribute("Map-reduce partition columns"), r)
	}
	return rows
}

func (b *builder) shuffleJoin(operator *node, inputs []*output) []row {
	sides := make([][]row, len(operator.child("condition map:").all())+1)
	carrier, most := 0, int64(-1)
	for _, input := range inputs {
		tag := min(int(count(input.operator.attribute("tag"))), len(sides)-1)
		sides[tag] = append(sides[tag], b.distributed(input)...)
		if _, bytes := statistics(input.operator); bytes > most {
			carrier, most = tag, bytes
		}
	}
	return b.join(operator, sides, carrier)
}

var valueColumn = regexp.MustCompile(`VALUE\._col(\d+)`)

// received returns the rows as a reducer names them: KEY.x and VALUE.x.
func (b *builder) received(tree, first *node, inputs []*output) []row {
	// Values keep the numbers that they had before unused ones were pruned.
	var numbers []int64
	tree.visit(func(n *node) {
		for _, match := range valueColumn.FindAllStringSubmatch(n.text, -1) {
			numbers = append(numbers, count(match[1]))
		}
	})
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)

	var rows []row
	for _, input := range inputs {
		for _, sent := range b.distributed(input) {
			var names []string
			var values []hive.Expr
			add := func(name string, value hive.Expr) { names, values = append(names, name), append(values, value) }
			for i, key := range expr.List(input.operator.attribute("key expressions")) {
				value := b.evaluate(key, sent)
				add(fmt.Sprintf("KEY.reducesinkkey%d", i), value)
				if first.text == "Select Operator" && strings.HasPrefix(key, "_col") {
					add("KEY."+key, value) // Sorted dynamic partitioning keeps the sender's names.
				} else if first.text != "Select Operator" {
					add(fmt.Sprintf("KEY._col%d", i), value)
				}
			}
			if sentValues := b.evaluateList(input.operator.attribute("value expressions"), sent); len(sentValues) == len(numbers) {
				for i, value := range sentValues {
					add(fmt.Sprintf("VALUE._col%d", numbers[i]), value)
				}
			}
			rows = append(rows, sent.with(names, values))
		}
	}
	return rows
}

// purposeOf tells why a reducer gets the rows that it does, from the operators that it runs.
func purposeOf(tree *node, shuffle *hive.Shuffle, inputs []*output) hive.Purpose {
	if len(tree.operators()) == 0 || len(inputs) == 0 {
		return ""
	}
	first := tree.operators()[0]
	keyless := !slices.ContainsFunc(shuffle.Routes, func(route hive.Route) bool {
		return slices.ContainsFunc(route.Keys, func(key hive.Expr) bool { return !key.Constant() })
	})
	switch {
	case isShuffleJoin(first) && keyless:
		return hive.ForProduct
	case first.text == "Group By Operator" && strings.Contains(first.attribute("aggregations"), "(DISTINCT "):
		return hive.ForDistinct
	case keyless && (first.text == "PTF Operator" || first.child("PTF Operator") != nil):
		return hive.ForWindow
	case shuffle.Single && first.text == "Select Operator" && inputs[0].operator.attribute("key expressions") != "":
		return hive.ForOrder
	}
	return ""
}

// routeOf describes how one branch's rows leave a Reduce Output Operator.
func (b *builder) routeOf(operator *node, r row) hive.Route {
	return hive.Route{
		Keys:     b.evaluateList(operator.attribute("Map-reduce partition columns"), r),
		Thinned:  r.thinned || r.flow.MaxRows > 0 || operator.attribute("TopN") != "",
		Filtered: r.lineage.Filtered || len(r.flow.Scans) > 1, SendsNull: !r.dropsNull,
	}
}
