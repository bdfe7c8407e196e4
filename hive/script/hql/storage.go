package hql

// rowFormatProperties holds, by the words in front of it, the SerDe property that a string sets.
var rowFormatProperties = []struct {
	words    []string
	property string
}{
	{[]string{"fields", "terminated", "by"}, "field.delim"},
	{[]string{"escaped", "by"}, "escape.delim"},
	{[]string{"items", "terminated", "by"}, "collection.delim"},
	{[]string{"keys", "terminated", "by"}, "mapkey.delim"},
	{[]string{"lines", "terminated", "by"}, "line.delim"},
	{[]string{"null", "defined", "as"}, "serialization.null.format"},
}

// rowFormatClause reads the part of ROW FORMAT, or the OUTPUTFORMAT, that starts at i, if one does.
func (p *parser) rowFormatClause(i int) {
	d := p.Definition
	switch {
	case p.accept(&i, "format", "serde"):
		d.SerDe = p.literal(span{i, i + 1})
	case p.accept(&i, "outputformat"):
		d.OutputFormat = p.literal(span{i, i + 1})
	case p.match(i, "serdeproperties", "("):
		d.SerDeProperties = p.properties(d.SerDeProperties, i+1)
	case p.match(i, "stored", "as", "directories"):
		d.ListBucketed = true
	}
	for _, form := range rowFormatProperties {
		if at := i; p.accept(&at, form.words...) {
			if d.SerDeProperties == nil {
				d.SerDeProperties = map[string]string{}
			}
			d.SerDeProperties[form.property] = p.literal(span{at, at + 1})
		}
	}
}

// changesStorage reports whether the ALTER TABLE clause at i can change how files are read or written.
func (p *parser) changesStorage(i int) bool {
	return !p.isOneOf(i, "drop", "touch", "rename", "update", "enable", "disable", "unarchive") &&
		!p.match(i, "add", "partition") && !p.match(i, "add", "if") && !p.match(i, "add", "constraint") &&
		!p.match(i, "set", "location") && !p.match(i, "set", "owner") && !p.match(i, "recover", "partitions")
}
