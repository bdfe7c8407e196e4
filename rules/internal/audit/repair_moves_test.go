package audit

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
	"github.com/hiveset/hiveset/rules/report"
)

func TestAMoveNamesEachFileAndNoOtherPartition(t *testing.T) {
	s := newAuditScene(0, 0, 0)
	for _, value := range []string{"a b", "a_b", "a--b", "北京", "上海", "é"} {
		s.add(value, 2, 1000)
	}
	s.table.Partitions[0].Directory.Names[1] = "x,y *.csv"
	var got []string
	for _, match := range regexp.MustCompile(`-mv hdfs://nn/t/(k=\S*) `).FindAllStringSubmatch(s.audit().Repair.Steps[0].Statement, -1) {
		got = append(got, match[1])
	}
	const both = "{/000000_0,/000001_0}"
	want := []string{
		`k=a[\x20]b{/000000_0}`, `k=a[\x20]b/x[\x2c]y[\x20][\x2a].csv`, `k=a[\x2d][\x2d]b` + both, "k=a_b" + both,
		`k=[^\x00-\x7f]` + both, "k=上海" + both, "k=北京" + both,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTextCopiedAsLinesLosesItsOriginals(t *testing.T) {
	for _, c := range []struct {
		format  hive.Format
		buckets int64
		kept    bool
	}{{hive.Text, 0, false}, {hive.Text, 2, true}, {hive.ORC, 0, true}, {hive.Parquet, 0, true}, {hive.Avro, 0, true}, {hive.Sequence, 0, true}, {hive.RCFile, 0, true}} {
		s := newAuditScene(1, 10, 1000)
		s.table.Format, s.table.Storage, s.table.Buckets = c.format, hive.DefaultStorage(c.format), c.buckets
		step := s.audit().Repair.Steps[0]
		deletes := strings.Contains(step.Statement, "/work/proved/")
		if deletes == c.kept || (step.Kept != "" && len(step.Undo) > 0 && len(step.Remove) > 0) != c.kept {
			t.Errorf("%s in %d buckets: deletes %t, keeps %q", c.format, c.buckets, deletes, step.Kept)
		}
	}
}

func TestWhatAnEarlierRepairLeftIsUndoneOrReported(t *testing.T) {
	const copyName = "000000_0_copy_123456"
	slot := "originals/" + build.RepairPartition{Name: "k=00"}.Key()
	type directories = map[string][]warehouse.LeftFile
	one := func(name string, bytes int64) []warehouse.LeftFile {
		return []warehouse.LeftFile{{Name: name, Bytes: bytes}}
	}
	stopped := func(originals []warehouse.LeftFile) directories {
		return directories{"": nil, "swap": nil, "originals": nil, slot: nil, slot + "/files": originals}
	}
	for name, c := range map[string]struct {
		left             directories
		hasCopy, inStore bool
		remedy           report.Remedy
		// statement is a part of the undo, and note of the leftover's.
		statement, note    string
		removable, putBack bool
	}{
		"copy moved in":          {left: stopped(nil), hasCopy: true, remedy: report.Undo, statement: "k=00/*_copy_123456 hdfs://nn/t/.hiveset-repair-123_456/withdrawn/"},
		"an original moved out":  {left: stopped(one("gone", 5)), hasCopy: true, remedy: report.Undo, statement: "/files/* hdfs://nn/t/k=00/"},
		"its name taken again":   {left: stopped(one("000001_0", 5)), hasCopy: true, remedy: report.Undo, statement: "/files' INTO TABLE"},
		"half moved in a store":  {left: stopped(one("000001_0", 1000)), hasCopy: true, inStore: true, note: "name and size"},
		"overwritten":            {left: stopped(one("gone", 5)), remedy: report.Rewrite, note: "overwritten", putBack: true},
		"partition dropped":      {left: directories{"": nil, "swap": nil, "originals/x/files": one("gone", 5)}, remedy: report.Rewrite, note: "dropped"},
		"stopped before a move":  {left: directories{"": nil, "work/copy": one("c", 5)}, remedy: report.Rewrite, note: "needs none", removable: true},
		"run again after an end": {left: directories{"": nil, "work/copy": one("c", 5)}, hasCopy: true, remedy: report.Rewrite, note: "needs none", removable: true},
		"finished": {
			left:    directories{"": nil, "finished/swap": nil, "originals": nil, slot + "/files": one("gone", 5)},
			hasCopy: true, remedy: report.Rewrite, note: "the originals", removable: true,
		},
		"an earlier release's": {left: directories{"": nil, "matched/copy": one("only", 5)}, remedy: report.Rewrite, note: "cannot tell"},
	} {
		s := newAuditScene(0, 0, 0)
		if c.inStore {
			s.table.Location = "s3a://bucket/t"
		}
		if s.add("00", 10, 1000); c.hasCopy {
			s.table.Partitions[0].Directory.Names[0] = copyName
		}
		s.table.Leftovers = []warehouse.Leftover{{ID: "123_456", Directories: c.left}}
		got := s.audit()
		if remedy := got.Tables[0].WorstPartitions[0].Remedy; remedy != c.remedy {
			t.Errorf("%s: remedy %q, want %q", name, remedy, c.remedy)
		}
		undo := slices.IndexFunc(got.Repair.Steps, func(step report.RepairStep) bool { return step.Remedy == report.Undo })
		if c.statement == "" && undo >= 0 || c.statement != "" && (undo < 0 || !strings.Contains(got.Repair.Steps[undo].Statement, c.statement)) {
			t.Errorf("%s: want an undo with %q, got %+v", name, c.statement, got.Repair.Steps)
		}
		left := append(got.Repair.Leftovers, report.Leftover{})[0]
		if !strings.Contains(left.Note, c.note) || c.note == "" && left.Note != "" || len(left.Remove) > 0 != c.removable || len(left.PutBack) > 0 != c.putBack {
			t.Errorf("%s: leftover %+v", name, left)
		}
	}
}
