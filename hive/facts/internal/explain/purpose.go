package explain

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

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
