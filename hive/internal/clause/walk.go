package clause

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// walker visits each token of a statement once. It keeps a stack instead of recursing, so that no nesting is too deep.
type walker struct {
	*Layout
	scope scope
	outer []scope
	// entered counts the branches whose heads have been reached.
	entered int
	// ctes holds, for each name that WITH defines, the index where its scope ends.
	ctes map[string]int
	// windowEnd and distributeEnd are where the latest window and DISTRIBUTE BY end.
	windowEnd, distributeEnd int
}

// scope is the state inside one pair of brackets.
type scope struct {
	lex.Span
	// isQuery tells the FROM of a query from that of extract(day FROM d).
	isQuery bool
	// inFrom is set while a comma introduces a table, and wantsTable when the next token starts one.
	inFrom, wantsTable bool
	// lateral is set from LATERAL VIEW on, whose commas join nothing.
	lateral bool
	// selecting is the SELECT that an aggregate would group, and joining the FROM that a join would belong to.
	selecting, joining *Clause
}

// walk reads the statement's top level, and every depth of the query that starts at an index.
func (l *Layout) walk(query int) {
	w := walker{Layout: l, scope: scope{Span: lex.Span{End: l.Count()}, isQuery: true}, ctes: map[string]int{}}
	for i, top, next := 0, 1, query; i < l.Count(); i++ {
		if i == top {
			if top = l.Skip(i); l.second == 0 && l.startsAnother(i) {
				l.second = i
			}
			if i < query && len(l.Branches) == 0 && l.At(i) == "partition" {
				l.notePartition(i)
			}
		}
		if i < query {
			continue
		}
		if w.entered < len(l.Branches) && l.Branches[w.entered].Head.Start <= i {
			next, w.entered = l.Branches[w.entered].Head.End, w.entered+1
			w.scope.inFrom, w.scope.wantsTable, w.scope.joining = false, false, nil
		}
		if w.noteWord(i); i >= next {
			next = w.step(i)
		}
	}
}

// step reads the token at i and returns the index of the next one to read.
func (w *walker) step(i int) int {
	s, wantsTable := &w.scope, w.scope.wantsTable
	s.wantsTable = false
	word := w.keyword(i)
	if s.joining != nil && (word == "join" || word == "," && !s.lateral) {
		s.joining.Joins = true
	}
	switch {
	case word == "(" || word == "[":
		w.enter(i, wantsTable)
	case i == s.End:
		w.scope, w.outer = w.outer[len(w.outer)-1], w.outer[:len(w.outer)-1]
	case w.ClauseAt(i) != "":
		w.beginClause(i, word)
	case word == "with":
		s.isQuery, s.inFrom = true, false
		skipWith(w.Tokens, i, func(name string) { w.ctes[name] = max(w.ctes[name], s.End) })
	case word == "values", word == "map" && !wantsTable && w.At(i+1) != "(", word == "reduce" && !wantsTable:
		s.inFrom = false
	case word == "join":
		s.inFrom, s.wantsTable = true, true
	case word == ",":
		s.wantsTable = s.inFrom
	case word == "using" && w.Kind(i+1) == lex.String:
		w.Transforms = true
	case word == "using":
		s.wantsTable = w.Form == "modify" && len(w.outer) == 0
	case w.IsName(i):
		return w.named(i, wantsTable)
	}
	return i + 1
}

// enter opens the scope of the bracket at i.
func (w *walker) enter(i int, wantsTable bool) {
	inner := scope{Span: w.Inside(i), inFrom: wantsTable, wantsTable: wantsTable, selecting: w.scope.selecting}
	inner.isQuery = w.At(i+1) == "from" && (!w.IsName(i-1) || notFunctions[w.At(i-1)])
	if w.IsOneOf(i-1, "from") && !w.IsOneOf(i+1, "select", "from", "with", "values", "(") {
		inner.joining = w.scope.joining
	}
	if w.IsOneOf(i-1, "over", "group") || w.At(i-1) == "as" && w.IsOneOf(i+1, "partition", "order", "distribute", "sort") {
		w.windowEnd = max(w.windowEnd, inner.End)
	}
	w.scope, w.outer = inner, append(w.outer, w.scope)
}

func (w *walker) beginClause(i int, word string) {
	s, c := &w.scope, &Clause{Span: lex.Span{Start: i, End: w.clauseEnd(i + 1)}, Word: word, InWindow: i < w.windowEnd, Nested: len(w.outer) > 0}
	w.Clauses = append(w.Clauses, c)
	s.inFrom = word == "from" && s.isQuery
	if s.wantsTable, s.lateral = s.inFrom, word == "lateral"; !s.lateral {
		s.joining = nil
	}
	switch word {
	case "select":
		if s.isQuery, s.selecting, c.Groups = true, c, w.At(i+1) == "distinct"; w.Match(i+1, "transform", "(") {
			s.selecting = nil
		}
	case "from":
		s.joining = c
	case "distribute":
		w.distributeEnd = max(w.distributeEnd, c.End)
	}
	if i == w.From.Start && w.From.End > i {
		for n := range w.Branches {
			w.Branches[n].Clauses = []*Clause{c}
		}
	} else if w.entered > 0 {
		offer(w.Tokens, &w.Branches[w.entered-1], c, s.Start)
	}
}

// named reads a table, a call or some other name.
func (w *walker) named(i int, wantsTable bool) int {
	end := w.nameEnd(i)
	bracket := w.At(end) == "("
	if !wantsTable && !bracket {
		return end
	}
	name, _ := w.TableName(i)
	hasProperties := bracket && w.Kind(end+1) == lex.String && w.At(end+2) == "="
	switch key := name.String(); {
	case wantsTable && (!bracket || hasProperties):
		w.References = append(w.References, Reference{lex.Span{Start: i, End: end}, name, name.Database == "" && w.ctes[name.Name] > i})
	case !notFunctions[key] && !w.IsOneOf(i-1, "as", ")", "with") && !w.Match(w.Skip(end), "as", "(", "select"):
		w.Calls = append(w.Calls, Call{key, i, end, end < w.distributeEnd})
	}
	return end
}

// noteWord acts on the words that count wherever they stand, in a dotted name or an insert's head too.
func (w *walker) noteWord(i int) {
	switch word, list := w.At(i), w.scope.selecting; {
	case word == "tablesample" && !w.Match(i+1, "(", "bucket"):
		w.mark(word)
	case w.IsName(i) && strings.Contains(word, "__") && virtualColumns[w.Name(i)]:
		w.mark(w.Name(i))
	case list != nil && i < list.End && w.At(i+1) == "(" && aggregateFunctions[word] && w.At(w.Skip(i+1)) != "over":
		list.Groups = true
	}
}

func (w *walker) mark(word string) {
	if !slices.Contains(w.Marks, word) {
		w.Marks = append(w.Marks, word)
	}
}

var virtualColumns = WordSet("input__file__name block__offset__inside__file row__offset__inside__block row__id raw__data__size")

// notFunctions are the keywords that a parenthesis may follow.
var notFunctions = WordSet(`all and any as between by case cast cube distinct div else except exists from group
	having in insert intersect is join like minus not on or over partition regexp rlike rollup select
	serdeproperties set sets some table tablesample then transform union using values when where`)

var aggregateFunctions = WordSet(`count sum avg min max variance var_pop var_samp std stddev stddev_pop
	stddev_samp covar_pop covar_samp corr percentile percentile_approx percentile_cont percentile_disc
	histogram_numeric collect_set collect_list ngrams context_ngrams approx_distinct regr_avgx regr_avgy
	regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy`)
