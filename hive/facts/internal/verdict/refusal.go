package verdict

import (
	"context"
	"fmt"
	"regexp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
)

// placeInQuery matches what is true only of the text that was sent, which starts with EXPLAIN and has no comments.
var placeInQuery = regexp.MustCompile(`(?i)\bline \d+:-?\d+ | in explain (statement|option)`)

// GapOf sorts Hive's refusal into the statement's fault, or a doubt.
func (j *Judge) GapOf(refusal *catalog.Refusal) hive.Gap {
	if refusal == nil {
		return hive.Gap{}
	}
	gap := state.Invalid("Hive rejects the statement: %s", placeInQuery.ReplaceAllString(refusal.Message, ""))
	switch {
	case refusal.Cites(catalog.Syntax):
	case refusal.Cites(catalog.Privilege):
		gap.Kind, gap.Remedy = hive.Undecided, "check it as the user who will run it"
	case j.Doubts.Unfollowed() && refusal.Cites(catalog.Existence):
		gap.Kind, gap.Remedy = hive.Undecided, "an earlier statement that could not be followed may put that right: settle that one first"
	}
	return gap
}

// LacksClass reports a refusal that a jar of the script's may put right.
func (j *Judge) LacksClass(refusal *catalog.Refusal) bool {
	return j.Doubts.AddsJars && (refusal.Cites(catalog.NoFunction) || refusal.Cites(catalog.AClass) && refusal.Cites(catalog.Existence))
}

// compile has the server compile a statement.
func (j *Judge) compile(ctx context.Context, scope catalog.Scope, sql string, line int) (*catalog.Refusal, error) {
	return j.catalog.Plans.Compile(ctx, j.Databases.Anywhere(scope), sql, fmt.Sprintf("line %d", line))
}
