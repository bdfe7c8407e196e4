package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// repairRun is the audit's script for a database whose one table is t.
type repairRun struct {
	*lab
	script string
	// want is what t must hold in the end.
	want []string
}

func (l *lab) repairScript() string {
	l.Helper()
	return l.hiveset(0, "audit", l.database, "--format", "hql", "--skip-newer-than", "0").stdout
}

func (l *lab) auditForRepair() *repairRun {
	l.Helper()
	// Tez writes a union into subdirectories, which MapReduce reads only on request.
	l.sql("SET mapreduce.input.fileinputformat.input.dir.recursive=true", "SET "+noStatistics)
	r := &repairRun{lab: l, script: l.repairScript(), want: l.rows("SELECT * FROM t")}
	if len(r.want) == 0 {
		l.Fatal("the table has no rows to lose")
	}
	return r
}

// run runs the script in a fresh session, and calls after with each statement but a SET.
// It goes on past errors, as Beeline does with --force, and then reads the table.
func (r *repairRun) run(after func(statement string)) (failures []error) {
	r.Helper()
	session := r.freshSession()
	defer session.Close()
	for _, statement := range r.statementsOf(r.script) {
		if err := session.Query(r.Context(), statement.Text, nil); err != nil {
			failures = append(failures, err)
		}
		if hql.Parse(statement.Text).Kind != hql.Set {
			after(statement.Text)
		}
	}
	r.must(session.Close())
	r.wantRows("the end of the session", failures)
	return failures
}

func (r *repairRun) runToEnd() (failures []error) {
	r.Helper()
	return r.run(func(string) {})
}

func (r *repairRun) wantRows(after string, failures []error) {
	r.Helper()
	if got := r.rows("SELECT * FROM t"); !slices.Equal(got, r.want) {
		r.Fatalf("rows %q, want %q, after:\n%s\nerrors until then: %v", got, r.want, after, failures)
	}
}

// writeMeanwhile runs another user's script, which adds the rows.
func (r *repairRun) writeMeanwhile(script string, added ...string) {
	r.Helper()
	r.runInSession("SET " + noStatistics + ";\n" + script)
	r.want = slices.Sorted(slices.Values(slices.Concat(r.want, added)))
	r.wantRows(script, nil)
}

