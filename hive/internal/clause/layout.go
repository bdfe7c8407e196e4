// Package clause is the one reader of a statement's clauses. [Read] takes the words that say what the statement
// is about, and then walks once over its tokens. All that hiveset knows of SQL without asking Hive is in the result.
package clause

import (
	"slices"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Layout says where the parts of a statement lie, as ranges of its tokens.
type Layout struct {
	*Tokens
	// Form is "query", "modify", "use", "drop", "truncate", "load", "alter", "concatenate", "create table" or
	// the like for each Object, "job" for any other statement that may start one, or else "".
	Form    string
	Subject Subject
	// Table is the name of the table that a statement other than a query creates, changes or drops.
	Table lex.Span
	// With is the leading WITH clause, and From the leading FROM clause that all branches share.
	With, From lex.Span
	Branches   []Branch
	// Clauses, References and Calls are those at every depth, in their order.
	Clauses    []*Clause
	References []Reference
	Calls      []Call
	// Marks holds, once and in order, "tablesample" and each virtual column.
	Marks []string
	// Transforms reports a streaming script: TRANSFORM, MAP or REDUCE ... USING.
	Transforms bool
	// second is where another statement starts inside this one, or 0.
	second int
}

// Clause runs from its first word up to the next clause or closing parenthesis.
type Clause struct {
	lex.Span
	Word string
	// InWindow marks one that orders or partitions only a window.
	InWindow bool
	// Nested marks one within brackets.
	Nested bool
	// Groups marks a SELECT with DISTINCT or one of Hive's aggregates, and Joins a FROM of several tables.
	Groups, Joins bool
}

// Reference is one place where a query reads a table, a view or a CTE.
type Reference struct {
	lex.Span
	Name TableName
	CTE  bool
}

// Call is one place where a query calls a function.
type Call struct {
	Name string
	// Start is the index of its name, and Open that of its parenthesis.
	Start, Open int
	// Distributes marks one within DISTRIBUTE BY.
	Distributes bool
}

// Read takes a statement apart. It never fails: placeholders are taken as names or values.
func Read(text string) *Layout {
	l := &Layout{Tokens: Tokenize(text)}
	l.walk(l.readSubject())
	return l
}

// Has reports a clause at any depth that starts with these words.
func (l *Layout) Has(words ...string) bool {
	return slices.ContainsFunc(l.Clauses, func(c *Clause) bool { return l.Match(c.Start, words...) })
}

// Keys returns the expressions of GROUP BY and its like, and none for any other clause.
func (t *Tokens) Keys(c *Clause) []lex.Span {
	if t.At(c.Start+1) != "by" {
		return nil
	}
	return t.Split(lex.Span{Start: c.Start + 2, End: c.End})
}

// ClauseAt returns the first word of the query clause that starts at i, or "".
func (t *Tokens) ClauseAt(i int) string {
	if t.Kind(i) != lex.Word {
		return ""
	}
	word := t.keyword(i)
	starts := false
	switch word {
	case "select", "where", "having", "union", "intersect", "insert":
		starts = true
	case "from":
		starts = !t.Match(i-2, "is", "distinct") && !t.Match(i-2, "not", "distinct")
	case "group", "order", "sort", "distribute", "cluster":
		starts = t.At(i+1) == "by"
	case "limit":
		starts = t.isNumber(i+1) || t.Kind(i+1) == lex.Placeholder
	case "except", "minus":
		starts = t.IsOneOf(i+1, "select", "all", "distinct", "(")
	case "window":
		starts = t.At(i+2) == "as"
	case "lateral":
		starts = t.IsOneOf(i+1, "view", "table")
	case "qualify":
		starts = !t.IsOneOf(i+1, ",", "from", "as", ")", "") && !t.IsOneOf(i-1, "select", ",", "as")
	}
	if !starts {
		return ""
	}
	return word
}

// clauseEnd returns where the next clause or a closing parenthesis stands, from i on.
func (t *Tokens) clauseEnd(i int) int {
	for i < t.Count() && t.At(i) != ")" && t.ClauseAt(i) == "" {
		i = t.Skip(i)
	}
	return i
}
