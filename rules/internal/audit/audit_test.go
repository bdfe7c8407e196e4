package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/report"
)

// auditScene is a warehouse of one ORC table, dw.t, last written ten days ago.
type auditScene struct {
	warehouse.Warehouse
	table *warehouse.Table
	sizes report.Goals
	goals report.AuditGoals
}

func newAuditScene(partitions, filesEach int, fileBytes int64) *auditScene {
	table := &warehouse.Table{
		Table:          hive.Table{Name: "dw.t", Location: "hdfs://nn/t", Format: hive.ORC, Columns: []string{"id", "s"}, PartitionColumns: []string{"k"}},
		PartitionTypes: []string{"string"},
		ColumnTypes:    "int:string",
		Properties:     map[string]string{},
		Searched:       true,
	}
	table.Storage = hive.DefaultStorage(hive.ORC)
	s := &auditScene{table: table, goals: report.AuditGoals{WorstPartitions: 2}}
	s.Server = hive.Server{Version: "3.1.3", Settings: conf.Defaults(3), Refusals: map[string]hive.Refusal{}}
	s.Now, s.Tables = time.Date(2024, 1, 11, 0, 0, 0, 0, time.UTC), []*warehouse.Table{table}
	for i := range partitions {
		s.add(fmt.Sprintf("%02d", i), filesEach, fileBytes)
	}
	return s
}

func (s *auditScene) add(value string, files int, fileBytes int64) {
	p := warehouse.Partition{Directory: hive.Directory{Origin: hive.FromListing, Modified: "2024-01-01 00:00", Fingerprints: []int64{1}}}
	p.Values = []string{value}
	p.Location = s.table.Location + "/" + partitionName(s.table, p.Values)
	for i := range files {
		p.Directory.Add(hive.NewFile(fileBytes, true))
		p.Directory.Names = append(p.Directory.Names, fmt.Sprintf("%06d_0", i))
	}
	s.table.Partitions = append(s.table.Partitions, p)
}

func (s *auditScene) audit() *report.AuditReport { return Warehouse(&s.Warehouse, s.sizes, s.goals) }

func TestAuditFiguresByHand(t *testing.T) {
	s := newAuditScene(0, 0, 0)
	s.add("tiny", 10, 1000)     // 21 objects; then 3
	s.add("large", 3, 200e6)    // 10 objects, and already as few files as 600 MB need
	s.add("middling", 30, 20e6) // 61 objects; then 3 files of 2 blocks, 10 objects
	s.add("empty files", 2, 0)  // 3 objects, which stay
	table := s.audit().Tables[0]
	want := report.AuditFigures{
		Files: 45, Bytes: 1_200_010_000, MedianBytes: new(int64(20e6)), SmallShare: new(12.0 / 45),
		SavableFiles: 37, FilesAfter: 9, HeapBytes: 95 * 150, HeapBytesAfter: 26 * 150,
	}
	if diff := cmp.Diff(want, table.AuditFigures); diff != "" {
		t.Error(diff)
	}
	if len(table.WorstPartitions) != 2 || table.WorstPartitions[0].Name != "k=middling" || table.WorstPartitions[1].Name != "k=tiny" {
		t.Errorf("worst partitions: %+v", table.WorstPartitions)
	}
}

func TestAuditRanksBySavableFilesAndCountsNoHeapOnAnObjectStore(t *testing.T) {
	s, other := newAuditScene(50, 1, 1000), newAuditScene(0, 0, 0)
	other.table.Name, other.table.Location = "dw.u", "s3a://bucket/u"
	other.add("a", 5, 1000)
	s.Tables = append(s.Tables, other.table)
	if first := s.audit().Tables[0]; first.Name != "dw.u" || first.SavableFiles != 4 || first.HeapBytes != 0 || first.HeapBytesAfter != 0 {
		t.Errorf("first is %+v", first)
	}
}

