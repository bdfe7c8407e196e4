package tune

import (
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var createdFiles = &Rule{
	Name:    "created-files",
	Summary: "check that an insert stays under the file cap",
	figure:  report.FilesCreated,
	raise:   raiseFileCap,
	check:   checkCreatedFiles,
}

func raiseFileCap(p *setPass) {
	var need hive.Range
	var limit int64
	writes, counted := false, false
	for _, f := range p.candidate.forecasts {
		s := f.statement
		if f.outcome == nil || len(s.Inserts) == 0 || !s.uses(conf.MaxCreatedFiles) {
			continue
		}
		if !writes || !p.search.pinned(s, conf.MaxCreatedFiles) {
			writes, limit = true, s.Untuned.Int(conf.MaxCreatedFiles)
		}
		// Past mostPartitions the insert is not helped along.
		if f.allCounted() && !slices.ContainsFunc(s.Inserts, func(in hive.Insert) bool { return in.Partitions.Expected > mostPartitions }) {
			need, counted = need.Max(f.outcome.Counter), true
		}
	}
	files := countText(need.Expected, "file")
	switch {
	case !writes:
	case !counted:
		p.propose(conf.MaxCreatedFiles, intText(limit), because("stays, as a guard against more partitions than anyone meant"))
	case need.Expected > limit:
		p.propose(conf.MaxCreatedFiles, intText(withMargin(min(need.High, 2*need.Expected))),
			because("raised as a last resort: no setting brings the %s under %s", files, humanize.Comma(limit)))
	default:
		p.propose(conf.MaxCreatedFiles, intText(limit), because("enough: the job creates %s, scratch files included", files))
	}
}

func checkCreatedFiles(p *checkPass) {
	s, f := p.statement, p.forecast
	if !f.allCounted() || len(s.Inserts) == 0 {
		return
	}
	worst, limit, counter := 0, f.settings.Int(conf.MaxCreatedFiles), f.outcome.Counter
	for i, write := range f.writes {
		if write.Created.Expected > f.outcome.Writes[worst].Created.Expected {
			worst = i
		}
	}
	sortKey, _, _ := s.basis.server.SortKey()
	n := note{
		severity: p.ofTasks(p.breach(counter, limit, &s.Inserts[worst])),
		cures:    []*conf.Key{sortKey, conf.InputFormat, conf.MaxSplit, conf.GroupMaxSize, conf.Reducers, conf.BytesPerReducer, conf.MaxCreatedFiles},
		remedy: p.orDistribute(worst, "let hiveset change the sizes that are kept (--override), load fewer partitions at a time, or "+
			p.howToRaise(conf.MaxCreatedFiles, withMargin(counter.High))),
	}
	// The insert's own files come first, since a report shows those.
	others := max(counter.Expected-f.outcome.Writes[worst].Created.Expected, 0)
	own := hive.Range{Expected: counter.Expected - others, High: counter.High - others}
	creates := sprintf("the insert into %s creates %s (%s)", s.target(worst), figureText(own, limit-others, "file"), whereFilesComeFrom(f, worst))
	if others > 0 {
		creates += sprintf(", and %s more for statistics or other outputs", humanize.Comma(others))
	}
	switch before := s.Untuned.Int(conf.MaxCreatedFiles); {
	case !s.uses(conf.MaxCreatedFiles) && counter.Expected > limit:
		n.severity, n.remedy = report.Warning, p.orDistribute(worst, "load fewer partitions at a time")
		n.message = sprintf("%s; %s does not enforce the cap of %s, but the file system bears them all", creates, f.settings.Engine().Title(), humanize.Comma(limit))
	case !s.uses(conf.MaxCreatedFiles):
		return
	case n.severity != report.None:
		n.message = sprintf("%s, over the cap of %s; Hive kills the job before any merge", creates, humanize.Comma(limit))
	case p.tuned && limit > before:
		n.severity, n.remedy = report.Warning, p.orDistribute(worst, "load fewer partitions at a time")
		n.message = sprintf("the file cap is raised from %s as a last resort: the job still creates %s",
			humanize.Comma(before), countText(counter.Expected, "file"))
	default:
		return
	}
	p.report(n)
}

func whereFilesComeFrom(f *forecast, i int) string {
	write, insert := f.outcome.Writes[i], f.statement.Inserts[i]
	writer := "mapper"
	if write.InReducers {
		writer = "reducer"
	}
	writers, partitions := countText(write.Writers.Expected, writer), insert.Partitions.Expected
	switch {
	case !insert.Dynamic():
		return writers
	case write.Created.Expected == write.Writers.Expected*partitions:
		return sprintf("%s x %s", writers, countText(partitions, "partition"))
	}
	return sprintf("%s, each with some of %s", writers, countText(partitions, "partition"))
}
