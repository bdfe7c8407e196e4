package audit

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
	"github.com/hiveset/hiveset/rules/report"
)

// step is a step of the script, before the steps are put in order.
type step struct {
	report.RepairStep
	// unproven is true where the checksum is not known to pass.
	unproven bool
}

// add appends statements, with the comment in front of the first.
func (s *step) add(comment string, statements ...string) {
	for _, sql := range statements {
		s.Statements, comment = append(s.Statements, report.RepairStatement{Comment: comment, SQL: sql}), ""
	}
}

// repair returns the steps for a table's directories.
func (a *auditor) repair(table *warehouse.Table, directories []*auditedDirectory) []step {
	chooseGlobs(table, directories)
	steps := a.undoStopped(table, directories)
	var rewritten []*auditedDirectory
	for _, d := range a.chooseRemedies(table, directories) {
		if d.Remedy == report.Rewrite {
			rewritten = append(rewritten, d)
		} else {
			steps = append(steps, a.alterStep(table, d))
		}
	}
	for _, batch := range a.batches(table, rewritten) {
		steps = append(steps, a.rewriteStep(table, batch))
	}
	return steps
}

// chooseRemedies returns the directories that get one, with what it will leave. The others are told why not.
func (a *auditor) chooseRemedies(table *warehouse.Table, directories []*auditedDirectory) (chosen []*auditedDirectory) {
	obstacle, alike := tableObstacle(table), lookalikes(table)
	for _, d := range directories {
		switch {
		case d.SavableFiles == 0 || d.Remedy != "" || d.Skipped != "":
			continue
		case obstacle != "":
			d.Skipped = obstacle
		case alike[d.partition]:
			d.Skipped = "another partition's values differ from its own only by trailing spaces"
		default:
			d.Remedy, d.Skipped = a.remedy(table, d)
		}
		if d.Remedy == "" {
			continue
		}
		d.FilesAfter = d.wanted
		left := hive.Contents{Files: d.wanted, Bytes: d.Bytes}
		if d.Remedy == report.Archive {
			left = archiveOf(d.Bytes)
			d.FilesAfter = left.Files
		}
		d.HeapBytesAfter, chosen = a.heap(d.partition, left), append(chosen, d)
	}
	return chosen
}

// remedy returns what is safe for a directory, or why nothing is.
func (a *auditor) remedy(table *warehouse.Table, d *auditedDirectory) (remedy report.Remedy, skipped string) {
	p := d.partition
	age, dated := a.age(p)
	switch {
	case a.server.Version.Major() < 2:
		return "", "a repair is only known to keep every row from Hive 2 on"
	case dated && age < a.goals.SkipNewerThan:
		return "", "written recently (see --skip-newer-than)"
	case table.Format == hive.Iceberg && a.server.Version.Major() < 4:
		return "", "only Hive 4 can rewrite an Iceberg table: use Spark's rewrite_data_files"
	case table.Format == hive.Iceberg:
		return report.Optimize, ""
	// Seen on Hive 3.1.3: the request is taken, and the files stay.
	case table.Transactions == hive.InsertOnly && a.server.Version.Major() < 4:
		return "", "compacting an insert-only table is only known to work on Hive 4"
	case table.Transactions != "" && compactObstacle(p) != "":
		return "", compactObstacle(p)
	case table.Transactions != "":
		d.wanted = max(table.Buckets, 1)
		return report.Compact, ""
	}
	if obstacle := a.placeObstacle(table, p); obstacle != "" {
		return "", obstacle
	}
	if !dated && a.goals.SkipNewerThan > 0 {
		return "", "the server's clock could not be read, so its age is unknown"
	}
	if dated && nameable(p) && a.archivable(table, d, age) {
		return report.Archive, ""
	}
	if obstacle := a.rewriteObstacle(table); obstacle != "" {
		return "", obstacle
	}
	if refused := a.firstRefused(a.rewriteNeeds(table, d)); refused != "" {
		return "", "a rewrite needs " + refused
	}
	return report.Rewrite, ""
}

