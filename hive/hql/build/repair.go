package build

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/hql"
)

// Repair writes the statements of one step of a repair script, in ASCII.
type Repair struct {
	Table                                     string
	Columns, PartitionColumns, PartitionTypes []string
	// Partitions holds the values of each partition that the step covers.
	Partitions [][]string
	// ID tells the step's tables from those of other steps.
	ID string
	// Directory holds the copy. dfs and LOAD take no escapes, so it is sent as it is.
	Directory string
}

func (r Repair) name(role string) string {
	database, _, _ := strings.Cut(r.Table, ".")
	return Table(database + ".hiveset_" + role + "_" + r.ID)
}

// where returns the clause that selects the step's partitions, or "".
func (r Repair) where() string {
	if len(r.PartitionColumns) == 0 {
		return ""
	}
	filters := make([]string, len(r.Partitions))
	for i, values := range r.Partitions {
		filters[i] = r.filter(values)
	}
	return "\nWHERE " + strings.Join(filters, "\n   OR ")
}

func (r Repair) filter(values []string) string {
	terms := make([]string, len(values))
	for i, value := range values {
		column, kind := hql.QuoteName(r.PartitionColumns[i]), r.PartitionTypes[i]
		integer := slices.Contains([]string{"tinyint", "smallint", "int", "bigint"}, kind)
		switch {
		case value == DefaultPartition && (kind == "date" || integer):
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

func (r Repair) target(values []string) string {
	return Table(r.Table) + optionalPartition(r.PartitionColumns, values, asciiLiteral)
}

// Compact queues a major compaction of the step's one partition.
func (r Repair) Compact() string {
	return "ALTER TABLE " + r.target(r.Partitions[0]) + " COMPACT 'major'"
}

// Archive packs the step's one partition into a HAR.
func (r Repair) Archive() string {
	return "ALTER TABLE " + Table(r.Table) + " ARCHIVE" + optionalPartition(r.PartitionColumns, r.Partitions[0], asciiLiteral)
}

// Optimize rewrites an Iceberg table.
func (r Repair) Optimize() string { return "OPTIMIZE TABLE " + Table(r.Table) + " REWRITE DATA" }

// AssertFiles fails unless the files of each partition have one of the fingerprints.
func (r Repair) AssertFiles(fingerprints []int64) string {
	literals := make([]string, len(fingerprints))
	for i, fingerprint := range fingerprints {
		literals[i] = fmt.Sprintf("%dL", fingerprint)
	}
	return fmt.Sprintf(`CREATE TEMPORARY TABLE %s AS
SELECT assert_true(sum(crc32(regexp_replace(file, '^[^/]*(//[^/]*)?', ''))) IN (%s)) IS NULL AS passed
FROM (SELECT DISTINCT INPUT__FILE__NAME AS file FROM %s%s) files
GROUP BY regexp_replace(file, '/[^/]*$', '')`, r.name("unchanged"), strings.Join(literals, ", "), Table(r.Table), r.where())
}

// RemoveDirectory deletes the step's directory.
func (r Repair) RemoveDirectory() string { return "dfs -rm -r -f " + r.Directory }

// CreateCopy replaces any table that an earlier run has left with an empty one.
func (r Repair) CreateCopy(properties map[string]string) []string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, asciiLiteral(key)+"="+asciiLiteral(properties[key]))
	}
	return []string{
		"DROP TABLE IF EXISTS " + r.name("copy"),
		fmt.Sprintf("CREATE EXTERNAL TABLE %s LIKE %s\nLOCATION '%s/copy'\nTBLPROPERTIES (%s)",
			r.name("copy"), Table(r.Table), r.Directory, strings.Join(pairs, ", ")),
	}
}

// Spread is how the rows of a copy reach its reducers.
type Spread int

// The ways.
const (
	ByBucket Spread = iota
	ByPartition
	ByHash
)

// hashedColumns is enough to spread rows, and keeps a wide table's statement readable.
const hashedColumns = 16

// FillCopy names no partition in its PARTITION clause, so that each row goes where its own values say.
func (r Repair) FillCopy(spread Spread) string {
	sql := "INSERT OVERWRITE TABLE " + r.name("copy")
	if len(r.PartitionColumns) > 0 {
		sql += " PARTITION (" + quotedNames(r.PartitionColumns) + ")"
	}
	sql += "\n" + SelectAll(r.Table, "") + r.where()
	switch spread {
	case ByPartition:
		sql += "\nDISTRIBUTE BY " + quotedNames(r.PartitionColumns)
	case ByHash:
		sql += "\nDISTRIBUTE BY hash(" + quotedNames(r.Columns[:min(len(r.Columns), hashedColumns)]) + ")"
	}
	return sql
}

// SumCopy keeps the copy's count and its sum of digest, which [hql.RowDigest] gives.
// It is a job of its own, since Hive would count the copy as part of the directory that it lies in.
func (r Repair) SumCopy(digest string) string {
	return fmt.Sprintf(`CREATE TEMPORARY TABLE %s AS
SELECT count(*) AS n, sum(%s) AS digest
FROM %s%s`, r.name("copied"), digest, r.name("copy"), r.where())
}

// AssertRows fails unless the table has the copy's count and sum. It names the
// table of AssertFiles, so that it fails too where Beeline has gone on past that.
func (r Repair) AssertRows(digest string) string {
	return fmt.Sprintf(`CREATE TEMPORARY TABLE %s AS
SELECT assert_true(sum(n) = 0 AND nvl(sum(digest), 0) = 0) IS NULL AS passed FROM (
SELECT 1L AS n, %s AS digest
FROM %s%s
UNION ALL SELECT -n AS n, -digest AS digest FROM %s
UNION ALL SELECT 0L AS n, 0L AS digest FROM %s) sides`,
		r.name("matched"), digest, Table(r.Table), r.where(), r.name("copied"), r.name("unchanged"))
}

// ReleaseCopy moves the copy to where Load looks, through a directory that exists only if AssertRows has passed.
func (r Repair) ReleaseCopy() []string {
	return []string{
		fmt.Sprintf("CREATE TEMPORARY EXTERNAL TABLE %s LIKE %s LOCATION '%s/matched'", r.name("gate"), r.name("matched"), r.Directory),
		fmt.Sprintf("dfs -mv %s/copy %[1]s/matched/copy", r.Directory),
		"DROP TABLE " + r.name("copy"),
	}
}

// Load replaces the files of a partition, such as "dt=2026-01-31" with its values, or of an unpartitioned table.
func (r Repair) Load(partition string, values []string) string {
	path := r.Directory + "/matched/copy"
	if len(values) > 0 {
		path += "/" + LoadPattern(partition)
	}
	return fmt.Sprintf("LOAD DATA INPATH '%s'\nOVERWRITE INTO TABLE %s", path, r.target(values))
}

var unsafeInLoad = regexp.MustCompile(`[^\w/=.%@~-]`)

// LoadPattern returns a glob for a partition's name. The path of a LOAD takes no escapes, so a "?" stands for each odd character.
func LoadPattern(partition string) string {
	return strings.ReplaceAll(unsafeInLoad.ReplaceAllString(partition, "?"), "--", "-?")
}
