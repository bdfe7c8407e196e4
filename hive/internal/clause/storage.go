package clause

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
	for _, form := range rowFormatProperties {
		if at := i; l.accept(&at, form.words...) {
			if d.SerDeProperties == nil {
				d.SerDeProperties = map[string]string{}
			}
			d.SerDeProperties[form.property] = l.value(at)
		}
	}
}
