package sim_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// described gives the write statistics of ten million rows, of one string of 19 letters that has 256 values.
func described(changes ...func(*hive.Rows)) change {
	return func(s *scenario) {
		rows := hive.Rows{Scanned: 10_000_000, Kept: 1, Columns: []hive.ColumnStatistics{{Type: "string", Distinct: 256, MeanLength: 19}}}
		for _, apply := range changes {
			apply(&rows)
		}
		s.job.Plan.Stages[0].Sinks[0].Feeds[0].Reshaped = true
		s.writes[0].Rows = []hive.Rows{rows}
	}
}

// ranThrice gives the target three runs on half of today's input, each of which left these partitions.
func ranThrice(partitions ...hive.Contents) change {
	return func(s *scenario) {
		run := hive.PastRun{InputBytes: 300 * mB, Partitions: partitions}
		twice := between(run.Bytes()*18/10, run.Bytes()*2, run.Bytes()*22/10)
		s.writes[0].History = hive.History{Runs: []hive.PastRun{run, run, run}, Bytes: &twice}
	}
}

func threeGroups(rows *hive.Rows) { rows.Grouped, rows.Groups = true, hive.Exactly(3) }

func snappy(s *scenario) {
	s.writes[0].Table.Storage = &hive.Storage{Properties: map[string]string{"parquet.compression": "snappy"}}
}

func binary(rows *hive.Rows) { rows.Columns[0] = hive.ColumnStatistics{Type: "binary", MeanLength: 18} }

func withGuess(rows *hive.Rows, guess hive.Guess) {
	rows.Columns, rows.Guesses = append(rows.Columns, hive.ColumnStatistics{}), map[int]hive.Guess{1: guess}
}

func withArray(rows *hive.Rows) {
	row := &hive.SourceRow{Rows: rows.Scanned, Unmeasured: 1, Others: rows.Columns}
	withGuess(rows, hive.Guess{Parts: []hive.GuessPart{{Times: 1, Row: row}}})
}

func withComputed(rows *hive.Rows) {
	withGuess(rows, hive.Guess{Bytes: 2, Parts: []hive.GuessPart{{Times: 3, Column: rows.Columns[0]}}})
}

func unanalyzed(s *scenario) {
	s.writes[0].Rows = []hive.Rows{{Kept: 1, Columns: make([]hive.ColumnStatistics, 2)}}
}

// measured has a probe find five million strings of 99 letters, none twice, and so much of their text new.
func measured(newShare float64) change {
	return func(s *scenario) {
		probedRegions(0)(s)
		s.job.Plan.Stages[0].Sinks[0].Feeds[0].Reshaped = true
		probe := &s.writes[0].Probed
		probe.TypicalRows = 1_000_000
		probe.Columns = []hive.ColumnStatistics{{Type: "string", Distinct: 1_000_000, MeanLength: 99, NewShare: newShare}}
	}
}

func copiesTwoOfTwenty(s *scenario) {
	described(func(r *hive.Rows) { r.Columns = make([]hive.ColumnStatistics, 2) })(s)
	s.job.Inputs[0].Table.Columns = make([]string, 20)
	s.job.Plan.Stages[0].Sinks[0].Feeds[0].Lineage = &hive.Lineage{Stored: []hive.Column{{Name: "a"}, {Name: "b"}}}
}

func copiesRows(s *scenario) {
	s.job.Inputs[0].Table.Columns = []string{"url"}
	s.job.Plan.Stages[0].Sinks[0].Feeds[0].Lineage = &hive.Lineage{Stored: []hive.Column{{Name: "url"}}}
}

