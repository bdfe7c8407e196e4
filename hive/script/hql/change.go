package hql

import "slices"

// Column is a column as DDL declares it. Both parts are in lower case.
type Column struct{ Name, Type string }

// Change is what ALTER TABLE does to a table's columns or properties.
type Change struct {
	// Added follow the columns or, with Replaces, take their place.
	Added    []Column
	Replaces bool
	// Old becomes New, which moves to the front or behind After if either is set.
	Old, After string
	New        Column
	First      bool
	Properties map[string]string
}

// change reads the clause of ALTER TABLE at i, or returns nil.
func (p *parser) change(i int) *Change {
	switch {
	case p.match(i, "add", "columns", "("), p.match(i, "replace", "columns", "("):
		return &Change{Added: p.columns(i + 2), Replaces: p.at(i) == "replace"}
	case p.match(i, "set", "tblproperties", "("):
		return &Change{Properties: p.properties(nil, i+2)}
	case p.accept(&i, "change"):
		p.accept(&i, "column")
		rest := span{i + 2, p.count()}
		change := &Change{Old: p.name(i), New: Column{p.name(i + 1), p.columnType(i + 2)}, First: p.find(rest, "first") < rest.end}
		if after := p.find(rest, "after"); after < rest.end {
			change.After = p.name(after + 1)
		}
		return change
	}
	return nil
}

// Subject is what a statement that runs no query is about.
type Subject struct {
	// Verb is its first word, and Object the kind of thing that it names, such as "table" or "database".
	Verb, Object string
	// Name is a table's or view's, or else has only the Name of a database or function.
	Name TableName
	// Conditional marks IF EXISTS, IF NOT EXISTS and OR REPLACE.
	Conditional bool
	// Partitions holds its PARTITION clauses. Adds marks ADD PARTITION without IF NOT EXISTS.
	Partitions [][]PartitionColumn
	Adds       bool
}

// Subject tells what the statement is about.
func (c Command) Subject() Subject {
	if c.layout == nil {
		return Subject{}
	}
	p := parser{tokens: c.layout.tokens}
	s, i := Subject{Verb: p.at(0), Object: "table", Name: c.Table}, 1
	s.Conditional = p.accept(&i, "or", "replace")
	for p.isOneOf(i, "temporary", "external", "transactional", "managed", "materialized", "formatted", "extended") {
		i++
	}
	switch {
	case objectNames[p.keyword(i)] != "" && s.Verb != "show":
		s.Object = objectNames[p.at(i)]
		i++
		s.Conditional = p.accept(&i, "if", "exists") || p.accept(&i, "if", "not", "exists") || s.Conditional
		s.Name, _ = p.tableName(i)
	case s.Verb == "describe" || s.Verb == "desc", s.Verb == "show" && (p.accept(&i, "partitions") || p.accept(&i, "create", "table")):
		s.Name, _ = p.tableName(i)
	}
	for ; i < p.count() && c.Kind != CreateView && len(c.Inserts) == 0; i = p.skip(i) {
		if p.match(i, "partition", "(") {
			var in Insert
			p.partitionSpec(&in, i+1)
			s.Partitions, s.Adds = append(s.Partitions, in.Partition), s.Adds || p.at(i-1) == "add"
		}
	}
	return s
}

var objectNames = map[string]string{
	"table": "table", "view": "view", "database": "database", "schema": "database", "function": "function", "macro": "function",
}

// Names yields each name in the statement that could be that of a table, a database or a function.
func (c Command) Names(yield func(TableName) bool) {
	for i := 0; c.layout != nil && i < c.layout.count(); {
		name, end := c.layout.tableName(i)
		if end > i && !yield(name) {
			return
		}
		i = max(end, i+1)
	}
}

// ViewQuery returns the query of CREATE VIEW or ALTER VIEW ... AS, and the names that it gives the columns, if any.
func (c Command) ViewQuery() (query string, columns []string) {
	if c.layout == nil || c.Subject().Object != "view" {
		return "", nil
	}
	p, after := parser{tokens: c.layout.tokens}, c.layout.subject.end
	if p.at(after) == "(" {
		columns = p.firstNames(after)
	}
	return p.written(p.unwrap(span{p.findQueryAfterAs(after), p.count()})), columns
}

// HasPlaceholders reports a variable outside quotes, which Hive cannot parse.
func (c Command) HasPlaceholders() bool {
	return c.layout != nil && slices.ContainsFunc(c.layout.list, func(t token) bool { return t.kind == tokenPlaceholder })
}
