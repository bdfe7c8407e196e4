package hql

import "strings"

// shape is where the top-level parts of a query lie.
type shape struct {
	items []item
	// streams is set for SELECT TRANSFORM, MAP and REDUCE, which take no further item.
	streams bool
	// ordinals are the numbers in GROUP BY 1 and the like.
	ordinals []int
	// sortBy is where SORT BY stands, or the end of the query.
	sortBy int
}

// item is one entry of a select list.
type item struct {
	span
	expression span
	name       string
}

// clauseAt returns the first word of the query clause that starts at i, or "".
func (t *tokens) clauseAt(i int) string {
	if t.kind(i) != tokenWord {
		return ""
	}
	word := t.keyword(i)
	starts := false
	switch word {
	case "select", "where", "having", "union", "intersect", "insert":
		starts = true
	case "from":
		starts = !t.match(i-2, "is", "distinct") && !t.match(i-2, "not", "distinct")
	case "group", "order", "sort", "distribute", "cluster":
		starts = t.at(i+1) == "by"
	case "limit":
		starts = t.isNumber(i+1) || t.kind(i+1) == tokenPlaceholder
	case "except", "minus":
		starts = t.isOneOf(i+1, "select", "all", "distinct", "(")
	case "window":
		starts = t.at(i+2) == "as"
	case "lateral":
		starts = t.isOneOf(i+1, "view", "table")
	case "qualify":
		starts = !t.isOneOf(i+1, ",", "from", "as", ")", "") && !t.isOneOf(i-1, "select", ",", "as")
	}
	if !starts {
		return ""
	}
	return word
}

// clauseEnd returns where the next clause or a closing parenthesis stands, from i on.
func (t *tokens) clauseEnd(i int) int {
	for i < t.count() && t.at(i) != ")" && t.clauseAt(i) == "" {
		i = t.skip(i)
	}
	return i
}

// readShape describes the top level of a query in the Insert.
func (t *tokens) readShape(in *Insert, query span) shape {
	s := shape{sortBy: query.end, streams: t.isOneOf(query.start, "map", "reduce")}
	first := query.start
	for t.at(first) == "(" { // (SELECT ...) UNION ALL (SELECT ...)
		first++
	}
	if first > query.start && t.at(first) == "select" {
		t.readSelect(in, &s, first)
	}
	for i := query.start; i < query.end; i = t.skip(i) {
		switch clause := t.clauseAt(i); clause {
		case "select":
			t.readSelect(in, &s, i)
		case "from":
			in.Join = in.Join || t.hasJoin(span{i, query.end})
		case "union", "intersect", "except", "minus":
			in.Union = true
		case "having":
			in.GroupBy = true
		case "limit":
			in.Limit = true
		case "group", "order", "sort", "distribute", "cluster":
			t.readBy(in, &s, i)
		}
	}
	for _, it := range s.items {
		in.Selected = append(in.Selected, it.name)
		in.SelectedText = append(in.SelectedText, t.written(it.expression))
	}
	return s
}

func (t *tokens) readSelect(in *Insert, s *shape, at int) {
	items, streams := t.selectItems(at)
	if s.items == nil && !s.streams {
		s.items, s.streams = items, streams
	}
	in.GroupBy = in.GroupBy || t.at(at+1) == "distinct"
	for _, it := range items {
		in.GroupBy = in.GroupBy || t.aggregates(it.expression)
	}
}

func (t *tokens) readBy(in *Insert, s *shape, at int) {
	keys := t.split(span{at + 2, t.clauseEnd(at + 2)})
	for _, key := range keys {
		if t.isNumber(key.start) && (key.end == key.start+1 || t.isOneOf(key.start+1, "asc", "desc", "nulls", "with")) {
			s.ordinals = append(s.ordinals, key.start)
		}
	}
	switch t.at(at) {
	case "group":
		in.GroupBy = true
	case "order":
		in.OrderBy = true
	case "sort":
		in.SortBy, s.sortBy = true, at
	default:
		in.DistributeBy = true
		if len(keys) == 1 {
			keys = t.split(t.unwrap(keys[0]))
		}
		for _, key := range keys {
			in.DistributeKeys = append(in.DistributeKeys, t.written(key))
		}
	}
}

