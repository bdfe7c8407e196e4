package explain

import (
	"regexp"
	"strings"
)

var seeded = regexp.MustCompile(`\brand\([^)]`)

// stateInMappers reports whether the plan runs a script or a seeded rand(), and only in the tasks that read tables.
func stateInMappers(bodies *node) bool {
	inMappers, all := 0, 0
	count := func(total *int) func(*node) {
		return func(n *node) {
			if n.text == "Transform Operator" || strings.Contains(n.text, "rand(") && seeded.MatchString(n.text) {
				*total++
			}
		}
	}
	bodies.visit(count(&all))
	if all == 0 {
		return false
	}
	bodies.visit(func(n *node) {
		if n.text == "TableScan" && n.attribute("alias") != "" { // That of scratch files has none.
			n.visit(count(&inMappers))
		}
	})
	return inMappers == all
}
