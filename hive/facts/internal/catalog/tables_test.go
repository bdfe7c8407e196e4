package catalog

import (
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestOnHiveDescribes(t *testing.T) {
	server := hivetest.Transcribed(t, nil)
	c := open(t, server.URL(""), "")
	execute(t, connect(t, server.URL(""), ""), "CREATE DATABASE described", "USE described",
		`CREATE EXTERNAL TABLE t (Id int COMMENT 'two\nlines', location struct<a:int,b:string>) COMMENT 'a\nLocation: b' `+
			"PARTITIONED BY (dt string, n int) CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS STORED AS PARQUET",
		"ALTER TABLE t ADD PARTITION (dt='12:30', n=1) PARTITION (dt='x', n=2) LOCATION '"+server.Dir+"/described'", "CREATE VIEW v AS SELECT id FROM t")
	writeFile(t, server.Dir+"/described/a", 10)

	table, err := c.Tables.Describe(t.Context(), "described.t")
	must(t, err)
	check(t, "table", table, &hive.Table{
		Types: map[string]string{"id": "int", "location": "struct<a:int,b:string>", "dt": "string", "n": "int"},
		Name:  "described.t", External: true, Location: "file:" + server.Warehouse + "/described.db/t",
		Format: hive.Parquet, InputFormat: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
		Columns: []string{"id", "location"}, PartitionColumns: []string{"dt", "n"}, Buckets: 4, BucketColumns: []string{"id"}, Sorted: true,
		Recorded: hive.Recorded{Partitions: 2},
		Storage: &hive.Storage{
			SerDe:          "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
			OutputFormat:   "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
			NestedOrBinary: true, Properties: map[string]string{"serialization.format": "1"},
		},
	})

	partitions, err := c.Tables.NamedPartitions(t.Context(), table)
	must(t, err)
	check(t, "values", [][]string{partitions[0].Values, partitions[1].Values}, [][]string{{"12:30", "1"}, {"x", "2"}})
	directories, err := c.Files.Directories(t.Context(), hive.Scan{Table: table, Partitions: partitions}, true)
	must(t, err)
	check(t, "a partition that is not where its name suggests", directories,
		[]hive.Directory{listed(), {Contents: hive.Contents{Files: 1, Bytes: 10}, Origin: hive.FromTableExtended}})

	view, err := c.Tables.Describe(t.Context(), "described.v")
	must(t, err)
	check(t, "view", view.View, true)
	for _, name := range []string{"described.none", "none.t"} {
		if _, err := c.Tables.Describe(t.Context(), name); !Refused(err).Cites(NoTable) {
			t.Errorf("%s: error = %v, want a missing table", name, err)
		}
	}
}

func TestOnHiveTriesSettingsAndPutsThemBack(t *testing.T) {
	c := open(t, hivetest.Transcribed(t, nil).URL(""), "")
	server, err := c.Settings.Server(t.Context())
	must(t, err)
	check(t, "version", string(server.Version), string(hivetest.Default()))
	check(t, "refusals", server.Refusals, nil)
	check(t, "Tez container size, which the test server sets", server.Settings.Int(conf.ContainerMemory), 700)

	for setting, refused := range map[conf.Pair]bool{
		{Key: "hive.merge.mapfiles", Value: "false"}:         false,
		{Key: "hive.merge.mapfilez", Value: "false"}:         true,
		{Key: "hive.exec.reducers.max", Value: "3000000000"}: true,
		{Key: "hive.conf.restricted.list", Value: "x"}:       true,
	} {
		objection, err := c.Settings.Try(t.Context(), setting)
		must(t, err)
		check(t, setting.Key, objection != nil, refused)
	}

	must(t, c.session.enter(t.Context(), Scope{}))
	for name, want := range map[string]string{"hive.merge.mapfiles": "true", "mapred.max.split.size": "256000000", "mapred.reduce.tasks": "-1"} {
		check(t, "afterwards", execute(t, c.session, "SET "+name), []string{name + "=" + want})
	}
}
