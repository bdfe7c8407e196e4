package tune

import (
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/storage"
	"github.com/hiveset/hiveset/rules/report"
)

var storeMerge = &Rule{
	Name:    "store-merge",
	Summary: "keep Hive from losing rows on S3 while a merge is switched on",
	raise:   guardStoreMerge,
	check:   checkStoreMerge,
}

// shortcutIsFaulty reports whether Hive's shortcut for object stores is on, under an engine that loses some
// writes by it once a merge is switched on. Hive then loads another directory than the tasks wrote.
func shortcutIsFaulty(s *statement, settings conf.Values) bool {
	return (settings.Engine() == conf.Spark || settings.Engine() == conf.MR && s.major >= 4) &&
		s.basis.server.Has(conf.StoreShortcut) && settings.Bool(conf.StoreShortcut)
}

// shortcutLoses reports a write of the kind that is lost, into an object store.
func shortcutLoses(s *statement, write int, settings conf.Values) bool {
	return shortcutWouldLose(s, write, settings) && storage.InBlobStore(storage.Place(s.Inserts[write].Table), settings)
}

// shortcutWouldLose is shortcutLoses wherever the target lies.
func shortcutWouldLose(s *statement, write int, settings conf.Values) bool {
	insert := s.Inserts[write]
	if insert.Table == nil || storage.MergeObstacle(insert.Table) != "" || !shortcutIsFaulty(s, settings) {
		return false
	}
	if settings.Engine() == conf.Spark {
		// Only the plan shows a union that is inside a view.
		return s.Command.HasUnionAll || s.Job != nil && len(s.Job.Plan.Feeds(write)) > 1
	}
	return insert.Dynamic() || insert.UnknownSpec || s.Command.Kind == hql.CreateTable
}

// mergeIsOn reports whether a merge is switched on for the tasks that may make a write.
func (f *forecast) mergeIsOn(write int) bool {
	switch {
	case f.settings.Engine() == conf.Spark:
		return f.settings.Bool(conf.MergeSparkFiles)
	case f.settings.Bool(conf.MergeMapFiles) == f.settings.Bool(conf.MergeMapredFiles):
		return f.settings.Bool(conf.MergeMapFiles)
	case f.outcome == nil || f.job.Sketched || f.statement.Command.HasUnionAll:
		return true
	}
	return f.outcome.Writes[write].InReducers == f.settings.Bool(conf.MergeMapredFiles)
}

func (f *forecast) mayLoseRows(write int) bool {
	return shortcutLoses(f.statement, write, f.settings) && f.mergeIsOn(write)
}

// mayLoseRowsElsewhere is mayLoseRows for a tuned write whose database is another in the next run.
func (f *forecast) mayLoseRowsElsewhere(write int) bool {
	return f.statement.Rerun.Database && f.retuned() && shortcutWouldLose(f.statement, write, f.settings) && f.mergeIsOn(write)
}

func guardStoreMerge(p *setPass) {
	reason := "with this and a merge on, Hive may leave a target in an object store empty"
	if p.search.basis.server.Assumed {
		reason += "; Hive before 2.2 refuses the key, so give --hive-version"
	}
	for _, f := range p.candidate.forecasts {
		s := f.statement
		// A merge that lasts may meet any store and engine, and without a server any release. The merge that
		// Hive has on by default is enough, where the block makes it needless.
		lasts := p.setsForGood(s, mergeKeys) || shortcutIsFaulty(s, f.settings) && p.setsForGood(s, taskKeys)
		if lasts && !s.cannotChange(conf.StoreShortcut) || f.anyInsert(f.mayLoseRows) || f.anyInsert(f.mayLoseRowsElsewhere) {
			p.propose(conf.StoreShortcut, "false", because("%s", reason))
		}
	}
}

func checkStoreMerge(p *checkPass) {
	s, f := p.statement, p.forecast
	for write := range s.Inserts {
		if !f.mayLoseRows(write) {
			continue
		}
		when, severity := "where no files turn out small enough to merge", report.Error
		switch {
		case f.settings.Engine() == conf.Spark:
			when = "after a UNION ALL"
		case !s.counted(write) || f.job.Sketched || f.outcome.Writes[write].Left.High < f.outcome.Writes[write].Created.Expected:
			severity = report.Warning
		}
		p.reportWrite(write, note{
			severity: severity, cures: []*conf.Key{conf.StoreShortcut},
			message: sprintf("a merge is on and %s is in an object store: %s, Hive reports success and loads no rows", s.target(write), when),
			remedy:  sprintf("set %s=false", conf.StoreShortcut.Name),
		})
	}
}
