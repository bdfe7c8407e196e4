package main_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
)

const dynamicOnMapReduce = "SET hive.execution.engine=mr;\nSET hive.exec.dynamic.partition.mode=nonstrict;\n"

// fileSizes returns those of a partitioned table's data files.
func (l *lab) fileSizes(table string) (sizes []int64, total int64) {
	l.Helper()
	for _, path := range l.glob(table, "*=*", "[^._]*") {
		size := hivetest.Observed(l.server, "size "+path, func() int64 {
			info, err := os.Stat(path)
			l.must(err)
			return info.Size()
		})
		sizes, total = append(sizes, size), total+size
	}
	return sizes, total
}

func TestOnHiveAProbeOfLongStringsGivesFilesOfTheTargetSize(t *testing.T) {
	l := newReplayLab(t, "hive.stats.autogather=false")
	l.sql("SET hive.execution.engine=mr", "SET hive.stats.autogather=false",
		`CREATE TABLE posts AS SELECT n AS id, repeat(md5(CAST(n AS STRING)), 4) AS body, IF(n % 10 < 7, 'main', concat('t', n % 10)) AS topic
		FROM (SELECT posexplode(split(space(6999), ' ')) AS (n, x)) g`,
		"CREATE TABLE by_topic (id INT, body STRING) PARTITIONED BY (topic STRING)")
	l.write("job.hql", dynamicOnMapReduce+"INSERT OVERWRITE TABLE by_topic PARTITION (topic) SELECT id, body, topic FROM posts;\n")
	args := []string{"--probe", "--target-file-size", "100kB", "job.hql"}
	insert := l.check(0, args...).Inserts[0]
	l.runTuned(args...)
	sizes, total := l.fileSizes("by_topic")
	l.same("size and origin", []any{insert.Bytes.Expected, insert.SizeOrigin}, []any{total, hive.SizeOrigin("--probe")})
	if slices.Max(sizes) > 200_000 || len(sizes) > 15 {
		t.Errorf("the files have %v bytes, want about 100 kB each", sizes)
	}
}

// sizeShape is an insert, with the factor within which its size must be known: by a probe, and from what
// statistics there are. 0 asks for nothing.
type sizeShape struct {
	columns, values, format string
	probed, analyzed        float64
}

var sizeShapes = []sizeShape{
	{"id INT, body STRING", "id, body", "TEXTFILE", 1.001, 1.1},
	{"id INT, body STRING", "id, body", "ORC", 1.5, 3},
	{"id INT, body STRING", "id, body", "PARQUET", 1.2, 1.2},
	{"url STRING", "concat('https://shop.example/catalog/items/view?item=', id * 7919 % 10007, '&from=mail')", "ORC", 2.5, 0},
	{"body STRING", "repeat(md5(body), 4)", "ORC", 1.6, 3},
	{"state STRING", "state", "TEXTFILE", 1.001, 1.2},
	{"id INT, state STRING", "id, state", "PARQUET", 1.3, 1.3},
	{"digest BINARY, amount DOUBLE", "digest, amount", "TEXTFILE", 1.05, 1.3},
	{"digest BINARY, amount DOUBLE", "digest, amount", "ORC", 1.5, 1.5},
	{"tags ARRAY<STRING>, m MAP<STRING,INT>, items ARRAY<STRUCT<a:INT,b:STRING>>", "tags, m, items", "TEXTFILE", 1.1, 1.3},
	{"a STRING, b STRING", "concat(upper(body), '-', state), IF(id % 2 = 0, 'even', 'odd')", "TEXTFILE", 1.001, 1.2},
	{"id INT", "id", "TEXTFILE", 1.001, 1.1},
}

func TestSizesMatchWhatHiveWrote(t *testing.T) {
	if !testing.Short() && !hivetest.Recording() {
		t.Skip("its jobs are run only to be recorded")
	}
	l := newReplayLab(t, "hive.stats.autogather=false")
	l.sql("SET hive.execution.engine=mr", "SET hive.stats.autogather=false", "SET hive.exec.dynamic.partition.mode=nonstrict", "SET "+unsorted(),
		`CREATE TABLE bare AS SELECT n AS id, concat(md5(CAST(n AS STRING)), sha2(CAST(n AS STRING), 256)) AS body,
		repeat(concat('état ', n % 7), 9) AS state, unhex(sha1(CAST(n AS STRING))) AS digest, split(repeat('alpha,beta,', 1 + n % 9), ',') AS tags,
		map('k', n * 1000, 'jj', n) AS m, array(named_struct('a', n, 'b', md5('x')), named_struct('a', n + 1, 'b', md5('y'))) AS items,
		IF(n % 3 = 0, NULL, n / 7) AS amount, IF(n % 10 < 7, 'main', concat('t', n % 10)) AS topic
		FROM (SELECT posexplode(split(space(9999), ' ')) AS (n, x)) g`,
		"CREATE TABLE counted AS SELECT * FROM bare", "ANALYZE TABLE counted COMPUTE STATISTICS",
		"CREATE TABLE analyzed AS SELECT * FROM bare", "ANALYZE TABLE analyzed COMPUTE STATISTICS",
		"ANALYZE TABLE analyzed COMPUTE STATISTICS FOR COLUMNS id, body, state, digest, amount, topic")
	var inserts []string
	for i, shape := range sizeShapes {
		l.sql(fmt.Sprintf("CREATE TABLE t%d (%s) PARTITIONED BY (topic STRING) STORED AS %s", i, shape.columns, shape.format))
		inserts = append(inserts, fmt.Sprintf("INSERT OVERWRITE TABLE t%d PARTITION (topic) SELECT %s, topic", i, shape.values))
	}
	predict := func(source string, args ...string) (all []hive.Range, origins []hive.SizeOrigin) {
		l.write("job.hql", dynamicOnMapReduce+strings.Join(inserts, " FROM "+source+";\n")+" FROM "+source+";\n")
		for _, statement := range l.report(0, append(args, "job.hql")...) {
			all, origins = append(all, *statement.Inserts[0].Bytes), append(origins, statement.Inserts[0].SizeOrigin)
		}
		return all, origins
	}
	probed, probedOrigins := predict("bare", "--probe")
	counted, countedOrigins := predict("counted", "--partitions", "4")
	analyzed, _ := predict("analyzed")
	l.sql("FROM bare " + strings.Join(inserts, " "))

	for i, shape := range sizeShapes {
		_, written := l.fileSizes(fmt.Sprint("t", i))
		within := func(evidence string, got hive.Range, factor float64) {
			ratio := float64(got.Expected) / float64(written)
			if t.Logf("%s as %s, %s: %.3f", shape.values, shape.format, evidence, ratio); factor > 0 && max(ratio, 1/ratio) > factor {
				t.Errorf("%s as %s, %s: %v bytes, and Hive wrote %d", shape.values, shape.format, evidence, got, written)
			}
		}
		within("probed", probed[i], shape.probed)
		within("analyzed", analyzed[i], shape.analyzed)
		if shape.format == "TEXTFILE" {
			within("with a row count", counted[i], 2)
		}
		want := hive.SizeOrigin("--probe")
		if shape.format == "ORC" {
			want += " and an assumed compression"
		}
		l.same("origins of "+shape.values, []hive.SizeOrigin{probedOrigins[i], countedOrigins[i]}, []hive.SizeOrigin{want, hive.SizeAssumed})
	}
}
