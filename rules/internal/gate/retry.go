package gate

import (
	"fmt"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

// CanFailByTuning reports whether a statement has a setting without which a failed run might finish.
func (s Statement) CanFailByTuning() bool {
	var keys []*conf.Key
	for _, setting := range s.Verdict.Settings {
		keys = append(keys, conf.Lookup(setting.Key))
	}
	return len(tune.Suspects(keys)) > 0
}

const storeMergeRule = "store-merge"

// WorseAsWritten says why a statement is not to run without its settings, or returns "". A kill would cost
// a whole run, an error that they cure would hide why the tuned one failed, and lost rows would pass for success.
func (s Statement) WorseAsWritten(goals report.Goals) string {
	for _, f := range s.Verdict.Findings {
		_, regraded := goals.Severities[f.Rule] // Then it tells what the user minds, and not what Hive does.
		cured := f.AfterTuning != report.Error && !regraded && f.Rule != unassessedRule
		if f.Severity == report.Error && (f.Figure != "" || cured) || f.Rule == storeMergeRule && f.Severity != report.None {
			return fmt.Sprintf("untuned, %s [%s]", f.Message, f.Rule)
		}
	}
	return ""
}
