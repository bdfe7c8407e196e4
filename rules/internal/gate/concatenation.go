package gate

import (
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/rules/report"
)

const concatenateRule = "concatenate"

// Concatenation returns why a CONCATENATE is stopped, or "". It is stopped however often it is sent, since lost
// rows cannot be had again. That it could not be planned is no reason to let it pass.
func Concatenation(s Statement, planned bool, severities map[string]report.Severity) string {
	at := slices.IndexFunc(s.Verdict.Findings, func(f report.Finding) bool { return f.Rule == concatenateRule })
	severity, graded := severities[concatenateRule]
	_, placed := s.Placed()
	switch {
	case slices.Contains(placed.Ignores, concatenateRule), planned && at < 0, graded && severity != report.Error:
		return ""
	case planned:
		f := s.Verdict.Findings[at]
		return s.refusal(fmt.Sprintf("%s [%s]; %s", f.Message, f.Rule, f.Remedy))
	}
	return s.refusal("CONCATENATE can lose rows, and its table could not be looked at [" + concatenateRule + "]")
}
