package clause

import (
	"slices"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Heading is what an insert says in front of its query.
type Heading struct {
	// Target has only Written, the quoted path, for a directory.
	Target                       TableName
	Directory, Overwrite, Values bool
	// UnknownSpec reports a placeholder that may stand for all or part of the PARTITION clause.
	UnknownSpec bool
	Partition   []PartitionColumn
	// Columns is the column list after the target, in lower case.
	Columns []string
}

// Branch is one INSERT clause with its query, or the like part of CREATE TABLE AS SELECT.
type Branch struct {
	Heading
	// Head runs from INSERT up to the query, or up to With, a WITH clause between the two.
	Head, With, Query lex.Span
	// Clauses are those of the query's top level, after the FROM that all branches share.
	Clauses []*Clause
	// Items are those of its first SELECT.
	Items []Item
	// Streams is set for SELECT TRANSFORM, MAP and REDUCE, which take no further item.
	Streams bool
}

// PartitionColumn is one entry of a PARTITION clause.
type PartitionColumn struct {
	// Name is in lower case, and Value is unquoted.
	Name, Value string
	Static      bool
}

// Has reports a clause at the top level that starts with one of these words.
func (b *Branch) Has(words ...string) bool {
	return slices.ContainsFunc(b.Clauses, func(c *Clause) bool { return slices.Contains(words, c.Word) })
}

// readBranches finds the heads of the query that starts with SELECT, INSERT, FROM or WITH at i.
func (l *Layout) readBranches(i int) {
	l.With = lex.Span{Start: i, End: skipWith(l.Tokens, i, nil)}
	rest := lex.Span{Start: l.With.End, End: l.Count()}
	next := l.find(rest, "insert")
	if l.At(rest.Start) == "from" && next < rest.End {
		l.From = lex.Span{Start: rest.Start, End: min(next, l.find(rest, "select"))}
	}
	for next < rest.End {
		b, query := insertHead(l.Tokens, next+1)
		b.Head = lex.Span{Start: next, End: min(query, rest.End)}
		b.UnknownSpec = b.UnknownSpec || !b.Directory && l.hasTagWithin(b.Head)
		next = l.find(lex.Span{Start: b.Head.End, End: rest.End}, "insert")
		l.addBranch(b, lex.Span{Start: b.Head.End, End: next})
	}
}

// skipWith returns the index after the WITH clause at i, if there is one, and reports each name that it defines.
func skipWith(t *Tokens, i int, define func(name string)) int {
	end := i
	for separator := "with"; t.At(end) == separator && t.IsName(end+1); separator = "," {
		as := end + 2
		if t.At(as) == "(" {
			as = t.Skip(as)
		}
		if !t.Match(as, "as", "(") {
			break
		}
		if define != nil {
			define(t.Name(end + 1))
		}
		end = t.Skip(as + 1)
	}
	return end
}

// insertHead reads what follows the word INSERT and returns where the query starts.
func insertHead(t *Tokens, i int) (b Branch, query int) {
	b.Overwrite = t.accept(&i, "overwrite")
	if !b.Overwrite && !t.accept(&i, "into") && t.Kind(i) == lex.Placeholder && t.At(i+1) != "." {
		i++ // INSERT ${mode} TABLE
	}
	if t.accept(&i, "local", "directory") || b.Overwrite && t.accept(&i, "directory") {
		b.Directory, b.Target.Written = true, t.Between(i, i+1)
		for i < t.Count() && !startsQuery(t, i) && t.At(i) != "insert" {
			i = t.Skip(i) // ROW FORMAT and STORED AS
		}
		return b, i
	}
	t.accept(&i, "table")
	b.Target, i = t.TableName(i)
	for {
		switch {
		case t.accept(&i, "partition"):
			if t.At(i) == "(" {
				partitionSpec(t, &b, i)
				i = t.Skip(i)
			}
		case t.accept(&i, "if", "not", "exists"):
		case t.Kind(i) == lex.Placeholder:
			b.UnknownSpec = b.UnknownSpec || len(b.Partition) == 0
			i++
		case t.At(i) == "(" && !startsQuery(t, i):
			b.Columns = t.firstNames(i)
			i = t.Skip(i)
		default:
			return b, i
		}
	}
}

func startsQuery(t *Tokens, i int) bool {
	if t.At(i) == "(" {
		return t.IsOneOf(i+1, "select", "from", "with", "values", "(")
	}
	return t.IsOneOf(i, "select", "from", "values", "reduce") ||
		t.At(i) == "map" && t.At(i+1) != "keys" || t.At(i) == "with" && t.At(i+1) != "serdeproperties"
}

func partitionSpec(t *Tokens, b *Branch, open int) {
	for _, entry := range t.Split(t.Inside(open)) {
		column := PartitionColumn{Name: t.Name(entry.Start), Static: t.At(entry.Start+1) == "="}
		if column.Static {
			column.Value = t.Literal(lex.Span{Start: entry.Start + 2, End: entry.End})
		}
		// In (dt='x' ${more}) or (${spec}) the placeholder may hold further columns.
		last := entry.End - 1
		isValue := column.Static && (t.Kind(last-1) == lex.Symbol || t.IsOneOf(last-1, "date", "timestamp"))
		b.UnknownSpec = b.UnknownSpec || t.Kind(last) == lex.Placeholder && !isValue
		if column.Static || t.Kind(entry.Start) != lex.Placeholder {
			b.Partition = append(b.Partition, column)
		}
	}
}

func (l *Layout) addBranch(b Branch, query lex.Span) {
	b.With = lex.Span{Start: query.Start, End: min(skipWith(l.Tokens, query.Start, nil), query.End)}
	b.Query = l.Unwrap(lex.Span{Start: b.With.End, End: query.End})
	b.Values, b.Streams = l.At(b.Query.Start) == "values", l.IsOneOf(b.Query.Start, "map", "reduce")
	l.Branches = append(l.Branches, b)
}

// offer gives a branch a clause, from a scope that starts at an index, if it is at the top level of the query.
func offer(t *Tokens, b *Branch, c *Clause, scope int) {
	first := c.Start
	for c.Word == "select" && first > b.Query.Start && t.At(first-1) == "(" { // (SELECT ...) UNION ALL (SELECT ...)
		first--
	}
	if c.Start < b.Query.Start || scope > b.Query.Start && first > b.Query.Start {
		return
	}
	if b.Clauses = append(b.Clauses, c); c.Word == "select" && b.Items == nil && !b.Streams {
		b.Items, b.Streams = selectItems(t, c)
	}
}

// Rows returns the rows of a branch's VALUES, with their parentheses.
func (t *Tokens) Rows(b *Branch) []lex.Span {
	if !b.Values {
		return nil
	}
	return t.Split(lex.Span{Start: b.Query.Start + 1, End: b.Query.End})
}

// BranchAt returns the branch with an index, or nil.
func (l *Layout) BranchAt(i int) *Branch {
	if l == nil || i < 0 || i >= len(l.Branches) {
		return nil
	}
	return &l.Branches[i]
}

// Distribution returns the patch that adds DISTRIBUTE BY to a branch. It reports false for one that has
// DISTRIBUTE, CLUSTER or ORDER BY or a LIMIT, is a union or VALUES, or holds Jinja tags.
func (l *Layout) Distribution(insert int, keys string) (lex.Patch, bool) {
	b := l.BranchAt(insert)
	if b == nil || b.Has("distribute", "cluster", "order", "limit", "union", "intersect", "except", "minus") || b.Values ||
		len(l.Tags) > 0 || len(b.Items) == 0 && !b.Streams || l.unbalanced || l.At(b.Query.Start) == "(" {
		return lex.Patch{}, false
	}
	before := b.Query
	for _, c := range b.Clauses {
		if c.Word == "sort" {
			before.End = c.Start
		}
	}
	offset := l.Bytes(before).End
	fits := before.End > before.Start && (offset == len(l.Text) || !lex.IsWordByte(l.Text[offset]))
	return lex.Insertion(offset, " DISTRIBUTE BY "+keys), fits
}