func (l *lab) pathsInDatabase() (paths []string) {
	l.Helper()
	l.must(fs.WalkDir(os.DirFS(l.stored()), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

// smallFilesTable is a table t with two files of one row in each of its directories.
type smallFilesTable struct {
	definition  string
	directories []string
	// firstTarget names the first directory in an insert.
	firstTarget string
}

var (
	flatTable        = smallFilesTable{"(id INT)", []string{"."}, "t"}
	partitionedTable = smallFilesTable{"(id INT) PARTITIONED BY (k STRING)", []string{"k=a", "k=b"}, "t PARTITION (k='a')"}
)

func (table smallFilesTable) audited(t *testing.T) *repairRun {
	t.Helper()
	l := newLab(t)
	l.sql("CREATE TABLE t " + table.definition)
	for _, directory := range table.directories {
		if value, ok := strings.CutPrefix(directory, "k="); ok {
			l.sql("ALTER TABLE t ADD PARTITION (k='" + value + "')")
		}
		l.write(l.stored("t", directory, "part-1"), "1\n")
		l.write(l.stored("t", directory, "part-2"), "2\n")
	}
	return l.auditForRepair()
}

func TestOnHiveRepairKeepsRowsThatARewriteWouldChange(t *testing.T) {
	for name, c := range map[string]struct{ definition, first, second string }{
		"escaped newline": {"(id INT, note STRING)" + commaSeparated + ` ESCAPED BY '\\'`, `1,one\ntwo`, "2,plain"},
		"delimiter in a timestamp": {
			"(seen TIMESTAMP, verb STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' " +
				`WITH SERDEPROPERTIES ('field.delim'=' ', 'timestamp.formats'="yyyy-MM-dd'T'HH:mm:ss")`,
			"2025-06-07T08:09:10 GET", "2025-06-07T08:09:11 PUT",
		},
		"binary as raw text": {"(id INT, raw BINARY)" + commaSeparated, "1,ab!cd", "2,e?f"},
		"other output format": {
			"(id INT, note STRING)" + commaSeparated + " STORED AS INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat' " +
				"OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat'",
			"1,a", "2,b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.sql("CREATE TABLE t " + c.definition)
			l.write(l.stored("t", "part-1"), c.first+"\n")
			l.write(l.stored("t", "part-2"), c.second+"\n")
			l.auditForRepair().runToEnd()
		})
	}
}

func TestOnHiveRepairMergesParquetWithNullsInArrays(t *testing.T) {
	l := newLab(t)
	l.sql("SET "+noStatistics, "CREATE TABLE t (id INT, tags ARRAY<STRING>) STORED AS PARQUET",
		"INSERT INTO t SELECT 1, array('a', NULL)", "INSERT INTO t SELECT 2, array('b', NULL, 'c')")
	r := l.auditForRepair()
	l.same("rows", r.want, []string{`1,["a",null]`, `2,["b",null,"c"]`})
	if failures := r.runToEnd(); len(failures) > 0 {
		l.Errorf("the repair failed: %v", failures)
	}
	l.same("files", len(l.visibleFiles(l.stored("t"))), 1)
}

func TestOnHiveRepairReachesTheDefaultPartitionAmongOthers(t *testing.T) {
	l := newLab(t)
	const fill = "INSERT INTO t PARTITION (p) SELECT 1, p FROM (SELECT explode(array('a', 'b', NULL)) AS p) parts"
	l.sql("SET hive.stats.column.autogather=false", "SET hive.exec.dynamic.partition.mode=nonstrict", "CREATE TABLE t (id INT) PARTITIONED BY (p STRING)", fill, fill)
	r := l.auditForRepair()
	if failures := r.runToEnd(); len(failures) > 0 {
		l.Errorf("the repair failed: %v", failures)
	}
	l.same("files", len(l.visibleFiles(l.stored("t"))), 3)
}

func TestOnHiveRepairSelectsPartitionsByColumnsOfEachType(t *testing.T) {
	l := newLab(t)
	const fill = "INSERT INTO t PARTITION (a, b, c, d, e, f, g) SELECT 1, n, n, n, n, concat('v', n), concat('s', n), " +
		"CAST(concat('2024-02-2', n) AS DATE) FROM (SELECT explode(array(1, 2, 3)) AS n) parts"
	l.sql("SET "+noStatistics, "SET hive.exec.dynamic.partition.mode=nonstrict",
		"CREATE TABLE t (id INT) PARTITIONED BY (a TINYINT, b SMALLINT, c INT, d BIGINT, e VARCHAR(5), f STRING, g DATE)", fill, fill)
	r := l.auditForRepair()
	if failures := r.runToEnd(); len(failures) > 0 {
		l.Errorf("the repair failed: %v\n%s", failures, r.script)
	}
	l.same("files", len(l.visibleFiles(l.stored("t"))), 3)
}

func TestOnHiveRepairKeepsRowsAtEachStatementAndCleansUp(t *testing.T) {
	r := partitionedTable.audited(t)
	allButData := func() []string {
		data := r.visibleFiles(r.stored("t"))
		paths := slices.DeleteFunc(r.pathsInDatabase(), func(path string) bool { return data[strings.TrimPrefix(path, "t/")] != "" })
		return slices.Concat(paths, r.rows("SHOW TABLES"), r.rows("SHOW TABLES IN default"), r.rows("SHOW DATABASES"))
	}
	before := allButData()
	failures := r.run(func(statement string) {
		if rows := slices.Compact(r.rows("SELECT * FROM t")); !slices.Equal(rows, r.want) {
			r.Fatalf("rows %q, want %q, after:\n%s", rows, r.want, statement)
		}
	})
	r.same("errors", len(failures), 0)
	r.same("files", len(r.visibleFiles(r.stored("t"))), 2)
	r.same("tables and paths other than data files", allButData(), before)
}

func TestOnHiveRepairLeavesADirectoryWrittenBeforeItsProof(t *testing.T) {
	const (
		oneMore = "SELECT 3"
		// The grouping keeps the branches in different vertices, each with a subdirectory.
		union = "SELECT id + 10 FROM t WHERE id = 1 GROUP BY id UNION ALL SELECT max(id) + 20 FROM t"
	)
	for name, c := range map[string]struct {
		table                smallFilesTable
		after, engine, query string
		added                []string
	}{
		"before the copy": {partitionedTable, "dfs -ls", "mr", oneMore, []string{"3,a"}},
		"union":           {flatTable, "dfs -ls", "tez", union, []string{"11", "22"}},
		"after the copy":  {flatTable, "INSERT", "mr", oneMore, []string{"3"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.table.audited(t)
			var before map[string]string
			failures := r.run(func(statement string) {
				if before == nil && strings.HasPrefix(statement, c.after) {
					r.writeMeanwhile("SET hive.execution.engine="+c.engine+";\nINSERT INTO "+c.table.firstTarget+" "+c.query+";", c.added...)
					before = r.visibleFiles(r.stored("t"))
				}
			})
			if nested, _ := filepath.Glob(r.stored("t", "[^._]*", "*")); c.query == union && len(nested) == 0 {
				r.Fatalf("the union made no subdirectory: %q", before)
			}
			if len(failures) == 0 {
				r.Error("no statement failed, so nobody learns that the directory was left")
			}
			r.same("files", r.visibleFiles(r.stored("t")), before)
		})
	}
}

func TestOnHiveRepairKeepsARowWrittenAfterItsProof(t *testing.T) {
	r, written := flatTable.audited(t), false
	failures := r.run(func(statement string) {
		if !written && strings.HasPrefix(statement, "dfs -mkdir") {
			r.writeMeanwhile("INSERT INTO t VALUES (3);", "3")
			written = true
		}
	})
	r.same("errors", len(failures), 0)
	r.same("rows", r.want, []string{"1", "2", "3"})
	r.same("files", len(r.visibleFiles(r.stored("t"))), 2)
}

func TestOnHiveRepairStoppedInsideAMoveIsUndoneByTheNextAudit(t *testing.T) {
	r := flatTable.audited(t)
	r.runInSession(cutInsideTheMove(r.script))
	r.same("rows after the stop", r.rows("SELECT * FROM t"), []string{"1", "2", "2"})

	// The row takes the name of the file that has been moved out.
	r.write(r.stored("t", "part-1"), "3\n")
	r.want = []string{"1", "2", "3"}
	if failures := r.runToEnd(); len(failures) == 0 {
		r.Error("the script ran a second time")
	}
	r.script = r.repairScript()
	r.same("errors of the undo", len(r.runToEnd()), 0)
	r.runInSession(linesAfter("-- remove: ", r.repairScript()))
	r.same("hidden paths", slices.ContainsFunc(r.pathsInDatabase(), func(path string) bool { return strings.Contains(path, ".hiveset") }), false)
	r.same("tables", r.rows("SHOW TABLES"), []string{"t"})
	r.wantRows("the removal", nil)
}

// cutInsideTheMove returns a script that ends when the first of its originals has been moved out.
func cutInsideTheMove(script string) string {
	return regexp.MustCompile(`(?s)(\{/[^,]*),[^}]*(\} \S+;).*`).ReplaceAllString(script, "$1$2")
}

func linesAfter(prefix, script string) (rest string) {
	for line := range strings.Lines(script) {
		if statement, is := strings.CutPrefix(line, prefix); is {
			rest += statement
		}
	}
	return rest
}

func TestOnHiveRepairKeepsWhatTheColumnsDoNotShow(t *testing.T) {
	l := newLab(t)
	l.sql("SET "+noStatistics, "CREATE TABLE pq (id INT, extra STRING) STORED AS PARQUET", "CREATE TABLE txt (id INT, amount INT)",
		"CREATE TABLE orc (id INT, name STRING) STORED AS ORC",
		"FROM (SELECT 1 AS id) one INSERT INTO pq SELECT id, 'keep me' INSERT INTO orc SELECT id, 'Alexander'",
		"ALTER TABLE pq REPLACE COLUMNS (id INT)", "ALTER TABLE orc CHANGE name name VARCHAR(4)")
	for _, table := range []string{"pq", "orc"} {
		l.write(l.stored(table, "a b"), l.visibleFiles(l.stored(table))["000000_0"])
	}
	l.write(l.stored("txt", "part-1"), "1\x0112.345\x01third field\n\n")
	l.write(l.stored("txt", "part-2"), "2\x01caf\xe9\n\\N")

	script := l.repairScript()
	l.runInSession(script)
	for _, text := range l.visibleFiles(l.stored("txt")) {
		l.same("lines", slices.Sorted(strings.Lines(text)), []string{"\n", "1\x0112.345\x01third field\n", "2\x01caf\xe9\n", "\\N\n"})
	}
	for _, table := range []string{"pq", "orc", "txt"} {
		l.same("files of "+table, len(l.visibleFiles(l.stored(table))), 1)
	}
	if report := l.hiveset(0, "audit", l.database).stdout; strings.Count(report, "the originals of a repair") != 2 {
		l.Errorf("the next audit does not show both sets of originals:\n%s", report)
	}
	l.runInSession(linesAfter("-- undo: ", script))
	l.sql("ALTER TABLE pq ADD COLUMNS (extra STRING)", "ALTER TABLE orc CHANGE name name STRING")
	l.same("pq", l.rows("SELECT * FROM pq"), []string{"1,keep me", "1,keep me"})
	l.same("orc", l.rows("SELECT * FROM orc"), []string{"1,Alexander", "1,Alexander"})
}

func TestOnHiveRepairKeepsTheOriginalsOfTextWithZeroBytes(t *testing.T) {
	l := newLab(t)
	const binary = "PK\x03\x04\x00\r\x00\n"
	l.sql("CREATE TABLE t (id INT)")
	l.write(l.stored("t", "part-1"), "1\n")
	l.write(l.stored("t", "stray.zip"), binary)
	if failures := l.auditForRepair().runToEnd(); len(failures) == 0 {
		l.Error("no statement failed")
	}
	kept, _ := filepath.Glob(l.stored("t", ".hiveset-repair-*", "originals", "*", "files"))
	if len(kept) != 1 || l.visibleFiles(kept[0])["stray.zip"] != binary {
		l.Fatalf("the file is gone; the table's directory has %q", l.pathsInDatabase())
	}
	step := filepath.Join(kept[0], "../../..")
	l.sql("dfs -mv file:" + step + "/finished/swap file:" + step + "/")
	l.runInSession(l.repairScript())
	l.same("files after the undo", l.visibleFiles(l.stored("t")), map[string]string{"part-1": "1\n", "stray.zip": binary})
}

func TestOnHiveRepairKeepsStatisticsTrue(t *testing.T) {
	l := newLab(t)
	l.sql("CREATE TABLE t (id INT) STORED AS ORC", "CREATE TABLE loaded (id INT)",
		"FROM (SELECT 1 AS id) one INSERT INTO t SELECT id INSERT INTO loaded SELECT id", "INSERT INTO t VALUES (7)",
		"ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS")
	// After a LOAD the metastore has the sizes right, and the count of rows wrong.
	l.write("more", "2\n3\n")
	l.sql("LOAD DATA LOCAL INPATH '" + filepath.Join(l.dir, "more") + "' INTO TABLE loaded")
	column := l.rows("DESCRIBE FORMATTED t id")
	// Another program fills this one, so a count would soon be wrong and yet trusted.
	l.sql("CREATE TABLE foreign_files (id INT)")
	for _, name := range []string{"a", "b"} {
		l.must(os.WriteFile(l.stored("foreign_files", name), []byte("1\n"), 0o600))
	}

	script := l.repairScript()
	l.same("tables rewritten", strings.Count(script, "\n-- Rewrite "), 3)
	l.same("tables analyzed", strings.Count(script, "\nANALYZE "), 2)
	l.runInSession(script)
	l.same("column statistics", l.rows("DESCRIBE FORMATTED t id"), column)
	for table, rows := range map[string]string{"t": "2", "loaded": "3"} {
		properties := l.rows("SHOW TBLPROPERTIES " + table)
		if !slices.Contains(properties, "numFiles,1") || !slices.Contains(properties, "numRows,"+rows) || !strings.Contains(properties[0], `"BASIC_STATS":"true"`) {
			l.Errorf("%s has %q, want 1 file and %s rows, marked as accurate", table, properties, rows)
		}
	}
	l.runInSession(linesAfter("-- remove: ", script))
	hidden, _ := filepath.Glob(l.stored("t", ".*"))
	l.same("hidden paths after the removal", hidden, []string(nil))
	l.same("rows", l.rows("SELECT * FROM t"), []string{"1", "7"})
}

func TestLiveRepairOnS3IsStoppedInsideAMoveAndUndone(t *testing.T) {
	store := hivetest.NewS3(t)
	l := newLabOn(t, hivetest.New(t, hivetest.Options{Version: hivetest.Hive4, S3: store}))
	l.sql("CREATE TABLE t (id INT) PARTITIONED BY (k STRING)", "ALTER TABLE t ADD PARTITION (k='a b')")
	for _, id := range []string{"1", "2"} {
		l.must(store.Put(l.server.Warehouse+"/"+l.database+".db/t/k=a%20b/part-"+id, []byte(id+"\n")))
	}
	r := l.auditForRepair()
	l.runInSession(cutInsideTheMove(r.script))
	l.same("rows after the stop", l.rows("SELECT * FROM t"), []string{"1,a b", "2,a b", "2,a b"})
	// The first script undoes the moves, and the second repairs.
	for range 2 {
		r.script = l.repairScript()
		l.same("errors", len(r.runToEnd()), 0)
	}
	l.same("files", len(slices.Compact(l.rows("SELECT INPUT__FILE__NAME FROM t"))), 1)
}