var sizeCases = []struct {
	name    string
	changes []change
	origin  hive.SizeOrigin
	want    hive.Range
}{
	{"nothing is known", []change{storedAs(hive.ORC)}, hive.SizeAssumed, between(18, 210, 540)},
	// 20 bytes a row, from 80% to 110%.
	{"text", []change{described()}, sim.FromStatistics, between(160, 200, 220)},
	// 256 values take one byte, of which ORC keeps from half to 130%.
	{"ORC", []change{described(), storedAs(hive.ORC)}, sim.FromStatistics, between(5, 8, 13)},
	{"Parquet", []change{described(), storedAs(hive.Parquet)}, sim.FromStatistics, between(6, 10, 13)},
	{"Parquet with a codec", []change{described(), storedAs(hive.Parquet), snappy}, sim.FromStatistics, between(2, 6, 13)},
	// A quarter of 19 bytes, from a fifth to a half.
	{"ORC strings that never repeat", []change{described(func(r *hive.Rows) { r.Columns[0].Distinct = r.Scanned }), storedAs(hive.ORC)},
		sim.FromStatistics, between(19, 38, 124)},
	// Base64 makes 18 bytes 24.
	{"binary as text", []change{described(binary)}, sim.FromStatistics, between(200, 250, 275)},
	// 18 bytes x 0.9 x 0.8, though Hive counts no distinct values.
	{"binary as ORC", []change{described(binary), storedAs(hive.ORC)}, sim.FromStatistics, between(27, 130, 234)},
	// The source's row has 60 bytes, of which the string leaves 40. With a delimiter that is 41, from a quarter to twice.
	{"an array without statistics", []change{described(withArray)}, hive.SizeAssumed, between(263, 610, 1040)},
	// 3 x 19 letters, 2 more and a delimiter.
	{"a string that is computed", []change{described(withComputed)}, hive.SizeAssumed, between(310, 800, 1420)},
	{"a probe that only counted", []change{probedRegions(0), flowing(hive.Flow{Rows: 1, Width: 0.5, Reshaped: true}), unanalyzed},
		hive.SizeAssumed, between(75, 375, 900)},
	// The source's 20 columns share 60 bytes, so each of the two has 3 and not 8.
	{"short numbers without statistics", []change{copiesTwoOfTwenty}, hive.SizeAssumed, between(30, 60, 400)},
	// Five million rows of 100 bytes.
	{"a probe that measured", []change{measured(1)}, sim.FromProbe, between(450, 500, 550)},
	{"it beats past runs", []change{measured(1), ranThrice(hive.Contents{Files: 1, Bytes: 50 * mB})}, sim.FromProbe, between(450, 500, 550)},
	// Each value has its length in front: 103 bytes.
	{"a probe, for Parquet", []change{measured(1), storedAs(hive.Parquet)}, sim.FromProbe, between(309, 515, 670)},
	// 99 bytes x (0.2 x 0.65 + 0.8 x 0.1) x 0.8.
	{"a probe, for ORC", []change{measured(0.2), storedAs(hive.ORC)}, sim.FromProbedText, between(36, 83, 238)},
	{"a probe of whole ORC rows", []change{measured(0.2), storedAs(hive.ORC), reading(hive.ORC), copiesRows},
		sim.FromProbedText, between(300, 600, 900)},
	{"a filter", []change{described(func(r *hive.Rows) { r.Filtered, r.Kept = true, 0.1 })}, sim.FromStatistics, between(8, 20, 44)},
	{"a lookup", []change{described(func(r *hive.Rows) { r.Joined = true })}, sim.FromStatistics, between(80, 200, 220)},
	// 2, 8 or 20 bytes more.
	{"a computed column", []change{described(func(r *hive.Rows) { r.Columns = append(r.Columns, hive.ColumnStatistics{}) })},
		sim.FromStatistics, between(180, 280, 420)},
	{"past runs beat statistics", []change{described(), ranThrice(hive.Contents{Files: 1, Bytes: 50 * mB})}, sim.FromHistory, between(90, 100, 110)},
}

func TestSizesComeFromTheBestEvidence(t *testing.T) {
	nearestMB := func(bytes int64) int64 { return (bytes + mB/2) / mB }
	for _, test := range sizeCases {
		w := simulate(nil, test.changes...).Writes[0]
		if got := between(nearestMB(w.Bytes.Low), nearestMB(w.Bytes.Expected), nearestMB(w.Bytes.High)); got != test.want || w.SizeOrigin != test.origin {
			t.Errorf("%s: %v MB from %s, want %v from %s", test.name, got, w.SizeOrigin, test.want, test.origin)
		}
	}
}

func TestAPartitionOfLongRowsIsALargeOne(t *testing.T) {
	w := simulate(nil, measured(1), func(s *scenario) {
		for region, bytes := range []int64{400 * mB, 25 * mB, 25 * mB, 25 * mB, 25 * mB} {
			s.writes[0].Probed.Partitions[region].Bytes = bytes
		}
	}).Writes[0]
	if w.LargestPartition.Expected != 400*mB {
		t.Errorf("the largest partition has %v bytes, want 400 MB", w.LargestPartition)
	}
}

func TestFewGroupsMakeFewFiles(t *testing.T) {
	w := simulate(nil, described(threeGroups), onTez, distributed(0), set(conf.Reducers, "32")).Writes[0]
	if w.Left.Expected != 3 || w.Left.High != 3 || w.Bytes.Expected != 60 {
		t.Errorf("%v files of %v bytes, want 3 of 60 in all", w.Left, w.Bytes)
	}
}

// scatteredBefore has past runs in which each of three writers saw each of five regions.
func scatteredBefore(s *scenario) {
	region := hive.Contents{Files: 3, Bytes: 3 * mB}
	intoFiveRegions(s)
	storedAs(hive.ORC)(s)
	ranThrice(region, region, region, region, region)(s)
	s.writes[0].Evidence = hive.ByHistory
}

