package checker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

const concatenateRule = "concatenate"

// mayConcatenate allows for the word being in a variable, which only the server fills in.
func mayConcatenate(command hql.Command, text string) bool {
	return command.Concatenates || command.Kind == hql.AlterTable && strings.Contains(text, "${")
}

// judgeConcatenation stops a CONCATENATE however often it is sent, since lost rows cannot be had again.
// That it could not be planned is no reason to let it pass.
func (a *attendant) judgeConcatenation(p *pending, planned bool) hive.Decision {
	at := slices.IndexFunc(p.verdict.Findings, func(f report.Finding) bool { return f.Rule == concatenateRule })
	severity, graded := a.goals.Severities[concatenateRule]
	reason := "CONCATENATE can lose rows, and its table could not be looked at [" + concatenateRule + "]"
	switch {
	case slices.Contains(p.statement.Ignores, concatenateRule), planned && at < 0, graded && severity != report.Error:
		return hive.Decision{}
	case planned:
		f := p.verdict.Findings[at]
		reason = fmt.Sprintf("%s [%s]; %s", f.Message, f.Rule, f.Remedy)
	}
	if p.script != nil {
		reason = p.place() + ": " + reason
	}
	return hive.Decision{Refusal: "hiveset: " + reason}
}
