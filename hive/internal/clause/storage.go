package clause

import "strings"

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
