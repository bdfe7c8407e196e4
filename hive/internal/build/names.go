package build

import (
	"strings"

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
func Partition(columns, values []string) string {
	terms := make([]string, len(values))
	for i, value := range values {
		terms[i] = hql.QuoteName(columns[i]) + "=" + hql.QuoteString(value)
	}
	return "PARTITION (" + strings.Join(terms, ", ") + ")"
}

// optionalPartition returns the clause after a space, or "" without values.
func optionalPartition(columns, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return " " + Partition(columns, values)
}

func quotedNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = hql.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}
