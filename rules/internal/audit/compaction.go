package audit

import (
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
	"github.com/hiveset/hiveset/rules/report"
)

// Compaction is one step that the relay runs after a write. Its statements need a session of their own, and stop at the first error.
type Compaction struct {
	Statements []string
	Partitions int64
	// ID names its directory and its files. It is "" for a request to Hive's own compactor.
	ID string
	// Result is what it comes to. Deletes is false where some originals are kept, in Kept.
	Result  hive.Compacted
	Deletes bool
	Kept    string
}

// Written tells whether a file is known to have been written through the table's present definition, and so to hold
// nothing that the table does not show. Step is the ID of the compaction that may have made it, or "".
type Written func(partition []string, name string, bytes int64, step string) bool

// Compactions plans the joining of the small files of a warehouse's one table. Skipped says why some stay.
// The salt keeps its steps apart from those that another host plans in the same second.
func Compactions(w *warehouse.Warehouse, sizes report.Goals, goals report.AuditGoals, salt string, written Written) (steps []Compaction, skipped []string) {
	goals.SkipNewerThan, goals.ArchiveOlderThan = -1, 0
	a, whole := newAuditor(w, sizes, goals), w.Tables[0]
	a.salt = salt
	switch {
	case slices.ContainsFunc(whole.Leftovers, isSwapping):
		return nil, []string{"another repair of it is between its moves, or was stopped there: see `hiveset audit " + whole.Name + "`"}
	case whole.Buckets > 0 && whole.Transactions == "":
		return nil, []string{"its buckets can only be rewritten whole: see `hiveset audit " + whole.Name + "`"}
	}
	table, hasLarger := a.onlyJoinable(whole)
	directories := a.directoriesOf(table)
	chooseGlobs(table, directories)
	byDeletion := map[bool][]*auditedDirectory{}
	for _, d := range a.chooseRemedies(table, directories) {
		switch d.Remedy {
		case report.Compact:
			_, sql := a.newStep(table, d)
			steps = append(steps, Compaction{Statements: []string{sql.Compact(hasLarger[d.partition])}, Partitions: 1})
		case report.Rewrite:
			deletes := byLines(table) || len(written.among(d.partition)) == len(d.partition.Directory.Names)
			byDeletion[deletes] = append(byDeletion[deletes], d)
		}
	}
	for _, deletes := range []bool{true, false} {
		for _, batch := range a.batches(table, byDeletion[deletes]) {
			steps = append(steps, a.compaction(table, batch, deletes, written))
		}
	}
	for _, d := range directories {
		if d.Skipped != "" && !slices.Contains(skipped, d.Skipped) {
			skipped = append(skipped, d.Skipped)
		}
	}
	return steps, skipped
}

// onlyJoinable returns a table with only the files that are worth joining, and the partitions that have others.
func (a *auditor) onlyJoinable(whole *warehouse.Table) (*warehouse.Table, map[*warehouse.Partition]bool) {
	table, hasLarger := *whole, map[*warehouse.Partition]bool{}
	table.Partitions = slices.Clone(whole.Partitions)
	for i := range table.Partitions {
		d := &table.Partitions[i].Directory
		all, names := d.Contents, d.Names
		if table.Transactions != "" {
			all = d.Whole()
		}
		d.Contents, d.Names = hive.Contents{}, nil
		for _, at := range Joinable(all, table.Buckets, a.sizes) {
			if d.Add(all.List[at]); at < len(names) {
				d.Names = append(d.Names, names[at])
			}
		}
		hasLarger[&table.Partitions[i]] = d.Files < all.Files
	}
	return &table, hasLarger
}

var stepInName = regexp.MustCompile("(?:" + regexp.QuoteMeta(insertTag) + "|" + regexp.QuoteMeta(ownTag) + `)(\d{3})(\d{3})(?:\.\w+)?$`)

