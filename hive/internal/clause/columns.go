package clause

import (
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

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
