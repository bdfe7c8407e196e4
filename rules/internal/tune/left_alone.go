package tune

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

var leftAlone = &Rule{
	Name:    "left-alone",
	Summary: "say why a job that misses a goal was not tuned further",
	check:   checkLeftAlone,
}

func checkLeftAlone(p *checkPass) {
	s := p.statement
	if !p.missesGoal || s.Command.Kind == hql.Modify {
		return
	}
	var reasons []string
	for _, key := range layoutKeys {
		if key == conf.Reducers || key == conf.MaxReducers {
			continue // Only buckets hold these two alone, and then no value of theirs would help.
		}
		if reason := s.holds[key]; reason != "" && s.uses(key) && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) > 0 && s.Unread.File == "" {
		p.report(note{
			severity: report.Info, message: "some settings stay as they are, since another value is not known to keep the rows: " + strings.Join(reasons, "; "),
			remedy: "if you know that it would, set the keys in the script; `hiveset suggest TABLE` gives values for a plain read",
		})
	}
}
