package build

import (
	"cmp"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// AsInserts returns the inserts that bring the same rows to the same partitions
// of a target with these columns, much as Hive rewrites the statement. It is never run.
func AsInserts(m *clause.Modification, columns, partitionColumns []string) string {
	from := "FROM " + m.Target + " " + m.Alias
	if m.Source != "" {
		join := " JOIN "
		if m.Branches[len(m.Branches)-1].Action == "insert" {
			join = " RIGHT OUTER JOIN "
		}
		from += join + m.Source + " ON " + m.On
	}
	var inserts []string
	for _, b := range m.Branches {
		insert := "INSERT INTO " + m.Target + " SELECT " + strings.Join(modifiedItems(m, b, columns, partitionColumns), ", ")
		if len(m.Branches) == 1 {
			insert, from = insert+" "+from, ""
		}
		inserts = append(inserts, insert+modifiedRows(m, b, columns[0]))
	}
	return strings.TrimSpace(from + "\n" + strings.Join(inserts, "\n"))
}

func modifiedItems(m *clause.Modification, b clause.ModifyBranch, columns, partitionColumns []string) (items []string) {
	if b.Action == "insert" && b.Columns == nil {
		return b.Values
	}
	if b.Action == "delete" {
		items, columns = []string{"0"}, nil // It writes only each row's id.
	}
	given := map[string]string{}
	for i, value := range b.Values[:min(len(b.Values), len(b.Columns))] {
		if !strings.EqualFold(value, "default") {
			given[b.Columns[i]] = value
		}
	}
	for _, list := range [][]string{columns, partitionColumns} {
		for _, column := range list {
			present := m.Alias + "." + hql.QuoteName(column)
			if b.Action == "insert" {
				present = "CAST(NULL AS STRING)"
			}
			items = append(items, cmp.Or(given[column], present))
		}
	}
	return items
}

func modifiedRows(m *clause.Modification, b clause.ModifyBranch, firstColumn string) string {
	var tests []string
	switch {
	case b.Action == "insert":
		tests = append(tests, m.Alias+"."+hql.QuoteName(firstColumn)+" IS NULL")
	case m.Source != "":
		tests = append(tests, "("+m.On+")")
	}
	if b.Condition != "" {
		tests = append(tests, "("+b.Condition+")")
	}
	if len(tests) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(tests, " AND ")
}
