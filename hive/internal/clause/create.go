package clause

import (
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// Definition is what CREATE TABLE says about its table.
type Definition struct {
	Temporary, External, IfNotExists bool
	// Columns and PartitionColumns are names in lower case.
	Columns, PartitionColumns []string
	// Types holds the type of each, where the statement gives one.
	Types   map[string]string
	Buckets int
	Sorted  bool
	// StoredAs is a format in lower case, or the input format's class.
	StoredAs string
	// StoredBy is a storage handler's class, or its short name in lower case.
	StoredBy string
	// Properties holds TBLPROPERTIES, and "transactional" for CREATE TRANSACTIONAL TABLE.
	Properties map[string]string
	Like       *TableName
	AsSelect   bool
	// SerDe and OutputFormat are classes, where the statement names them.
	SerDe, OutputFormat string
	// SerDeProperties also holds what ROW FORMAT DELIMITED sets, under Hive's names.
	SerDeProperties map[string]string
	// ListBucketed reports STORED AS DIRECTORIES.
	ListBucketed bool
}

// create reads CREATE from the name at i on, and returns where its query starts. Words are its modifiers.
func (l *Layout) create(words lex.Span, i int) (query int) {
	s := &l.Subject
	has := func(word string) bool { return l.find(words, word) < words.End }
	switch l.Form = "create " + s.Object; s.Object {
	case "database":
		s.Database, s.Location = l.Name(i), l.value(l.find(lex.Span{Start: i + 1, End: l.Count()}, "location")+1)
	case "view":
		if i = l.about(l.Form, i); has("materialized") {
			l.Form = "job"
		}
		return l.findQueryAfterAs(i)
	case "table":
		s.Definition = &Definition{Temporary: has("temporary"), External: has("external"), IfNotExists: l.Match(i-3, "if", "not", "exists")}
		if has("transactional") {
			s.Definition.Properties = map[string]string{"transactional": "true"}
		}
		return l.createTable(l.about(l.Form, i))
	}
	return l.Count()
}

func (l *Layout) createTable(i int) (query int) {
	d := l.Subject.Definition
	if l.At(i) == "(" {
		d.Columns = l.declare(i)
	}
	query = l.findQueryAfterAs(i)
	b := Branch{Heading: Heading{Target: l.Subject.Name}, Head: lex.Span{End: query}}
	for ; i < query; i = l.Skip(i) {
		l.tableClause(i)
		l.rowFormatClause(i)
		b.UnknownSpec = b.UnknownSpec || l.Kind(i) == lex.Placeholder && !l.IsOneOf(i-1, "as", "by", "into", "location", "comment")
	}
	if d.AsSelect = query < l.Count(); d.AsSelect {
		for _, name := range d.PartitionColumns {
			b.Partition = append(b.Partition, PartitionColumn{Name: name})
		}
		l.With = lex.Span{Start: query, End: skipWith(l.Tokens, query, nil)}
		l.addBranch(b, lex.Span{Start: l.With.End, End: l.Count()})
	}
	return query
}

// findQueryAfterAs returns where the query of CREATE ... AS starts, or the end of the statement.
func (l *Layout) findQueryAfterAs(i int) int {
	for ; i < l.Count(); i = l.Skip(i) {
		if l.At(i) == "as" && !l.IsOneOf(i-1, "stored", "defined") {
			return i + 1
		}
	}
	return l.Count()
}

// tableClause reads the clause of CREATE TABLE that starts at i, if one does.
func (l *Layout) tableClause(i int) {
	d := l.Subject.Definition
	switch {
	case l.Match(i, "partitioned", "by", "("):
		d.PartitionColumns = l.declare(i + 2)
	case l.At(i) == "location" && l.Kind(i+1) == lex.String:
		l.Subject.Location = l.value(i + 1)
	case l.Match(i, "sorted", "by"):
		d.Sorted = true
	case l.At(i) == "into" && l.At(i+2) == "buckets":
		d.Buckets, _ = strconv.Atoi(l.At(i + 1)) // a placeholder leaves it 0
	case l.accept(&i, "stored", "as", "inputformat"):
		d.StoredAs = l.value(i)
	case l.accept(&i, "stored", "as"):
		if l.At(i) != "directories" { // that one belongs to SKEWED BY
			d.StoredAs = l.Name(i)
		}
	case l.accept(&i, "stored", "by"):
		if d.StoredBy = l.Name(i); l.Kind(i) == lex.String {
			d.StoredBy = l.value(i)
		}
	case l.Match(i, "tblproperties", "("):
		d.Properties = l.properties(d.Properties, i+1)
	case l.keyword(i) == "like" && !l.Match(i+1, "file"):
		like, _ := l.TableName(i + 1)
		d.Like = &like
	}
}

// properties adds the pairs in the bracket at open to a map, which may be nil.
func (l *Layout) properties(into map[string]string, open int) map[string]string {
	if into == nil {
		into = map[string]string{}
	}
	for _, entry := range l.Split(l.Inside(open)) {
		equals := l.find(entry, "=")
		into[l.Literal(lex.Span{Start: entry.Start, End: equals})] = l.Literal(lex.Span{Start: equals + 1, End: entry.End})
	}
	return into
}

// declare notes the types of the columns in a bracket, and returns their names.
func (l *Layout) declare(open int) (names []string) {
	d := l.Subject.Definition
	if d.Types == nil {
		d.Types = map[string]string{}
	}
	for _, column := range l.columns(open) {
		names, d.Types[column.Name] = append(names, column.Name), column.Type
	}
	return names
}

// rowFormatProperties holds, by the words in front of it, the SerDe property that a string sets.
var rowFormatProperties = map[string]string{
	"fields terminated by": "field.delim", "escaped by": "escape.delim", "items terminated by": "collection.delim",
	"keys terminated by": "mapkey.delim", "lines terminated by": "line.delim", "null defined as": "serialization.null.format",
}

// rowFormatClause reads the part of ROW FORMAT, or the OUTPUTFORMAT, that starts at i, if one does.
func (l *Layout) rowFormatClause(i int) {
	d := l.Subject.Definition
	switch {
	case l.accept(&i, "format", "serde"):
		d.SerDe = l.value(i)
	case l.accept(&i, "outputformat"):
		d.OutputFormat = l.value(i)
	case l.Match(i, "serdeproperties", "("):
		d.SerDeProperties = l.properties(d.SerDeProperties, i+1)
	case l.Match(i, "stored", "as", "directories"):
		d.ListBucketed = true
	}
	for words, property := range rowFormatProperties {
		if at := i; strings.HasPrefix(words, l.At(i)) && l.accept(&at, strings.Fields(words)...) {
			if d.SerDeProperties == nil {
				d.SerDeProperties = map[string]string{}
			}
			d.SerDeProperties[property] = l.value(at)
		}
	}
}

// Column is a column as DDL declares it. Both parts are in lower case.
type Column struct{ Name, Type string }

// columns reads column definitions, where the commas of map<a,b> separate nothing.
func (l *Layout) columns(open int) (columns []Column) {
	list, angles := l.Inside(open), 0
	for i := list.Start; i < list.End; i = l.Skip(i) {
		if (i == list.Start || l.At(i-1) == "," && angles == 0) && l.IsName(i) && !l.isConstraint(i) {
			columns = append(columns, Column{l.Name(i), columnType(l.Tokens, i+1)})
		}
		angles += angleDepths[l.At(i)]
	}
	return columns
}

var angleDepths = map[string]int{"<": 1, ">": -1}

// columnType returns the type at i as a plan writes it, such as "map<string,decimal(7,2)>", or "".
func columnType(t *Tokens, i int) string {
	if t.Kind(i) != lex.Word {
		return ""
	}
	var text strings.Builder
	for angles := 0; i < t.Count(); i++ {
		if angles += angleDepths[t.At(i)]; t.At(i) == "comment" && t.Kind(i+1) == lex.String {
			i++
			continue
		}
		if text.WriteString(t.Name(i)); t.At(i+1) == "(" {
			text.WriteString(strings.Join(strings.Fields(t.Between(i+1, t.Skip(i+1))), ""))
			i = t.Skip(i+1) - 1
		}
		if angles <= 0 && t.At(i+1) != "<" {
			break
		}
	}
	return text.String()
}

func (l *Layout) isConstraint(i int) bool {
	return l.At(i) == "constraint" || l.Match(i, "primary", "key") || l.Match(i, "foreign", "key") ||
		l.Match(i, "unique", "(") || l.Match(i, "check", "(")
}
