//go:build unix

package main_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// orcFile returns the one file of a new table of that many rows.
func (l *lab) orcFile(codec string, rows int) string {
	l.Helper()
	table := fmt.Sprint(strings.ToLower(codec), rows)
	l.sql(fmt.Sprintf("CREATE TABLE %s (s STRING) STORED AS ORC TBLPROPERTIES ('orc.compress'='%s', 'orc.stripe.size'='65536', 'orc.compress.size'='8192')", table, codec),
		fmt.Sprintf("INSERT INTO %s SELECT md5(string(n)) FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) numbers", table, rows-1))
	return string(hivetest.Observed(l.server, "the file of "+table, func() []byte {
		file, err := os.ReadFile(l.stored(table, "000000_0"))
		l.must(err)
		return file
	}))
}

// This is why the rule is an error on every release, and proposes no setting.
func TestOnHiveConcatenateLosesRows(t *testing.T) {
	l := newLab(t)
	l.sql("SET hive.execution.engine=mr", "SET hive.stats.autogather=false")
	snappy, zlib, large := l.orcFile("SNAPPY", 4000), l.orcFile("ZLIB", 3000), l.orcFile("ZLIB", 58_000)
	const unreadable, noSplit = "900000_0", 1 << 40
	type layout struct {
		name          string
		splitBytes    int64
		files         map[string]string
		fails         bool
		before, after int
	}
	layouts := []layout{
		{"one_task", noSplit, map[string]string{"000000_0": snappy, "000000_1": large}, false, 62_000, 58_000},
		{"spans_splits", 200_000, map[string]string{"000000_0": snappy, "000000_0_copy_1": zlib, "000000_0_copy_2": large}, true, 65_000, 4000},
	}
	if hivetest.Default() == hivetest.Hive4 {
		l.sql("SET hive.concatenate.external.table=true")
		layouts[0].after, layouts[1].fails, layouts[1].after = 62_000, false, 65_000
	}
	// The first task ends well, and a later one fails.
	layouts = append(layouts, layout{"later_task_fails", 150_000, map[string]string{"000000_0": snappy, "000001_0": zlib, "000002_0": large, unreadable: "no ORC file has this text"}, true, 65_000, 62_000})
	concatenate := func(c layout) (left int, err error) {
		l.sql("DROP TABLE IF EXISTS "+c.name, "CREATE TABLE "+c.name+" (s STRING) STORED AS ORC",
			fmt.Sprint("SET mapreduce.input.fileinputformat.split.maxsize=", c.splitBytes))
		for name, content := range c.files {
			l.write(l.stored(c.name, name), content)
		}
		err = l.session.Query(t.Context(), "ALTER TABLE "+c.name+" CONCATENATE", nil)
		l.must(os.RemoveAll(l.stored(c.name, unreadable)))
		return len(l.rows("SELECT 1 FROM " + c.name)), err
	}
	for _, c := range layouts {
		left, err := concatenate(c)
		if left == c.before { // Not every run loses rows.
			left, err = concatenate(c)
		}
		if left != c.after || c.fails != (err != nil) {
			t.Errorf("%s: %d of %d rows are left, want %d; the error is %v", c.name, left, c.before, c.after, err)
		}
	}
}

func TestOnHiveRelayStopsConcatenate(t *testing.T) {
	l := newBeelineLab(t, "hive.stats.autogather=false")
	if hivetest.Default() == hivetest.Hive4 {
		l.defaults = append(l.defaults, "hive.concatenate.external.table=true")
	}
	l.sql("CREATE TABLE joined (s STRING) STORED AS ORC")
	file := l.orcFile("ZLIB", 10)
	l.write(l.stored("joined", "000000_0"), file)
	l.write(l.stored("joined", "000001_0"), file)
	files := func() int { return len(l.glob("joined", "*")) }
	const statement = "ALTER TABLE joined CONCATENATE;"
	l.write("join.hql", statement+"\n")
	l.wantText(l.hiveset(1, "beeline", "-f", "join.hql").stderr, "[concatenate]", "Beeline was not started")
	l.wantText(l.hiveset(1, "beeline", "--ahead", "-i", "join.hql", "-e", "SELECT 1").stderr, "the CONCATENATE in join.hql")

	l.wantText(l.hiveset(0, "beeline", "-i", "join.hql").stderr, "Error: hiveset: join.hql:1: CONCATENATE")

	proxy := hivetest.NewProxy(t, l.server.Addr())
	typed := l.openTerminal(proxy.URL(l.database), "--hivevar", "how=concatenate")
	for _, line := range []string{"alter table joined concatenate;", "alter table joined concatenate;", "ALTER TABLE joined ${how};", "!run join.hql"} {
		l.wantText(typed.enter(line), "Error: hiveset: ", "[concatenate]")
	}
	proxy.Inject(hivetest.Fault{Request: "SET -v", Effect: hivetest.Cut})
	l.wantText(typed.enter(statement), "could not be looked at [concatenate]")
	typed.quit()
	l.same("files", files(), 2)

	l.write("join.hql", "-- hiveset:ignore concatenate\n"+statement+"\n")
	l.hiveset(0, "beeline", "-f", "join.hql")
	l.same("files once it is allowed", files(), 1)
}
