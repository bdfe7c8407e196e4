package tune

import (
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

var skew = &Rule{
	Name:    "skew",
	Summary: "name a key whose rows all go to one reducer, and hold up the job",
	check:   checkSkew,
}

// A key is hot if its reducer gets this many times a fair share, or else most of the rows.
const hotFactor, hotShare = 4, 0.5

func checkSkew(p *checkPass) {
	f := p.forecast
	if f.outcome == nil {
		return
	}
	for _, at := range slices.Sorted(maps.Keys(f.job.Spreads)) {
		spread, load, shuffle := f.job.Spreads[at], f.outcome.Loads[at], f.job.Plan.Stages[at].Shuffle
		bytes := int64(spread.Hot.Share * float64(load.Bytes))
		if bytes <= LargeTaskBytes(*p.goals) || spread.Hot.Share < min(hotFactor/float64(max(load.Tasks.Expected, 1)), hotShare) {
			continue
		}
		value, remedy := "NULL", "keep the rows without a key out of this step, and add them back with UNION ALL"
		if spread.Hot.Value != "" {
			value, remedy = hql.QuoteString(spread.Hot.Value), "add a second key, such as pmod(hash(other columns), N), and combine the results afterwards"
			if joins(shuffle) {
				remedy = "join that value's rows on their own, where the other side is small enough for a map join, and add the rest with UNION ALL"
			}
		}
		p.report(note{
			severity: report.Warning, topic: spread.Key, remedy: remedy,
			message: sprintf("%.0f%% of the rows have %s = %s (from %s), so one reducer takes about %s however many there are",
				100*spread.Hot.Share, spread.Key, value, spread.Evidence, sizeText(bytes)),
		})
	}
}

func joins(shuffle *hive.Shuffle) bool { return len(shuffle.Flows) > 1 && shuffle.Purpose == "" }