// hasJoin looks through the FROM clause that starts s, and into parentheses that hold no query.
func (t *tokens) hasJoin(s span) bool {
	lateral := false
	for i := s.start + 1; i < s.end; {
		switch clause := t.clauseAt(i); {
		case t.keyword(i) == "join", t.at(i) == "," && !lateral:
			return true
		case clause == "lateral":
			lateral = true
		case clause != "":
			return false
		case t.at(i) == "(" && t.isOneOf(i-1, "from", "(") && !t.isOneOf(i+1, "select", "from", "with", "values", "("):
			i++
			continue
		}
		i = t.skip(i)
	}
	return false
}

// selectItems reads the list of the SELECT at i. For TRANSFORM it returns the script's output columns.
func (t *tokens) selectItems(i int) (items []item, streams bool) {
	i++
	if t.isOneOf(i, "all", "distinct") {
		i++
	}
	list := span{i, t.clauseEnd(i)}
	if using := t.find(list, "using"); t.match(i, "transform", "(") && using < list.end {
		columns := span{t.find(span{using, list.end}, "as") + 1, list.end}
		if t.at(columns.start) == "(" && columns.start < list.end {
			columns = t.inside(columns.start)
		}
		for _, column := range t.split(columns) {
			items = append(items, item{column, span{column.start, column.start + 1}, t.name(column.start)})
		}
		return items, true
	}
	for _, entry := range t.split(list) {
		items = append(items, t.selectItem(entry))
	}
	return items, false
}

func (t *tokens) selectItem(s span) item {
	it, last := item{span: s, expression: s}, s.end-1
	switch {
	case t.at(last) == "*":
		it.name = "*"
	case t.at(last) == ")":
		if as := t.find(s, "as"); as < s.end && as > s.start { // explode(m) AS (k, v)
			it.expression.end, it.name = as, "*"
		}
	case !t.isName(last):
	case last > s.start+1 && t.at(last-1) == "as":
		it.expression.end, it.name = last-1, t.name(last)
	case t.isColumn(s):
		it.name = t.name(last)
		if t.kind(last) == tokenQuotedName && strings.ContainsAny(it.name, "*+?|") {
			it.name = "*"
		}
	case last > s.start && t.isBareAlias(last):
		it.expression.end, it.name = last, t.name(last)
	}
	return it
}

// isColumn reports whether s is a column, perhaps qualified.
func (t *tokens) isColumn(s span) bool {
	_, end := t.tableName(s.start)
	return end == s.end && !isDigit(t.at(s.start)[0]) && t.kind(s.end-1) != tokenPlaceholder &&
		!t.isOneOf(s.start, "null", "true", "false", "current_date", "current_timestamp")
}

// isBareAlias reports whether the name that ends a select item is an alias without AS.
func (t *tokens) isBareAlias(i int) bool {
	if t.isNumber(i) || t.kind(i) == tokenPlaceholder || t.isOneOf(i, "end", "null", "true", "false") {
		return false
	}
	if t.isIntervalUnit(i) {
		return false
	}
	if t.kind(i-1) == tokenSymbol {
		return t.isOneOf(i-1, ")", "]")
	}
	return !t.isOneOf(i-1, "and", "or", "not", "like", "rlike", "regexp", "div", "is", "between", "over", "from")
}

// isIntervalUnit reports the last word of INTERVAL '1' DAY, DAY TO SECOND or d + 1 days.
func (t *tokens) isIntervalUnit(i int) bool {
	unit, plural := strings.CutSuffix(t.at(i), "s")
	return timeUnits[unit] && (t.at(i-2) == "interval" || t.at(i-1) == "to" || plural && t.isNumber(i-1) && t.isOneOf(i-2, "+", "-"))
}

var timeUnits = wordSet("year month week day hour minute second")

// aggregates reports a call of one of Hive's aggregate functions without OVER, outside subqueries.
func (t *tokens) aggregates(s span) bool {
	for i := s.start; i < s.end; i++ {
		if t.match(i, "(", "select") {
			i = t.skip(i) - 1
		} else if t.at(i+1) == "(" && aggregateFunctions[t.at(i)] && t.at(t.skip(i+1)) != "over" {
			return true
		}
	}
	return false
}

var aggregateFunctions = wordSet(`count sum avg min max variance var_pop var_samp std stddev stddev_pop
	stddev_samp covar_pop covar_samp corr percentile percentile_approx percentile_cont percentile_disc
	histogram_numeric collect_set collect_list ngrams context_ngrams approx_distinct regr_avgx regr_avgy
	regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
