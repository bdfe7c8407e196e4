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

// DefaultPartition is the value of a partition column that was NULL or empty.
const DefaultPartition = "__HIVE_DEFAULT_PARTITION__"

// Table quotes both parts of a table's name.
func Table(name string) string {
	database, table, _ := strings.Cut(name, ".")
	return hql.QuoteName(database) + "." + hql.QuoteName(table)
}

// Partition returns the PARTITION clause that names one partition.
func Partition(columns, values []string) string { return partition(columns, values, hql.QuoteString) }

func partition(columns, values []string, literal func(string) string) string {
	terms := make([]string, len(values))
	for i, value := range values {
		terms[i] = hql.QuoteName(columns[i]) + "=" + literal(value)
	}
	return "PARTITION (" + strings.Join(terms, ", ") + ")"
}

// optionalPartition returns the clause after a space, or "" without values.
func optionalPartition(columns, values []string, literal func(string) string) string {
	if len(values) == 0 {
		return ""
	}
	return " " + partition(columns, values, literal)
}

func quotedNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = hql.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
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
