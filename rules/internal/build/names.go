// Package build writes the SQL that hiveset prints for the user to run: repairs, and the keys of DISTRIBUTE BY.
// A table is "database.table", and names and values are quoted here unless a comment says otherwise.
package build

import (
	"fmt"
	"regexp"
	"slices"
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

var (
	plainName = regexp.MustCompile(`^[a-z]\w*$`)
	// reserved holds the keywords that are likely as column names.
	reserved = strings.Fields("date time timestamp user order group from to end start table column partition values range interval percent application")
)

// BareName quotes a column's name only if it needs that, for text that goes into a user's script.
func BareName(name string) string {
	if plainName.MatchString(name) && !slices.Contains(reserved, name) {
		return name
	}
	return hql.QuoteName(name)
}

// DistributionKeys returns what follows DISTRIBUTE BY to send each partition to
// so many reducers. Keys and saltColumns are SQL already.
func DistributionKeys(keys, saltColumns []string, salts int64) string {
	if salts == 1 {
		return strings.Join(keys, ", ")
	}
	// The salt goes first: after the partition columns, Hive 3 and 4 drop it when
	// they join this shuffle to the one for column statistics.
	return fmt.Sprintf("pmod(hash(%s), %d), %s", strings.Join(saltColumns, ", "), salts, strings.Join(keys, ", "))
}
