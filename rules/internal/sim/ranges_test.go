package sim_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// rangeCase holds one figure of a scenario to a range that is worked by hand.
type rangeCase struct {
	name    string
	changes []change
	want    hive.Range
}

func checkRanges(t *testing.T, cases []rangeCase, figure func(*sim.Outcome) hive.Range) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			if got := figure(simulate(nil, test.changes...)); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

var mapperCases = []rangeCase{
	{"a listing leaves no doubt", nil, hive.Exactly(15)},
	// 15 / 2 = 7.5, and 15 x 2.
	{"totals hide the sizes of files", []change{totalsFrom(hive.FromCounts)}, between(7, 15, 30)},
	// 15 / 2 / 2 = 3.75, and 15 x 2 x 2.
	{"a sample may be out by two more", []change{totalsFrom(hive.FromSample)}, between(3, 15, 60)},
	// 15 / 2 / 4 = 1.9, and 15 x 2 x 4.
	{"a stale metastore may be out by four more", []change{totalsFrom(hive.FromMetastore)}, between(1, 15, 120)},
	// Splits of 10 MB take a file each: 60 / 10, and 60 x 2.
	{"an unfamiliar format cuts its own way", []change{reading(hive.Unfamiliar), set(conf.MaxSplit, "10000000")}, between(6, 60, 120)},
}

func TestMapperRanges(t *testing.T) {
	checkRanges(t, mapperCases, func(o *sim.Outcome) hive.Range { return o.Mappers })
}

var reducerCases = []rangeCase{
	// 600 / 256 = 2.3.
	{"MapReduce divides the input", []change{distributed(0)}, hive.Exactly(3)},
	// 150 / 256 = 0.6, and 2,400 / 256 = 9.4.
	{"a stale metastore widens the input", []change{distributed(0), totalsFrom(hive.FromMetastore)}, between(1, 3, 10)},
	// The shuffle has 300, 600 or 1,200 MB, which Tez may take for 30, 600 or 24,000; each over 25.
	{"Tez without statistics", []change{distributed(0), onTez, set(conf.BytesPerReducer, "25000000")}, between(2, 24, 960)},
	// 2,000 / 256 = 7.8.
	{"Tez with an estimate", []change{distributed(0), onTez, func(s *scenario) { estimated(s.job, 2000*mB) }}, hive.Exactly(8)},
}

func TestReducerRanges(t *testing.T) {
	checkRanges(t, reducerCases, func(o *sim.Outcome) hive.Range { return o.Reducers })
}

// These are in MB, of which 600 are read.
var byteCases = []rangeCase{
	{"text is copied as it is", nil, hive.Exactly(600)},
	{"a sample is out by up to two", []change{totalsFrom(hive.FromSample)}, between(300, 600, 1200)},
	{"a stale metastore is out by up to four", []change{totalsFrom(hive.FromMetastore)}, between(150, 600, 2400)},
	// 3%, 35% and 90%.
	{"text to ORC", []change{storedAs(hive.ORC)}, between(18, 210, 540)},
	// 5%, 70% and 130%.
	{"text to Parquet", []change{storedAs(hive.Parquet)}, between(30, 420, 780)},
	// 8%, 35% and 70%.
	{"text to compressed text", []change{set(conf.CompressOutput, "true")}, between(48, 210, 420)},
	{"text to a sequence file", []change{storedAs(hive.Sequence)}, between(300, 600, 1200)},
	// 600 / 0.9, 600 / 0.35 and 600 / 0.03.
	{"ORC to text", []change{reading(hive.ORC)}, between(667, 1714, 20_000)},
	// 10% and 150%.
	{"ORC to ORC", []change{reading(hive.ORC), storedAs(hive.ORC)}, between(60, 600, 900)},
	{"a filter may keep no row or all", []change{filtered(0.1)}, between(0, 60, 600)},
	// A quarter of 300, 1.25 x 300, and 1.5 x the whole 600.
	{"half of the columns", []change{flowing(hive.Flow{Rows: 1, Width: 0.5, Reshaped: true})}, between(75, 375, 900)},
	// No match, or 4 x 600.
	{"a join may multiply rows", []change{flowing(hive.Flow{Rows: 1, Width: 1, Shrinks: true, Grows: true})}, between(0, 600, 2400)},
	// 10,000 rows of 1, 100 or 10,000 bytes.
	{"a limit bounds the bytes", []change{flowing(hive.Flow{Rows: 1, Width: 1, MaxRows: 10_000})}, between(0, 1, 100)},
	// A million rows of 1 or 100 bytes; at 10,000 they would be more than was read.
	{"the input bounds a limit", []change{flowing(hive.Flow{Rows: 1, Width: 1, MaxRows: 1_000_000})}, between(1, 100, 600)},
}

