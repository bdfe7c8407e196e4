package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var unassessed = &Rule{
	Name:    "unassessed",
	Summary: "say when a dynamic insert could not be checked, and what would settle it",
	check:   checkUnassessed,
	revise:  doubtErrors,
}

const settleCount = "give --partitions N, or --probe to count them with one query, or compute column statistics on the source"

func checkUnassessed(p *checkPass) {
	s := p.statement
	n := note{severity: report.Error}
	if p.server.Assumed {
		n.severity = report.Info
	}
	risky := slices.ContainsFunc(s.Inserts, func(in hive.Insert) bool { return in.Dynamic() || in.UnknownSpec })
	switch {
	case s.Gap.Kind == hive.UnresolvedVariable:
		n.message = sprintf("no value for %s; Hive would take the text as it stands, and may quietly read nothing", s.Gap.Detail)
		n.remedy = "give it with --hivevar NAME=VALUE or --hiveconf, or under variables in .hiveset.yaml"
	case s.Gap.Kind == hive.Rejected:
		n.message, n.remedy = "Hive cannot plan the statement: "+s.Gap.Detail, "correct the statement, or check it as the user and in the database that will run it"
	case !risky:
		return
	case s.Gap.Kind == hive.Offline:
		n.message, n.remedy = "a dynamic insert cannot be held against the limits without a server", "check it with -u URL or --snapshot FILE"
	case s.Job == nil:
		n.message, n.remedy = "the dynamic insert has no plan: "+gapText(s.Gap), "check it on its own once what it needs exists, or silence this rule"
	case p.forecast.outcome == nil:
		n.message, n.remedy = "the size of what the dynamic insert reads is unknown", "check it once its source is filled, as a user who may read the source's files or statistics"
	default:
		checkCounts(p, n.severity)
		return
	}
	p.report(n)
}

func checkCounts(p *checkPass, severity report.Severity) {
	s := p.statement
	for i, insert := range s.Inserts {
		n := note{severity: severity, remedy: settleCount}
		if s.Job.Sketched {
			n.remedy = "give --partitions N"
		} else if s.Traits.RunsCode {
			n.remedy = "give --partitions N; --probe does not run a query that has TRANSFORM or reflect()"
		}
		switch {
		case !insert.Dynamic():
			continue
		case !s.counted(i):
			n.message = sprintf("nothing tells how many partitions of %s are written%s", s.target(i), breakingPoint(p, i))
		case insert.Evidence.Hint():
			n.message = sprintf("the figures rest on %s of %s (%s), which is no count", countText(insert.Partitions.Expected, "partition"), s.target(i), insert.Evidence)
		case tooCloseToCall(p, i):
			n.message = sprintf("rough column statistics put %s at %s, too near a limit to tell on which side the job falls",
				s.target(i), countText(insert.Partitions.Expected, "partition"))
			n.remedy = "give --partitions N, or --probe to count them with one query"
		default:
			continue
		}
		if p.tuned && s.counted(i) {
			n.severity = report.Warning
		}
		p.reportWrite(i, n)
	}
}

// tooCloseToCall reports a count as rough as Hive 2's, which takes 12 values
// for 10, under which a limit holds but would not with a quarter more.
func tooCloseToCall(p *checkPass, insert int) bool {
	s, f := p.statement, p.forecast
	in := s.Inserts[insert]
	if in.Evidence != hive.ByStatistics || 2*in.Partitions.High < 3*in.Partitions.Expected {
		return false
	}
	near := func(figure hive.Range, most int64) bool {
		return figure.Expected <= most && figure.High > most && figure.Expected+figure.Expected/4 > most
	}
	return near(in.Partitions, f.settings.Int(conf.MaxPartitions)) ||
		near(f.outcome.Writes[insert].PerTask, partitionsThatPass(f.settings)) ||
		s.uses(conf.MaxCreatedFiles) && near(f.outcome.Counter, f.settings.Int(conf.MaxCreatedFiles))
}

// breakingPoint says at how many partitions an insert would reach the file cap,
// if that comes before the limit on partitions.
func breakingPoint(p *checkPass, insert int) string {
	s, f := p.statement, p.forecast
	write, assumed := f.outcome.Writes[insert], s.countedInserts()[insert].Partitions.Expected
	limit := f.settings.Int(conf.MaxCreatedFiles)
	most := float64(limit) * float64(assumed) / float64(max(write.Created.Expected, 1))
	if !s.uses(conf.MaxCreatedFiles) || write.Keyed || most >= float64(f.settings.Int(conf.MaxPartitions)) {
		return ""
	}
	return sprintf("; with %s, more than about %s would break the cap of %s",
		countText(write.Writers.Expected, "writer"), countText(int64(most), "partition"), countText(limit, "file"))
}

// doubtErrors turns the errors that rest on settings into warnings, where a file
// that was not read may have changed those. The statement is unassessed instead.
func doubtErrors(p *checkPass) {
	file := p.statement.Unread.File
	if file == "" {
		return
	}
	anyDoubted := false
	for i := range p.notes {
		if n := &p.notes[i]; n.severity == report.Error && n.at == nil && len(n.cures) > 0 {
			n.severity, n.message, anyDoubted = report.Warning, n.message+", unless "+file+" changes that", true
		}
	}
	if !anyDoubted || slices.ContainsFunc(p.notes, func(n note) bool { return n.rule == p.rule }) {
		return
	}
	severity := report.Error
	if p.tuned || p.server.Assumed {
		severity = report.Warning
	}
	p.report(note{
		severity: severity, topic: "unread",
		message: sprintf("whether the statement keeps within the limits depends on %s, which was not read", file),
		remedy:  "check it where that file can be read",
	})
}
