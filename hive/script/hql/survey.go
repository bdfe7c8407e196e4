package hql

// surveyor walks a query at every depth for its tables, functions and flags.
// It keeps a stack instead of recursing, so that no nesting is too deep.
type surveyor struct {
	*parser
	scope scope
	outer []scope
	// ctes holds, for each name that WITH defines, the index where its scope ends.
	ctes     map[string]int
	read     map[string]bool
	called   map[string]bool
	shuffles bool
	// distributeEnd is where the latest DISTRIBUTE BY clause ends.
	distributeEnd int
}

// scope is the state inside one pair of parentheses.
type scope struct {
	end int
	// isQuery tells the FROM of a query from that of extract(day FROM d).
	isQuery bool
	// inFrom is set while a comma introduces a table.
	inFrom bool
	// wantsTable is set when the next token starts a table.
	wantsTable bool
}

func (p *parser) survey(s span) {
	v := surveyor{parser: p, scope: scope{end: s.end, isQuery: true},
		ctes: map[string]int{}, read: map[string]bool{}, called: map[string]bool{}}
	for _, table := range p.Reads {
		v.read[table.String()] = true
	}
	branches := p.layout.branches
	for i := s.start; i < s.end; {
		for len(branches) > 0 && branches[0].head.start < i {
			branches = branches[1:]
		}
		if len(branches) > 0 && branches[0].head.start == i {
			i, v.scope.inFrom, v.scope.wantsTable = branches[0].head.end, false, false
		} else {
			i = v.step(i)
		}
	}
	p.traits(s)
	if v.shuffles && (v.called["rand"] || v.called["uuid"]) {
		p.RandomDistribute = p.distributesRandomly(s)
	}
}

// step reads the token at i and returns the index of the next one to read.
func (v *surveyor) step(i int) int {
	wantsTable := v.scope.wantsTable
	v.scope.wantsTable = false
	switch word, clause := v.keyword(i), v.clauseAt(i); {
	case word == "(":
		v.outer = append(v.outer, v.scope)
		isCall := v.isName(i-1) && !notFunctions[v.at(i-1)]
		v.scope = scope{end: v.inside(i).end, isQuery: !isCall && v.at(i+1) == "from", inFrom: wantsTable, wantsTable: wantsTable}
	case word == ")" && len(v.outer) > 0:
		v.scope, v.outer = v.outer[len(v.outer)-1], v.outer[:len(v.outer)-1]
	case clause != "":
		v.clause(i, clause)
	case word == "with":
		v.scope.isQuery, v.scope.inFrom = true, false
		v.skipWith(i, func(name string) { v.ctes[name] = max(v.ctes[name], v.scope.end) })
	case word == "values", word == "map" && !wantsTable && v.at(i+1) != "(", word == "reduce" && !wantsTable:
		v.scope.inFrom = false
	case word == "join":
		v.scope.inFrom, v.scope.wantsTable = true, true
	case word == ",":
		v.scope.wantsTable = v.scope.inFrom
	case word == "using" && v.kind(i+1) == tokenString:
		v.Transform = true
	case word == "using":
		v.scope.wantsTable = v.Kind == Modify && len(v.outer) == 0
	case v.isName(i):
		return v.named(i, wantsTable)
	}
	return i + 1
}

func (v *surveyor) clause(i int, clause string) {
	v.scope.inFrom = clause == "from" && v.scope.isQuery
	v.scope.wantsTable = v.scope.inFrom
	switch clause {
	case "select":
		v.scope.isQuery = true
	case "where":
		v.HasWhere = true
	case "union":
		v.HasUnionAll = v.HasUnionAll || v.at(i+1) == "all"
	case "distribute", "cluster":
		if v.shuffles = true; clause == "distribute" && i >= v.distributeEnd {
			v.distributeEnd = v.clauseEnd(i + 2)
		}
	}
}

// named reads a table, a call or some other name.
func (v *surveyor) named(i int, wantsTable bool) int {
	name, end := v.tableName(i)
	bracket := v.at(end) == "("
	hasProperties := bracket && v.kind(end+1) == tokenString && v.at(end+2) == "="
	switch key := name.String(); {
	case wantsTable && (!bracket || hasProperties):
		cte := name.Database == "" && v.ctes[name.Name] > i
		v.layout.references = append(v.layout.references, reference{span{i, end}, name, cte})
		if !v.read[key] && !cte {
			v.read[key] = true
			v.Reads = append(v.Reads, name)
		}
	case bracket && !notFunctions[key] && !v.isOneOf(i-1, "as", ")", "with") && !v.match(v.skip(end), "as", "(", "select"):
		v.layout.calls = append(v.layout.calls, call{key, i, end})
		if v.noteCall(key, end); !v.called[key] {
			v.called[key] = true
			v.Functions = append(v.Functions, key)
		}
	}
	return end
}

// notFunctions are the keywords that a parenthesis may follow.
var notFunctions = wordSet(`all and any as between by case cast cube distinct div else except exists from group
	having in insert intersect is join like minus not on or over partition regexp rlike rollup select
	serdeproperties set sets some table tablesample then transform union using values when where`)

// distributesRandomly reports whether a DISTRIBUTE BY or CLUSTER BY in s depends on rand() or uuid().
func (t *tokens) distributesRandomly(s span) bool {
	random := t.randomAliases(s)
	end := 0
	for i := s.start; i < s.end; i++ {
		if clause := t.clauseAt(i); i >= end && (clause == "distribute" || clause == "cluster") {
			end = t.clauseEnd(i + 2)
		}
		if i < end && random[t.source(i)] {
			return true
		}
	}
	return false
}

// randomCall stands for rand() and uuid() among column names.
const randomCall = "()"

// source returns the column that the token at i draws on, or randomCall, or "".
func (t *tokens) source(i int) string {
	switch {
	case t.match(i, "rand", "("), t.match(i, "uuid", "("):
		return randomCall
	case t.isName(i) && t.at(i+1) != "(" && t.at(i+1) != ".":
		return t.name(i)
	}
	return ""
}

// randomAliases returns randomCall and every alias computed from it. Aliases are matched by name across all subqueries.
func (t *tokens) randomAliases(s span) map[string]bool {
	feeds := map[string][]string{}
	for i := s.start; i < s.end; i++ {
		if t.clauseAt(i) != "select" {
			continue
		}
		items, _ := t.selectItems(i)
		for _, it := range items {
			for j := it.expression.start; j < it.expression.end && it.name != "" && t.at(j) != "select"; j++ {
				feeds[t.source(j)] = append(feeds[t.source(j)], it.name)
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