func TestRepairChoosesOnlyWhatIsSafe(t *testing.T) {
	first := func(s *auditScene) *warehouse.Partition { return &s.table.Partitions[0] }
	hive4 := func(s *auditScene) { s.Server.Version = "4.0.1" }
	stripes := func(s *auditScene) { s.sizes.TargetFileBytes = 16_000 }
	cold := func(s *auditScene) { s.goals.ArchiveOlderThan = 10 * 24 * time.Hour }
	external := func(s *auditScene) { s.table.External = true }
	acid := func(s *auditScene) { s.table.Transactions = hive.FullACID }
	iceberg := func(s *auditScene) { s.table.Format = hive.Iceberg }
	unlisted := func(s *auditScene) {
		first(s).Directory = hive.Directory{Contents: hive.Contents{Files: 10, Bytes: 10_000}, Origin: hive.FromTableExtended}
	}
	refuse := func(key *conf.Key) func(*auditScene) {
		return func(s *auditScene) {
			s.Server.Refusals[key.Name], s.Server.Refusals[key.Modern] = hive.NotAllowed, hive.NotAllowed
		}
	}
	property := func(key, value string) func(*auditScene) {
		return func(s *auditScene) {
			s.table.Properties[key] = value
			s.table.Storage.Note(key, value)
		}
	}
	text := func(s *auditScene) { s.table.Format, s.table.Storage = hive.Text, hive.DefaultStorage(hive.Text) }
	typed := func(kind, value string) func(*auditScene) {
		return func(s *auditScene) {
			s.table.PartitionTypes[0], s.table.Partitions = kind, nil
			s.add(value, 10, 1000)
		}
	}
	type changes = []func(*auditScene)
	for i, test := range []struct {
		changes changes
		// want is a remedy, or a part of the reason for none.
		want string
	}{
		{nil, "rewrite"},
		{changes{stripes}, "rewrite"},
		{changes{hive4}, "rewrite"},
		{changes{hive4, stripes}, "rewrite"},
		{changes{refuse(warehouse.Vectorized), func(s *auditScene) { s.Server.Settings[warehouse.Vectorized.Name] = "true" }}, "needs hive.vectorized"},
		{changes{refuse(recursiveInput)}, "needs mapreduce.input"},
		{changes{func(s *auditScene) { s.table.Storage = nil }}, "not known"},
		{changes{func(s *auditScene) { first(s).Directory.Fingerprints = nil }}, "--record"},
		{changes{func(s *auditScene) { first(s).Directory.Names = nil }}, "--record"},
		{changes{func(s *auditScene) { s.table.Searched = false }}, "could not be searched"},
		{changes{func(s *auditScene) { first(s).ForeignTimes = true }}, "another zone"},
		{changes{refuse(outputExtension)}, "needs hive.output.file.extension"},
		{changes{func(s *auditScene) { s.table.Location = "hdfs://nn/a b" }, typed("string", "a")}, "dfs command"},
		{changes{func(s *auditScene) { s.table.Location = "s3a://id:secret@bucket/t" }, typed("string", "a")}, "password"},
		{changes{func(s *auditScene) { s.table.Storage.OutputFormat = "a.B" }}, "output format"},
		{changes{text, property("escape.delim", `\`)}, "line ends"},
		{changes{text, property("timestamp.formats", "millis")}, "timestamps"},
		{changes{text, property("field.delim", " ")}, "rewrite"},
		{changes{hive4, stripes, func(s *auditScene) { s.table.Buckets = 1 }}, "rewrite"},
		{changes{hive4, stripes, typed("string", hive.DefaultPartition)}, "rewrite"},
		{changes{cold}, "archive"},
		{changes{cold, func(s *auditScene) { s.goals.ArchiveOlderThan++ }}, "rewrite"},
		{changes{cold, refuse(archiveEnabled)}, "rewrite"},
		{changes{cold, external, property(warehouse.Purge, "TRUE")}, "rewrite"},
		{changes{cold, func(s *auditScene) { s.table.Location = "s3a://b/t" }, typed("string", "a")}, "rewrite"},
		{changes{cold, acid}, "compact"},
		{changes{acid, unlisted}, "compact"},
		{changes{acid, typed("string", "é")}, "not ASCII"},
		{changes{acid, typed("string", `a\b`)}, "backslash"},
		{changes{iceberg, hive4}, "optimize"},
		{changes{iceberg}, "only Hive 4"},
		{changes{external}, "--include-external"},
		{changes{external, func(s *auditScene) { s.goals.IncludeExternal = true }}, "rewrite"},
		{changes{unlisted}, "could not be listed"},
		{changes{func(s *auditScene) { first(s).Directory.Modified = "2024-01-10 00:01" }}, "recently"},
		{changes{func(s *auditScene) { first(s).Directory.Modified = "2024-01-10 00:00" }}, "rewrite"},
		{changes{func(s *auditScene) { s.Now = time.Time{} }}, "clock"},
		{changes{func(s *auditScene) { first(s).Shared = true }}, "overlaps"},
		{changes{func(s *auditScene) { s.add("00 ", 1, 1) }}, "trailing spaces"},
		{changes{func(s *auditScene) { s.table.Materialized = true }}, "materialized view"},
		{changes{func(s *auditScene) { s.table.Format = hive.Unfamiliar }}, "does not know"},
		{changes{func(s *auditScene) { s.table.Unplanned = "too many" }}, "too many"},
		{changes{func(s *auditScene) { s.table.Columns[0] = "a;b" }}, "quoted safely"},
		{changes{property(warehouse.SparkProvider, "delta")}, "Spark"},
		{changes{property(hive.FooterLines, "2")}, "footer"},
		{changes{property(hive.HeaderLines, "0")}, "rewrite"},
		{changes{text, property("serialization.encoding", "GBK")}, "UTF-8"},
		{changes{text, property("serialization.encoding", "utf-8")}, "rewrite"},
		{changes{text, property(conf.RecordDelimiter.Name, "")}, "record delimiter"},
		{changes{refuse(conf.DynamicMode)}, "needs hive.exec.dynamic.partition.mode"},
		{changes{refuse(conf.DynamicPartition)}, "rewrite"},
		{changes{refuse(conf.Reducers)}, "needs mapred.reduce.tasks"},
		{changes{typed("int", "-5")}, "rewrite"},
		{changes{typed("int", "05")}, "another name"},
		{changes{typed("tinyint", "300")}, "another name"},
		{changes{typed("date", "2024-1-1")}, "another name"},
		{changes{typed("varchar(2)", "abc")}, "another name"},
		{changes{typed("double", "1")}, "another name"},
	} {
		s := newAuditScene(1, 10, 1000)
		for _, change := range test.changes {
			change(s)
		}
		report := s.audit()
		got := report.Tables[0].WorstPartitions[0]
		if string(got.Remedy) != test.want && !strings.Contains(got.Skipped, test.want) || got.Remedy == "" && test.want == "rewrite" {
			t.Errorf("case %d: remedy %q, skipped %q; want %q", i, got.Remedy, got.Skipped, test.want)
		}
		if got.Remedy == "" && (len(report.Repair.Steps) > 0 || got.FilesAfter != got.Files) {
			t.Errorf("case %d is skipped, yet has steps or a saving: %+v", i, report)
		}
		pairs := report.Repair.Settings
		for _, step := range report.Repair.Steps {
			pairs = append(pairs, step.Settings...)
		}
		if slices.ContainsFunc(pairs, func(pair conf.Pair) bool { return s.Server.Refusals[pair.Key] != "" }) {
			t.Errorf("case %d sets a refused key: %v", i, pairs)
		}
	}
}

func TestRepairBatchesWithinTheLimits(t *testing.T) {
	for _, test := range []struct {
		key     *conf.Key
		value   string
		buckets int64
		want    []int64
	}{
		{conf.MaxPartitions, "1000", 0, []int64{25, 5}},
		{conf.MaxPartitions, "12", 0, []int64{12, 12, 6}},
		{conf.MaxPartitionsPerTask, "20", 0, []int64{20, 10}},
		{conf.MaxCreatedFiles, "120", 4, []int64{15, 15}},
	} {
		s := newAuditScene(30, 10, 1000)
		s.Server.Settings[test.key.Name], s.table.Buckets = test.value, test.buckets
		var got []int64
		for _, step := range s.audit().Repair.Steps {
			got = append(got, step.Partitions)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s=%s: batches of %v, want %v", test.key.Name, test.value, got, test.want)
		}
	}
}

func TestRepairOfAMillionTinyFilesBoundsTheFilesInASplit(t *testing.T) {
	step := newAuditScene(1, 1_000_000, 1600).audit().Repair.Steps[0]
	want := []conf.Pair{
		{Key: "mapred.max.split.size", Value: "128000000"}, {Key: "mapred.min.split.size.per.node", Value: "128000000"},
		{Key: "mapred.min.split.size.per.rack", Value: "128000000"}, {Key: "hive.exec.compress.output", Value: "false"},
	}
	if !strings.Contains(step.Statement, "SET mapred.reduce.tasks=7;") {
		t.Errorf("want 7 reducers for the copy:\n%.3000s", step.Statement)
	}
	if diff := cmp.Diff(want, step.Settings); diff != "" {
		t.Error(diff)
	}
}