// among returns the names of those of a partition's files that can hold nothing but its rows.
func (written Written) among(p *warehouse.Partition) []string {
	sizes := p.Directory.Sizes()
	return slices.DeleteFunc(slices.Clone(p.Directory.Names), func(name string) bool {
		step := ""
		if digits := stepInName.FindStringSubmatch(name); digits != nil {
			step = digits[1] + "_" + digits[2]
		}
		return sizes[name] > 0 && !written(p.Values, firstName(name), sizes[name], step)
	})
}

// compaction is the rewrite of some files, beside which others may come and go. It counts no rows again:
// the metastore's count stays true, and a new one could miss a write.
func (a *auditor) compaction(table *warehouse.Table, batch []*auditedDirectory, deletes bool, written Written) Compaction {
	r := a.newRewrite(table, batch, true)
	r.add("", slices.Concat(r.prepare, r.sql.Stage(), r.copy, []string{r.sql.SumCopy(r.digest), r.sql.AssertRows(r.digest), r.sql.RemoveStage()})...)
	r.add("", r.sql.RequireEachFile()...)
	r.swap()
	// An overwrite between the moves would have deleted the copy.
	r.add("", append([]string{r.sql.RequireCopy()}, r.sql.FinishSwap()...)...)
	result := hive.Compacted{Files: r.Files, Bytes: r.Bytes, FilesAfter: r.FilesAfter}
	if !deletes {
		seen := slices.Clone(r.sql.Partitions)
		for i, d := range batch {
			// A name that needs an escape may match another file's too.
			seen[i].Files = slices.DeleteFunc(written.among(d.partition), func(name string) bool { return build.Glob(name) != name })
			result.Kept += d.Files - int64(len(seen[i].Files))
		}
		r.add("", r.sql.Discard(seen)...)
	}
	r.cleanUp(table, deletes)
	return Compaction{Statements: a.statementsOf(r.step), Partitions: int64(len(batch)), ID: r.sql.ID, Deletes: deletes, Kept: r.Kept, Result: result}
}

// statementsOf returns a step with the settings that it needs in front.
func (a *auditor) statementsOf(s step) (statements []string) {
	for _, pair := range slices.Concat(a.script([]step{s}).Settings, s.Settings) {
		statements = append(statements, hql.SetStatement(pair.Key, pair.Value))
	}
	for _, statement := range s.Statements {
		statements = append(statements, statement.SQL)
	}
	return statements
}

// Resumption is the next thing to do about a compaction that was stopped.
type Resumption struct {
	Statements []string
	// Undoes is true where they take its moves back. The table must then be looked at again.
	Undoes bool
	// Stuck is true where a person must look at what is left.
	Stuck bool
}

// Resume plans the end of a stopped compaction in a warehouse's one table, of which it needs every partition.
func Resume(w *warehouse.Warehouse, id string, deletes bool) Resumption {
	a, table := newAuditor(w, report.Goals{}, report.AuditGoals{}), w.Tables[0]
	sql := repairOf(table, id)
	at := slices.IndexFunc(table.Leftovers, func(left warehouse.Leftover) bool { return left.ID == id })
	switch {
	case !table.Searched:
		return Resumption{Stuck: true}
	case at < 0:
		return Resumption{Statements: sql.DropTables()}
	case isSwapping(table.Leftovers[at]):
		directories := a.directoriesOf(table)
		chooseGlobs(table, directories)
		undo := a.undoSwap(stoppedSwap{table.Leftovers[at], table, copyName(id), true}, directories)
		return Resumption{Statements: a.statementsOf(undo), Undoes: true, Stuck: len(undo.Statements) == 0}
	case keepsOriginals(table.Leftovers[at]) && !deletes:
		return Resumption{Statements: append(sql.DropTables(), sql.RemoveWork())}
	}
	a.noteLeftover(table, table.Leftovers[at])
	return Resumption{Statements: a.leftovers[0].Remove, Stuck: a.leftovers[0].Remove == nil}
}
