package facts

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// compiles reports whether there is a server, or a snapshot, that can judge any statement.
func (r *dryRun) compiles() bool { return r.catalog != nil && r.catalog.Compiles() }

// followsDDL is false for an older snapshot, which has no answers about tables that the script changes.
func (r *dryRun) followsDDL() bool { return r.catalog == nil || r.catalog.Compiles() }

func (r *dryRun) noteFault(statement hql.Statement, gap hive.Gap, uncertain bool) {
	if gap.Kind != hive.NoGap {
		r.faults = append(r.faults, hive.Fault{Gap: gap, Position: statement.Position, Ignores: statement.Ignores, Uncertain: uncertain})
	}
}

func invalid(format string, args ...any) hive.Gap {
	return hive.Gap{Kind: hive.Rejected, Detail: fmt.Sprintf(format, args...)}
}

func gapOf(fault *hql.Fault) hive.Gap {
	if fault == nil {
		return hive.Gap{}
	}
	return hive.Gap{Kind: hive.Rejected, Detail: fault.Message, Remedy: fault.Remedy}
}

// noteMisreadings takes the places up to a line where Beeline goes astray, and returns the others.
func (r *dryRun) noteMisreadings(waiting []hql.Misreading, line int) []hql.Misreading {
	for ; len(waiting) > 0 && waiting[0].Line <= line; waiting = waiting[1:] {
		if m := waiting[0]; !r.options.HiveCLI && !r.measuring {
			r.noteFault(hql.Statement{Position: m.Position, Ignores: m.Ignores}, gapOf(&m.Fault), m.MendedIn > 0 && m.MendedIn <= r.version.Major())
		}
	}
	return waiting
}

// judge finds what is wrong with a statement that is no query, before the dry run follows it.
func (r *dryRun) judge(ctx context.Context, statement hql.Statement, command hql.Command, filled substituted) error {
	if r.within != nil || r.measuring || statement.Generated {
		return nil
	}
	fault, unresolved := command.Fault(r.options.HiveCLI), r.unresolvedIn(filled)
	omission, gap, uncertain := hive.NothingOmitted, gapOf(fault), command.HasPlaceholders()
	var err error
	switch sets := command.Kind == hql.Set || command.Kind == hql.BareSetting || command.Kind == hql.Reset; {
	case sets && r.catalog == nil:
		omission = hive.ForNoServer
	case !command.Compiles() && fault != nil, sets:
	case !command.Compiles():
		omission = hive.ForActing
	case unresolved != "":
		if omission = hive.ForNoValue; fault == nil && r.compiles() {
			// Only outside quotes is Hive sure to stumble, and only the server knows its own environment.
			gap, uncertain = hive.Gap{Kind: hive.UnresolvedVariable, Detail: unresolved}, !uncertain || strings.Contains(unresolved, "${env:")
		}
	case !r.compiles() || !utf8.ValidString(filled.text):
		if omission = hive.ForNoServer; fault == nil && r.catalog == nil {
			gap, err = r.objectionToDDL(ctx, command)
		}
	default:
		gap, omission, err = r.verdictOnDDL(ctx, command, filled.text, statement.Line)
		gap, uncertain = explained(gap, fault), gap.Kind == hive.Undecided
		if err != nil && unlessUnrecorded(err) == nil { // A snapshot serves a script whose DDL has changed since.
			gap, omission, err = gapOf(fault), hive.ForNoServer, nil
		}
	}
	if gap.Kind == hive.Rejected {
		omission = hive.NothingOmitted
	} else if omission != hive.NothingOmitted && (unresolved != "" && command.Compiles() || command.Subject().Verb == "import") {
		r.blind = true
	}
	r.noteFault(statement, gap, uncertain)
	r.account(omission)
	return err
}

func (r *dryRun) unresolvedIn(filled substituted) string {
	unresolved := slices.Clone(filled.unresolved)
	if strings.ContainsAny(r.database, "${") {
		unresolved = append(unresolved, r.database)
	}
	return strings.Join(unresolved, ", ")
}

// explained puts what the text shows in front of Hive's refusal, which names only a token.
func explained(gap hive.Gap, fault *hql.Fault) hive.Gap {
	if gap.Kind == hive.Rejected && fault != nil {
		gap.Detail, gap.Remedy = fault.Message+"; "+gap.Detail, fault.Remedy
	}
	return gap
}

func cannotParse(rejection *catalog.RequestError) bool {
	return rejection != nil && strings.Contains(rejection.Message, "ParseException")
}

var (
	// aboutExistence matches a refusal that the script's earlier statements may have put right.
	aboutExistence = regexp.MustCompile(`(?i)not found|not exist|already exists|invalid (table|function|column)|cannot find|no files matching`)
	lacksPrivilege = regexp.MustCompile(`HiveAccessControlException|AuthorizationException|Permission denied|No privilege`)
	// placeInQuery matches what is true only of the text that was sent, which starts with EXPLAIN and has no comments.
	placeInQuery = regexp.MustCompile(`(?i)\bline \d+:-?\d+ | in explain (statement|option)`)
)

// refusal sorts Hive's refusal into the statement's fault, or a doubt.
func (r *dryRun) refusal(rejection *catalog.RequestError) hive.Gap {
	if rejection == nil {
		return hive.Gap{}
	}
	gap := invalid("Hive rejects the statement: %s", placeInQuery.ReplaceAllString(rejection.Message, ""))
	switch {
	case cannotParse(rejection):
	case lacksPrivilege.MatchString(rejection.Message):
		gap.Kind, gap.Remedy = hive.Undecided, "check it as the user who will run it"
	case (r.blind || r.unread.File != "") && aboutExistence.MatchString(rejection.Message):
		gap.Kind, gap.Remedy = hive.Undecided, "an earlier statement that could not be followed may put that right: settle that one first"
	}
	return gap
}

// lacksClass reports a refusal that a jar of the script's may put right.
func (r *dryRun) lacksClass(rejection *catalog.RequestError) bool {
	const invalidFunction = 10011
	message := strings.ToLower(rejection.Message)
	return r.addsJars && (rejection.Code == invalidFunction || strings.Contains(message, "class") && aboutExistence.MatchString(message))
}

// compile has the server compile a statement.
func (r *dryRun) compile(ctx context.Context, scope catalog.Scope, sql string, line int) (*catalog.RequestError, error) {
	return r.catalog.Compile(ctx, r.anywhere(scope), sql, fmt.Sprintf("line %d", line))
}