func (a *auditor) script(steps []step) report.Repair {
	// Beeline stops at the first error, so the steps that are likelier to fail go last.
	doubt := func(s step) int {
		switch {
		case s.Remedy == report.Undo:
			return -1
		case s.Remedy == report.Optimize:
			return 2
		case s.unproven:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(steps, func(x, y step) int { return cmp.Compare(doubt(x), doubt(y)) })
	repair := report.Repair{Settings: []conf.Pair{}, Steps: []report.RepairStep{}, Leftovers: append([]report.Leftover{}, a.leftovers...)}
	for _, s := range steps {
		texts := make([]string, len(s.Statements))
		for i, statement := range s.Statements {
			texts[i] = statement.SQL
		}
		s.Statement = strings.Join(texts, ";\n")
		repair.Steps = append(repair.Steps, s.RepairStep)
	}
	if slices.ContainsFunc(steps, func(s step) bool { return s.Remedy == report.Rewrite || s.Remedy == report.Archive }) {
		repair.Settings = a.granted(a.rewriteSession()...)
	}
	return repair
}

func newRepairStep(table *warehouse.Table, remedy report.Remedy) report.RepairStep {
	return report.RepairStep{Table: table.Name, Remedy: remedy, Settings: []conf.Pair{}, Risks: []string{}}
}

func repairOf(table *warehouse.Table, id string) build.Repair {
	return build.Repair{
		Target:  build.Target{Table: table.Name, PartitionColumns: table.PartitionColumns, PartitionTypes: table.PartitionTypes},
		Columns: table.Columns, ID: id, Location: strings.TrimSuffix(table.Location, "/"),
	}
}

// newStep returns a step without statements, and what writes those.
func (a *auditor) newStep(table *warehouse.Table, directories ...*auditedDirectory) (step, build.Repair) {
	s, sql := step{RepairStep: newRepairStep(table, directories[0].Remedy)}, repairOf(table, a.newID(table, directories))
	for _, d := range directories {
		s.count(table, d)
		sql.Partitions = append(sql.Partitions, d.target())
	}
	return s, sql
}

// count adds a directory to the step's figures.
func (s *step) count(table *warehouse.Table, d *auditedDirectory) {
	s.Files, s.Bytes, s.FilesAfter = s.Files+d.Files, s.Bytes+d.Bytes, s.FilesAfter+d.FilesAfter
	if len(table.PartitionColumns) > 0 {
		s.Partitions++
	}
}

// newID returns one such as 123_456, which no other step, leftover or file of the directories has. Hive takes no more digits after
// _copy_. Hive 2 and 3 read those as a task's number, and to name an empty bucket replace them anywhere in a path: hence the gap.
func (a *auditor) newID(table *warehouse.Table, directories []*auditedDirectory) string {
	const least, choices = 100_000, 900_000
	for n := crc32.ChecksumIEEE([]byte(table.Name + "/" + directories[0].Name + a.now.String() + a.salt)); ; n++ {
		digits := strconv.Itoa(least + int(n%choices))
		id := digits[:3] + "_" + digits[3:]
		inName := func(name string) bool {
			return strings.Contains(name, insertTag+digits) || strings.Contains(name, ownTag+digits)
		}
		taken := a.ids[id] || slices.ContainsFunc(table.Leftovers, func(left warehouse.Leftover) bool { return left.ID == id }) ||
			slices.ContainsFunc(directories, func(d *auditedDirectory) bool { return slices.ContainsFunc(d.partition.Directory.Names, inName) })
		if !taken {
			a.ids[id] = true
			return id
		}
	}
}

// assertFiles makes the step fail unless the rows of each directory come from the files that were audited.
func (s *step) assertFiles(sql build.Repair, directories ...*auditedDirectory) {
	var fingerprints []int64
	for _, d := range directories {
		fingerprints = append(fingerprints, d.partition.Directory.Fingerprints...)
	}
	s.add("Fails if the files are not those that were audited: audit again then", sql.AssertFiles(fingerprints))
}

const (
	// archivePartBytes is the default of har.partfile.size.
	archivePartBytes = 2 << 30
	// archiveOverheadFiles are _index, _masterindex and _SUCCESS.
	archiveOverheadFiles = 3
)

// archiveOf returns what a HAR of so many bytes is on disk.
func archiveOf(bytes int64) hive.Contents {
	return hive.Contents{Files: archiveOverheadFiles + piecesOf(bytes, archivePartBytes), Bytes: bytes}
}

var archiveWishes = []wish{{archiveEnabled, "true"}}

func (a *auditor) archivable(table *warehouse.Table, d *auditedDirectory, age time.Duration) bool {
	cold := a.goals.ArchiveOlderThan > 0 && age >= a.goals.ArchiveOlderThan
	return cold && !table.External && len(table.PartitionColumns) > 0 && hive.OnHDFS(d.partition.Location) &&
		d.Files >= 2*archiveOf(d.Bytes).Files && a.firstRefused(archiveWishes) == ""
}

// alterStep returns the step of a remedy that takes one directory at a time.
func (a *auditor) alterStep(table *warehouse.Table, d *auditedDirectory) step {
	step, sql := a.newStep(table, d)
	switch d.Remedy {
	case report.Compact:
		step.add("", sql.Compact(false))
		step.Risks = []string{"none to readers or writers. It is only queued: SHOW COMPACTIONS tells whether a worker took it"}
		if table.Buckets == 0 {
			step.Risks = append(step.Risks, "more files stay if one insert wrote with several tasks")
		}
	case report.Archive:
		step.assertFiles(sql, d)
		step.add("To undo this, put UNARCHIVE for ARCHIVE", sql.Archive())
		step.Settings = a.granted(archiveWishes...)
		step.Risks = []string{
			"reads get slower, and inserts fail until UNARCHIVE. Only the NameNode gains: jobs still open every file",
			"Hive deletes a file that is written to the partition while it builds the archive",
		}
	case report.Optimize:
		step.add("", sql.Optimize())
		step.Risks = []string{"UNTESTED against a real server. It rewrites the whole table, and old files stay until their snapshots expire"}
	}
	return step
}
