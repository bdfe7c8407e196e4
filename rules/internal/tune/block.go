package tune

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

// blockOf sorts a candidate's proposals into those to write, those that stay, and those that the server refuses.
func blockOf(c *candidate) report.Block {
	search := c.search
	block := report.Block{Settings: []report.Setting{}, Kept: []report.Setting{}, Refused: []report.Setting{}}
	var allowable []string
	needsKeys := false
	for _, key := range conf.Tunable {
		p, ok := c.proposals[key]
		if !ok {
			continue
		}
		s := statementServedBy(search, key)
		spelling, refusal := search.basis.spelling(key)
		untuned := s.Untuned.Text(key)
		setting := report.Setting{Key: spelling, Value: p.value, Current: search.current(s, key), Rule: p.rule.Name}
		// Without a server the mode in force is a guess, so nonstrict may well raise it.
		isLimit := slices.Contains(limits, key) || key == conf.DynamicMode && !search.basis.server.Assumed
		switch keptBy := search.keptBy(s, key); {
		case keptBy != "":
			setting.Value, setting.Current, setting.Reason = untuned, untuned, keptBy
			block.Kept = append(block.Kept, setting)
		case refusal == hive.Missing:
		case isLimit && !looser(key, p.value, setting.Current):
			setting.Value, setting.Reason = setting.Current, p.reason()
			if p.value != setting.Current || setting.Current != untuned {
				setting.Reason = "an earlier block has raised it"
			}
			block.Kept = append(block.Kept, setting)
		case refusal != "":
			if wanted, ok := c.unrestricted.proposals[key]; ok {
				setting.Value = wanted.value
			}
			if c.isLeast && !setting.Changed() {
				continue
			}
			setting.Reason = string(refusal)
			block.Refused = append(block.Refused, setting)
			if refusal == hive.NotAllowed {
				allowable = append(allowable, regexp.QuoteMeta(spelling))
			}
		default:
			setting.Reason = p.reason()
			needsKeys = needsKeys || setting.Changed() && setting.Value != untuned
			block.Settings = append(block.Settings, setting)
		}
	}
	if len(allowable) > 0 {
		block.AdminLine = allowedKeys + "=" + strings.Join(allowable, "|")
	}
	costly := slices.ContainsFunc(c.forecasts, func(f *forecast) bool { return len(f.costs) > 0 })
	block.DefaultsSuffice = !costly && defaultsSuffice(search) && (!c.isLeast || !needsKeys)
	return block
}

// statementServedBy returns the first statement for which a key can change, or else the one that reads the most.
func statementServedBy(search *search, key *conf.Key) *statement {
	for _, s := range search.statements {
		if s.uses(key) && search.keptBy(s, key) == "" {
			return s
		}
	}
	return search.lead()
}

// defaultsSuffice reports whether the statements are known to meet every goal without the block.
func defaultsSuffice(search *search) bool {
	mendable := func(n note) bool { return n.severity.AtLeast(report.Warning) && len(n.cures) > 0 }
	jobs := 0
	for _, s := range search.statements {
		if !s.runsJob() {
			continue
		}
		jobs++
		f := s.under(s.Untuned)
		if !f.allCounted() || scoreOf(search, f).breaksGoal() || slices.ContainsFunc(newCheckPass(f).checked(), mendable) {
			return false
		}
	}
	return jobs > 0
}

// allowedKeys is the administrator's addition to the keys that a session may set.
const allowedKeys = "hive.security.authorization.sqlstd.confwhitelist.append"
