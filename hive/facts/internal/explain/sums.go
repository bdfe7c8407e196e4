package explain

import (
	"regexp"
	"strings"
)

var (
	sumCall = regexp.MustCompile(`(?:^|, )(?:sum|avg)\(`)
	// A partial sum has the type of its result, and a partial average names that of its input.
	inexactPartial = regexp.MustCompile(`\(type: double\)|input:(?:double|float|string|varchar|char|timestamp)`)
)

func gathersStatistics(groupBy *node) bool {
	aggregations := groupBy.attribute("aggregations")
	return strings.Contains(aggregations, "compute_stats(") || strings.Contains(aggregations, "compute_bit_vector")
}

// exactSums reports whether no sum or average of the plan adds floating-point
// numbers, whose rounding follows the order of the rows. The types show only
// where mappers send partial results to a shuffle.
func exactSums(bodies *node) bool {
	exact := true
	bodies.visit(func(n *node) {
		aggregations := n.attribute("aggregations")
		switch mode := n.attribute("mode"); {
		case strings.HasPrefix(n.text, "window function: GenericUDAFSumDouble"), strings.HasPrefix(n.text, "window function: GenericUDAFAverageEvaluatorDouble"):
			exact = false
		case n.text != "Group By Operator" || !sumCall.MatchString(aggregations):
		case gathersStatistics(n):
		case mode == "hash":
			shuffle := n.child("Reduce Output Operator")
			distinct := strings.Contains(aggregations, "sum(DISTINCT") || strings.Contains(aggregations, "avg(DISTINCT")
			exact = exact && shuffle != nil && !distinct && !inexactPartial.MatchString(shuffle.attribute("value expressions"))
		case mode != "mergepartial" && mode != "partials":
			exact = false
		}
	})
	return exact
}
