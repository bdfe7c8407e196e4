package build

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Repair writes the statements of one step of a repair script.
type Repair struct {
	Table                            string
	PartitionColumns, PartitionTypes []string
	// Columns are those that the rows are copied by: the table's, or LineColumn alone.
	Columns []string
	// Partitions are those that the step covers. An unpartitioned table has one, without values.
	Partitions []RepairPartition
	// ID tells the step's tables, directory and files from those of other steps.
	ID string
	// Location is the table's. dfs takes no quotes, so it is sent as it is.
	Location string
	// Suffix ends the name of each file of the copy.
	Suffix string
}

// RepairPartition is one directory of a step.
type RepairPartition struct {
	// Name is such as "dt=2026-01-31", and Glob is what dfs finds it by.
	Name, Glob string
	Values     []string
	// Files are the names of the files to move.
	Files []string
}

func (r Repair) name(role string) string {
	database, _, _ := strings.Cut(r.Table, ".")
	return hive.QuoteTable(database + ".hiveset_" + role + "_" + r.ID)
}

// where returns the clause that selects the step's partitions, or "".
func (r Repair) where() string {
	if len(r.PartitionColumns) == 0 {
		return ""
	}
	filters := make([]string, len(r.Partitions))
	for i, p := range r.Partitions {
		filters[i] = r.filter(p.Values)
	}
	return "\nWHERE " + strings.Join(filters, "\n   OR ")
}

func (r Repair) filter(values []string) string {
	terms := make([]string, len(values))
	for i, value := range values {
		column, kind := hql.QuoteName(r.PartitionColumns[i]), r.PartitionTypes[i]
		integer := slices.Contains([]string{"tinyint", "smallint", "int", "bigint"}, kind)
		switch {
		case value == hive.DefaultPartition && (kind == "date" || integer):
			terms[i] = column + " IS NULL"
		case integer:
			terms[i] = column + " = " + value
		case kind == "date":
			// Hive 4 joins such terms into an IN of structs, where a string matches no date.
			terms[i] = column + " = DATE " + asciiLiteral(value)
		default:
			terms[i] = column + " = " + asciiLiteral(value)
		}
	}
	return "(" + strings.Join(terms, " AND ") + ")"
}

// clause returns a space and the PARTITION clause, or "".
func (r Repair) clause(p RepairPartition) string {
	if len(p.Values) == 0 {
		return ""
	}
	terms := make([]string, len(p.Values))
	for i, value := range p.Values {
		terms[i] = hql.QuoteName(r.PartitionColumns[i]) + "=" + asciiLiteral(value)
	}
	return " PARTITION (" + strings.Join(terms, ", ") + ")"
}

// Compact queues a major compaction of the step's one partition.
func (r Repair) Compact() string {
	return "ALTER TABLE " + hive.QuoteTable(r.Table) + r.clause(r.Partitions[0]) + " COMPACT 'major'"
}

// Archive packs the step's one partition into a HAR.
func (r Repair) Archive() string {
	return "ALTER TABLE " + hive.QuoteTable(r.Table) + " ARCHIVE" + r.clause(r.Partitions[0])
}

// Optimize rewrites an Iceberg table.
func (r Repair) Optimize() string {
	return "OPTIMIZE TABLE " + hive.QuoteTable(r.Table) + " REWRITE DATA"
}

// Analyze counts a partition's files and rows again. NOSCAN would be quicker, but marks a stale count of rows as accurate.
func (r Repair) Analyze(p RepairPartition) string {
	return "ANALYZE TABLE " + hive.QuoteTable(r.Table) + r.clause(p) + " COMPUTE STATISTICS"
}
