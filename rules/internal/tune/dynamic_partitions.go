package tune

import (
	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
	"github.com/hiveset/hiveset/rules/report"
)

var dynamicPartitions = &Rule{
	Name:    "dynamic-partitions",
	Summary: "check that an insert stays under the limit on partitions written",
	figure:  report.Partitions,
	raise:   raisePartitions,
	check:   checkDynamicPartitions,
}

func raisePartitions(p *setPass) {
	raisePartitionLimit(p, conf.MaxPartitions, "the insert writes", func(in hive.Insert, _ sim.Write) hive.Range { return in.Partitions })
}

// mostPartitions is the most that a limit is raised for. An insert of more is
// likelier a wrong column than a wish, and is hard on the metastore.
const mostPartitions = 10_000

// withMargin adds a fifth, and rounds up to two digits.
func withMargin(n int64) int64 {
	n += (n + 4) / 5
	unit := int64(1)
	for n/unit >= 100 {
		unit *= 10
	}
	return (n + unit - 1) / unit * unit
}

// raisePartitionLimit proposes a limit on partitions: as it is, or what the inserts need.
func raisePartitionLimit(p *setPass, key *conf.Key, doing string, figure func(hive.Insert, sim.Write) hive.Range) {
	var need hive.Range
	var limit int64
	dynamic, counted, ceiling := false, false, int64(mostPartitions)
	for _, f := range p.candidate.forecasts {
		s := f.statement
		// Where the size of the source is not known, one task may write all that the insert does.
		unsized := f.outcome == nil && s.Job != nil && !s.lacksCount()
		for _, insert := range s.Inserts {
			if unsized && insert.Dynamic() {
				need, counted = need.Max(insert.Partitions), true
			}
		}
		if (f.outcome != nil || unsized) && s.dynamic() && (!dynamic || !p.search.pinned(s, key)) {
			dynamic, limit = true, s.Untuned.Int(key)
		}
		for i, write := range f.writes {
			if insert := s.Inserts[i]; insert.Dynamic() {
				need, counted = need.Max(figure(insert, write)), true
				if key == conf.MaxPartitionsPerTask {
					ceiling = max(ceiling, mostPerTask(s, i, write))
				}
			}
		}
	}
	most := min(need.High, ceiling)
	switch {
	case !dynamic:
	case !counted:
		p.propose(key, intText(limit), because("stays, since the number of partitions is unknown"))
	case need.Expected > max(limit, ceiling):
		p.propose(key, intText(limit), because("not raised: %s %s, past %s", doing, countText(need.Expected, "partition"), humanize.Comma(ceiling)))
	case need.High > max(limit, ceiling):
		p.propose(key, intText(max(limit, withMargin(most))),
			because("%s up to %s, but the limit is not raised past %s and a fifth", doing, countText(need.High, "partition"), humanize.Comma(ceiling)))
	case most > limit:
		p.propose(key, intText(withMargin(most)), because("%s up to %s; raised to that and a fifth", doing, countText(most, "partition")))
	default:
		p.propose(key, intText(limit), because("enough: %s up to %s", doing, countText(need.High, "partition")))
	}
}

func checkDynamicPartitions(p *checkPass) {
	s := p.statement
	limit := p.forecast.settings.Int(conf.MaxPartitions)
	for i, insert := range s.Inserts {
		if !insert.Dynamic() || insert.Evidence == hive.NoEvidence || s.Job == nil {
			continue
		}
		n := note{
			severity: p.breach(insert.Partitions, limit, &insert), cures: []*conf.Key{conf.MaxPartitions},
			message: sprintf("the insert into %s writes %s (from %s), over the limit of %s; Hive fails it only after the job has run",
				s.target(i), figureText(insert.Partitions, limit, "partition"), insert.Evidence, humanize.Comma(limit)),
			remedy: p.howToRaise(conf.MaxPartitions, withMargin(insert.Partitions.High)) + unlessFewer(insert),
		}
		switch {
		case insert.Partitions.Expected > mostPartitions:
			n.remedy = "check that the last columns selected are the partition columns; if they are, load in batches or partition more coarsely"
			if n.severity == report.None {
				n.severity, n.cures = report.Warning, nil
				n.message = sprintf("the insert into %s writes %s, each a directory and a metastore call", s.target(i), countText(insert.Partitions.Expected, "partition"))
			}
		case insert.Partitions.High > mostPartitions:
			n.remedy = "settle the count with --probe or --partitions N"
		}
		if n.severity != report.None {
			p.reportWrite(i, n)
		}
	}
}
