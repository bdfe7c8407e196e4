package main_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/rules/report"
)

func TestOnHiveBeelineKeepsLimitsSetOutsideTheScript(t *testing.T) {
	l := newLab(t, noStatistics, "hive.exec.max.dynamic.partitions.pernode=2")
	l.createIDs("plain", 1, 4, "")
	l.sql("CREATE TABLE narrow (id INT) PARTITIONED BY (k INT)", "CREATE TABLE wide (id INT) PARTITIONED BY (way STRING, k INT)")
	l.write("init.hql", "SET "+anyPartitions+";\nSET hive.exec.max.dynamic.partitions.pernode=50;\n")
	// The first insert fits the session's limit of two partitions, and the second only the raised one.
	const job = "INSERT OVERWRITE TABLE narrow PARTITION (k) SELECT id, pmod(id, 1) FROM plain;\nSOURCE wide.hql;\n"
	withInitFile := strings.Replace(l.url(), "?", ";initFile="+filepath.Join(l.dir, "init.hql")+"?", 1)
	for _, c := range []struct {
		way, url, script string
		args             []string
	}{
		{"sourced", l.url(), "SOURCE init.hql;\n" + job, nil},
		{"flag_for_beeline", l.url(), job, []string{"--", "-i", "init.hql"}},
		{"flag_for_hiveset", l.url(), job, []string{"-i", "init.hql"}},
		{"url", withInitFile, job, nil},
	} {
		l.subtest(c.way, func(l *lab) {
			l.write("job.hql", c.script)
			l.write("wide.hql", "INSERT OVERWRITE TABLE wide PARTITION (way='"+c.way+"', k) SELECT id, id FROM plain;\n")
			args := append([]string{"beeline", "-u", c.url, "-n", labUser, "-p", "any", "-f", "job.hql"}, c.args...)
			l.finish(l.command("hiveset", args...), 0)
			l.same("rows", l.rows("SELECT id, k FROM wide WHERE way = '"+c.way+"'"), []string{"0,0", "1,1", "2,2", "3,3"})
		})
	}
}

func TestLiveBeelineLeavesBracesInALiteral(t *testing.T) {
	l := newLab(t)
	l.write("job.hql", "SELECT 'Hello {{day}}', '${day}';\n")
	got := l.hiveset(0, "beeline", "-f", "job.hql", "--hivevar", "day=2026-01-31", "--", "--outputformat=csv2").stdout
	if want := "\nHello {{day}},2026-01-31\n"; !strings.Contains(got, want) {
		l.Errorf("the row %q is missing from:\n%s", want, got)
	}
}

func TestOnHiveFiguresFollowWhatResetClears(t *testing.T) {
	l := newLab(t)
	const files, rowsEach = 3, 10
	l.createIDs("plain", files, rowsEach, "")
	l.sql("CREATE TABLE ids (id INT)")
	script := fmt.Sprintf(`SET tez.grouping.min-size=%[1]d;
SET tez.grouping.max-size=%[1]d;
SET hive.exec.reducers.bytes.per.reducer=100;
RESET;
SET hive.execution.engine=tez;
SET %s;
INSERT OVERWRITE TABLE ids SELECT id FROM plain DISTRIBUTE BY id;
`, rowsEach*idLineBytes, noStatistics)
	l.write("job.hql", script)
	figures := l.check(0, "job.hql").AsWritten
	l.wantExpected("mappers", figures.Mappers, files)
	l.wantExpected("reducers", figures.Reducers, 1)

	offset := l.server.LogOffset()
	l.runInSession(script)
	var tasks [][]int
	for _, job := range l.server.Jobs(offset) {
		tasks = append(tasks, []int{job.Mappers, job.Reducers})
	}
	l.same("mappers and reducers that ran", tasks, [][]int{{files, 1}})
}

func TestLiveNoBlockFollowsAFileThatCannotBeRead(t *testing.T) {
	l := newReplayLab(t, noStatistics)
	l.createIDs("plain", 16, 25, "")
	l.sql("CREATE TABLE ids (id INT)")
	l.write("present.hql", "SET hivevar:unused=1;\n")
	for file, readable := range map[string]bool{"present.hql": true, "absent.hql": false} {
		l.write("job.hql", "SOURCE "+file+";\nINSERT OVERWRITE TABLE ids SELECT id FROM plain;\n")
		reported := slices.ContainsFunc(l.verdictsOn("job.hql"), func(statement report.Statement) bool {
			return severityOfRule(statement, "unread-file") != report.None
		})
		l.same("unread-file for "+file, reported, !readable)
		l.same("a block after "+file, l.hasBlock(l.withAnyVerdict("prepend", "job.hql", "--target-mappers", "4").stdout), readable)
	}
}
