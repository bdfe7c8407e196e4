package hql

import (
	"strconv"
	"strings"
)

// create reads what follows the word CREATE.
func (p *parser) create(i int) {
	var d Definition
	materialized := false
	for ; p.isOneOf(i, "or", "replace", "temporary", "external", "transactional", "managed", "materialized", "remote") ||
		p.kind(i) == tokenPlaceholder; i++ {
		switch p.at(i) {
		case "temporary":
			d.Temporary = true
		case "external":
			d.External = true
		case "transactional":
			d.Properties = map[string]string{"transactional": "true"}
		case "materialized":
			materialized = true
		}
	}
	object := p.at(i)
	i++
	d.IfNotExists = p.accept(&i, "if", "not", "exists")
	switch object {
	case "database", "schema":
		p.Kind, p.Database = CreateDatabase, p.name(i)
		if at := p.find(span{i + 1, p.count()}, "location"); at < p.count() {
			p.Location = p.literal(span{at + 1, min(at+2, p.count())})
		}
	case "function", "macro":
		name, _ := p.tableName(i)
		p.Kind, p.Name, p.Temporary = CreateFunction, name.String(), d.Temporary
	case "view":
		i = p.subject(CreateView, i)
		if materialized {
			p.Kind = OtherJob
		}
		p.survey(span{p.findQueryAfterAs(i), p.count()})
	case "table":
		p.Definition = &d
		p.createTable(p.subject(CreateTable, i))
	}
}

// findQueryAfterAs returns where the query of CREATE ... AS starts, or the end of the statement.
func (p *parser) findQueryAfterAs(i int) int {
	for ; i < p.count(); i = p.skip(i) {
		if p.at(i) == "as" && !p.isOneOf(i-1, "stored", "defined") {
			return i + 1
		}
	}
	return p.count()
}

func (p *parser) createTable(i int) {
	d := p.Definition
	if p.at(i) == "(" {
		d.Columns = p.declare(i)
		d.NestedOrBinary = min(p.find(p.inside(i), "<"), p.find(p.inside(i), "binary")) < p.inside(i).end
	}
	query := p.findQueryAfterAs(i)
	unknown := false
	for ; i < query; i = p.skip(i) {
		p.tableClause(i)
		p.rowFormatClause(i)
		unknown = unknown || p.kind(i) == tokenPlaceholder && !p.isOneOf(i-1, "as", "by", "into", "location", "comment")
	}
	if query >= p.count() {
		return
	}
	d.AsSelect = true
	insert := Insert{Target: p.Table, IfNotExists: d.IfNotExists, HasPartitionSpec: len(d.PartitionColumns) > 0, UnknownSpec: unknown}
	for _, name := range d.PartitionColumns {
		insert.Partition = append(insert.Partition, PartitionColumn{Name: name})
	}
	p.layout.with = span{query, p.skipWith(query, nil)}
	p.addInsert(insert, span{0, query}, span{p.layout.with.end, p.count()})
	p.survey(span{query, p.count()})
}

// tableClause reads the clause of CREATE TABLE that starts at i, if one does.
func (p *parser) tableClause(i int) {
	d := p.Definition
	switch {
	case p.match(i, "partitioned", "by", "("):
		d.PartitionColumns = p.declare(i + 2)
	case p.at(i) == "location" && p.kind(i+1) == tokenString:
		p.Location = p.literal(span{i + 1, i + 2})
	case p.match(i, "sorted", "by"):
		d.Sorted = true
	case p.at(i) == "into" && p.at(i+2) == "buckets":
		d.Buckets, _ = strconv.Atoi(p.at(i + 1)) // a placeholder leaves it 0
	case p.accept(&i, "stored", "as", "inputformat"):
		d.StoredAs = p.literal(span{i, i + 1})
	case p.accept(&i, "stored", "as"):
		if p.at(i) != "directories" { // that one belongs to SKEWED BY
			d.StoredAs = p.name(i)
		}
	case p.accept(&i, "stored", "by"):
		if d.StoredBy = p.name(i); p.kind(i) == tokenString {
			d.StoredBy = p.literal(span{i, i + 1})
		}
	case p.match(i, "tblproperties", "("):
		d.Properties = p.properties(d.Properties, i+1)
	case p.keyword(i) == "like" && !p.match(i+1, "file"):
		like, _ := p.tableName(i + 1)
		d.Like = &like
	}
}

// properties adds the pairs in the bracket at open to a map, which may be nil.
func (p *parser) properties(into map[string]string, open int) map[string]string {
	if into == nil {
		into = map[string]string{}
	}
	for _, entry := range p.split(p.inside(open)) {
		equals := p.find(entry, "=")
		into[p.literal(span{entry.start, equals})] = p.literal(span{equals + 1, entry.end})
	}
	return into
}

// declare notes the types of the columns in a bracket, and returns their names.
func (p *parser) declare(open int) (names []string) {
	d := p.Definition
	if d.Types == nil {
		d.Types = map[string]string{}
	}
	for _, column := range p.columns(open) {
		names, d.Types[column.Name] = append(names, column.Name), column.Type
	}
	return names
}

// columns reads column definitions, where the commas of map<a,b> separate nothing.
func (p *parser) columns(open int) (columns []Column) {
	list, angles := p.inside(open), 0
	for i := list.start; i < list.end; i = p.skip(i) {
		if (i == list.start || p.at(i-1) == "," && angles == 0) && p.isName(i) && !p.isConstraint(i) {
			columns = append(columns, Column{p.name(i), p.columnType(i + 1)})
		}
		angles += angleDepths[p.at(i)]
	}
	return columns
}

var angleDepths = map[string]int{"<": 1, ">": -1}

// columnType returns the type at i as a plan writes it, such as "map<string,decimal(7,2)>", or "".
func (t *tokens) columnType(i int) string {
	if t.kind(i) != tokenWord {
		return ""
	}
	var text strings.Builder
	for angles := 0; i < t.count(); i++ {
		if angles += angleDepths[t.at(i)]; t.at(i) == "comment" && t.kind(i+1) == tokenString {
			i++
			continue
		}
		if text.WriteString(t.name(i)); t.at(i+1) == "(" {
			text.WriteString(strings.Join(strings.Fields(t.written(span{i + 1, t.skip(i + 1)})), ""))
			i = t.skip(i+1) - 1
		}
		if angles <= 0 && t.at(i+1) != "<" {
			break
		}
	}
	return text.String()
}

func (p *parser) isConstraint(i int) bool {
	return p.at(i) == "constraint" || p.match(i, "primary", "key") || p.match(i, "foreign", "key") ||
		p.match(i, "unique", "(") || p.match(i, "check", "(")
}
