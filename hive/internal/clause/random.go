package clause

import "slices"

// DistributesRandomly reports whether a DISTRIBUTE BY or CLUSTER BY depends on rand() or uuid().
func (l *Layout) DistributesRandomly() bool {
	if !slices.ContainsFunc(l.Calls, func(c Call) bool { return c.Name == "rand" || c.Name == "uuid" }) {
		return false
	}
	random, i := l.randomAliases(), 0
	for _, c := range l.Clauses {
		if c.Word != "distribute" && c.Word != "cluster" {
			continue
		}
		for i = max(i, c.Start); i < c.End; i++ {
			if random[source(l.Tokens, i)] {
				return true
			}
		}
	}
	return false
}

// randomCall stands for rand() and uuid() among column names.
const randomCall = "()"

// source returns the column that the token at i draws on, or randomCall, or "".
func source(t *Tokens, i int) string {
	switch {
	case t.Match(i, "rand", "("), t.Match(i, "uuid", "("):
		return randomCall
	case t.IsName(i) && t.At(i+1) != "(" && t.At(i+1) != ".":
		return t.Name(i)
	}
	return ""
}

// randomAliases returns randomCall and every alias computed from it. Aliases are matched by name across all subqueries.
func (l *Layout) randomAliases() map[string]bool {
	feeds := map[string][]string{}
	for _, c := range l.Clauses {
		if c.Word != "select" {
			continue
		}
		items, _ := selectItems(l.Tokens, c)
		for _, it := range items {
			for j := it.Expression.Start; j < it.Expression.End && it.Name != "" && l.At(j) != "select"; j++ {
				feeds[source(l.Tokens, j)] = append(feeds[source(l.Tokens, j)], it.Name)
			}
		}
	}
	random := map[string]bool{randomCall: true}
	for queue := []string{randomCall}; len(queue) > 0; queue = queue[1:] {
		for _, alias := range feeds[queue[0]] {
			if !random[alias] {
				random[alias] = true
				queue = append(queue, alias)
			}
		}
	}
	return random
}