func TestPastRunsShowThatEveryWriterSeesEveryPartition(t *testing.T) {
	// At least 70% of 15 mappers, in each of five regions.
	if got, want := simulate(nil, scatteredBefore).Writes[0].Created, between(50, 75, 75); got != want {
		t.Errorf("created %v, want %v", got, want)
	}
}

func TestOnlyAPieceThatStartsAStripeWrites(t *testing.T) {
	// Each file of 10 MB is one stripe, and is cut in four.
	o := simulate(nil, onTez, reading(hive.ORC), onHDFS, set(conf.MaxSplit, "2500000"))
	if o.Mappers.Expected != 240 || o.Writes[0].Created.Expected != 60 {
		t.Errorf("%v mappers create %v files, want 240 and 60", o.Mappers, o.Writes[0].Created)
	}
}

func TestFewSlotsLengthenTheWaitButNotTheWork(t *testing.T) {
	on := func(slots int) sim.Work {
		return simulate(nil, func(s *scenario) { s.cluster.Slots = slots }).Work
	}
	// 15 tasks run in five waves, or in one.
	few, many := on(3), on(15)
	if wave := many.TaskSeconds / 15; few.CPUSeconds != many.CPUSeconds || few.WallSeconds-many.WallSeconds < 3.99*wave || few.WallSeconds-many.WallSeconds > 4.01*wave {
		t.Errorf("on 3 slots %+v, on 15 %+v", few, many)
	}
}

func TestAMergeThatMustRunBoundsTheFilesLeft(t *testing.T) {
	large := hive.Contents{Files: 30, Bytes: 30 * mB}
	// At least ten writers share a region's 66 MB at most, so their files average under 16 MB.
	if got := simulate(nil, scatteredBefore, ranThrice(large, large, large, large, large)).Writes[0].Left; got != hive.Exactly(5) {
		t.Errorf("files left %v, want 5", got)
	}
}

// gatheringStatistics adds a shuffle of the statistics of two columns, which the plan shows as rows three times as wide.
func gatheringStatistics(s *scenario) {
	intoFiveRegions(s)
	s.writes[0].Table.Columns = []string{"id", "url"}
	flow := hive.Flow{Scans: []int{0}, Rows: 1, Width: 3, Shrinks: true, Summarized: true}
	s.job.Plan.Stages = append(s.job.Plan.Stages, hive.Stage{Job: s.job.Plan.Stages[0].Job, Shuffle: &hive.Shuffle{Flows: []hive.Flow{flow}}})
}

func TestColumnStatisticsAreNotAShuffleOfTheRows(t *testing.T) {
	// 15 mappers x 5 partitions x 2 columns x 700 bytes.
	if got := simulate(nil, gatheringStatistics).ShuffledBytes; got != 105_000 {
		t.Errorf("shuffled %d bytes, want 105000", got)
	}
}

func TestStatisticsShowWhichWritersGetRows(t *testing.T) {
	lookup := func(r *hive.Rows) { r.Joined = true }
	bucketed := func(column string) change {
		return func(s *scenario) {
			table := s.writes[0].Table
			table.Columns, table.Buckets, table.BucketColumns = []string{"id", "computed"}, 8, []string{column}
		}
	}
	grouping := func(groups int64) []change {
		return []change{onTez, filtered(0.5), described(func(r *hive.Rows) { r.Grouped, r.Groups = true, hive.Exactly(groups) }),
			func(s *scenario) { s.job.Plan.Stages[0].Sinks[0].Feeds[0].Lineage = &hive.Lineage{Grouped: true} }, distributed(0), set(conf.Reducers, "6")}
	}
	checkRanges(t, []rangeCase{
		{"half the rows need half the mappers", []change{onTez, filtered(1), described(lookup)}, between(8, 15, 15)},
		{"a tenth that pass may lie together", []change{onTez, filtered(0.1), described(func(r *hive.Rows) { r.Filtered, r.Kept = true, 0.1 })}, between(1, 15, 15)},
		{"256 keys fill eight buckets", []change{onTez, described(), bucketed("id"), distributed(0)}, hive.Exactly(8)},
		{"a key without statistics may fill one", []change{onTez, described(), bucketed("computed"), distributed(0)}, between(1, 8, 8)},
		{"many groups reach every reducer", grouping(1000), hive.Exactly(6)},
		// 6 x (1 - (5/6)^20) = 5.8.
		{"twenty may not", grouping(20), between(0, 6, 6)},
	}, func(o *sim.Outcome) hive.Range { return o.Writes[0].Created })
}