func TestByteRanges(t *testing.T) {
	nearestMB := func(bytes int64) int64 { return (bytes + mB/2) / mB }
	checkRanges(t, byteCases, func(o *sim.Outcome) hive.Range {
		bytes := o.Writes[0].Bytes
		return between(nearestMB(bytes.Low), nearestMB(bytes.Expected), nearestMB(bytes.High))
	})
}

var createdCases = []rangeCase{
	// Each of 15 mappers sees one region, or all five.
	{"regions may be clustered", []change{intoFiveRegions}, between(15, 75, 75)},
	// 120 bytes pass, 24 to a region: six rows of 4 bytes, so 5 x 6 files.
	{"a partition has no more files than rows", []change{intoFiveRegions, filtered(2e-7)}, between(5, 30, 75)},

	// 12 files in a row reach 1 + 11 x 14 / 59 = 3.61 mappers, and at most 12; each x 5.
	{"MapReduce keeps a partition's files together", []change{probedRegions(12)}, between(15, 18, 60)},
	// A mapper's four files all miss a region with chance 0.8^4 = 0.41: 5 x 15 x 0.59 = 44.3.
	{"Tez does not keep them together", []change{probedRegions(12), onTez}, between(15, 44, 60)},
	// Two regions to a file; 0.6^4 = 0.13, and 5 x 15 x 0.87 = 65.3.
	{"files of several partitions are in no order", []change{probedRegions(24)}, between(15, 65, 75)},

	// A region's four keys reach one of four reducers, or all; each x 5.
	{"Hive 2 deals keys out in turn", []change{intoFiveRegions, distributed(4), set(conf.Reducers, "4"), onHive2}, between(5, 20, 20)},
	// All four keys miss a reducer with chance 0.75^4 = 0.316: 5 x 4 x 0.684 = 13.7.
	{"Hive 3 scatters keys", []change{intoFiveRegions, distributed(4), set(conf.Reducers, "4")}, between(5, 14, 20)},
	{"Hive 2 scatters keys on Tez", []change{intoFiveRegions, distributed(4), set(conf.Reducers, "4"), onHive2, onTez}, between(5, 14, 20)},

	{"idle writers make files on MapReduce", []change{filtered(0)}, hive.Exactly(15)},
	{"idle writers make none on Tez", []change{filtered(0), onTez}, between(0, 1, 15)},
}

func TestCreatedRanges(t *testing.T) {
	checkRanges(t, createdCases, func(o *sim.Outcome) hive.Range { return o.Writes[0].Created })
}

var leftCases = []rangeCase{
	// 15 files of 40 MB are well over the 16 MB that set a merge off.
	{"large files are never merged", nil, hive.Exactly(15)},
	// One file to a region, and up to 600 / 16 = 37 more that are not small.
	{"skew may keep files from a merge", []change{intoFiveRegions}, between(5, 5, 42)},
	// One file with rows and 14 without are merged. Should every row pass, all 15 are large.
	{"idle writers' files set a merge off", []change{filtered(0)}, between(1, 1, 15)},
	{"idle writers' files stay without a merge", []change{filtered(0), set(conf.MergeMapFiles, "false")}, hive.Exactly(15)},
}

func TestLeftRanges(t *testing.T) {
	checkRanges(t, leftCases, func(o *sim.Outcome) hive.Range { return o.Writes[0].Left })
}
