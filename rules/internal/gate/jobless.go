package gate

import (
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// NeedsPlan reports a statement that may run a job or concatenate. The word may be in a variable, which only the server fills in.
func NeedsPlan(command hql.Command, text string) bool {
	return command.Kind == hql.Modify || command.Kind == hql.Placeholder || len(command.Inserts) > 0 ||
		command.Kind == hql.Query && len(command.Reads) > 0 ||
		command.Concatenates || command.Kind == hql.AlterTable && strings.Contains(text, "${")
}

// Jobless holds the shapes of the queries that Hive has answered without a job since the last change of anything.
type Jobless map[string]bool

// Has reports whether a statement can pass without a plan.
func (j Jobless) Has(s Statement) bool {
	return j[hql.Masked(s.Text)] || s.Scripted != nil && s.Scripted.needsNoJob
}

// Add notes a query that takes no job, unless a variable may make another of it.
func (j Jobless) Add(text string) {
	if !strings.Contains(text, "${") {
		j[hql.Masked(text)] = true
	}
}

// Follow forgets the queries, if one that took no job before a command may take one after it.
func (j Jobless) Follow(command hql.Command) {
	bearsOnFetching := command.HasValue && (strings.Contains(command.Key, "fetch") || strings.Contains(command.Key, "stats"))
	switch command.Kind {
	case hql.Other, hql.Query:
	case hql.Set:
		if bearsOnFetching {
			clear(j)
		}
	default:
		clear(j)
	}
}
