// Package build writes the SQL that hiveset prints for the user to run: repairs, and the keys of DISTRIBUTE BY.
// A table is "database.table", and names and values are quoted here unless a comment says otherwise.
package build

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/hiveset/hiveset/hive/script/hql"
)

func quotedNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = hql.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}

// asciiLiteral survives Beeline, which reads a script in its locale's encoding.
func asciiLiteral(value string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(hql.QuoteString(value))) {
		if unit > unicode.MaxASCII {
			fmt.Fprintf(&b, `\u%04X`, unit)
		} else {
			b.WriteByte(byte(unit))
		}
	}
	return b.String()
}
