//go:build unix

package main_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Each file is a task's as written, which tuning mends by this key. The server fills the variable in under
// a statement's own settings, so a job with this filter dies at the last row of createSales(4, 1), and only if tuned.
const (
	aTaskForEachFile = "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat"
	failsIfTuned     = " WHERE assert_true(id <> '00039' OR '${hiveconf:hive.input.format}' LIKE '%.HiveInputFormat') IS NULL"
	runsAgain        = "failed as tuned before it had any effect, and runs again as written: Execution Error, return code 2"
)

func newRetryLab(t *testing.T, open func(*testing.T, ...string) *lab, defaults ...string) (_ *lab, rows []string) {
	t.Helper()
	l := open(t, append(defaults, aTaskForEachFile, "hive.stats.autogather=false", "hive.merge.mapfiles=false")...)
	rows = l.createSales(4, 1)
	l.sql("CREATE TABLE copied LIKE sales")
	return l, rows
}

// typed gives a relay's client some lines, after each of which it goes on whatever has happened.
func (l *lab) typed(lines ...string) (told string) {
	l.Helper()
	cmd := l.command("hiveset", "beeline", "-u", l.url(), "-n", labUser)
	cmd.Stdin = strings.NewReader(strings.Join(lines, ";\n") + ";\n")
	return l.finish(cmd, 0).stderr
}

func hasInputFormat(settings []conf.Pair) bool {
	return slices.ContainsFunc(settings, func(s conf.Pair) bool { return s.Key == conf.InputFormat.Name })
}

func TestOnHiveATunedStatementThatFailsFinishesAsWritten(t *testing.T) {
	open := newStandInLab
	if hivetest.Default() == hivetest.Hive4 {
		open = newLab
	}
	l, rows := newRetryLab(t, open)
	l.write("load.hql", "INSERT INTO copied SELECT * FROM sales"+failsIfTuned+";\n")
	told := l.hiveset(0, "beeline", "-f", "load.hql").stderr
	l.wantText(told, "load.hql:1 "+runsAgain, "mappers 4 (predicted 4), files 4 (predicted 4)", "; retried as written", "Loading data to table")
	l.same("rows", l.rows("SELECT * FROM copied"), rows)

	l.env = append(l.env, "HIVESET_BEELINE="+standIn)
	told = l.hiveset(0, "beeline", "-f", "load.hql").stderr
	l.wantText(told, "load.hql:1 is not given hive.input.format", "mappers 4 (predicted 4)")
	l.same("rows after the next run", l.rows("SELECT * FROM copied"), slices.Sorted(slices.Values(slices.Concat(rows, rows))))
	runs := l.history().Runs
	if len(runs) != 2 || !runs[0].SettingsAtFault() || !hasInputFormat(runs[0].FailedSettings) || runs[1].Retried || hasInputFormat(runs[1].Settings) {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestLiveAFailureThatIsNotOursOrHasHadAnEffect(t *testing.T) {
	l, rows := newRetryLab(t, newStandInLab)
	l.sql("CREATE TABLE counted (n BIGINT)")
	const failsAlways = "INSERT INTO copied SELECT * FROM sales WHERE assert_true(id <> '00039') IS NULL"
	told := l.typed(failsAlways, failsAlways,
		"FROM sales INSERT INTO copied SELECT * INSERT INTO counted SELECT count(*) n GROUP BY region ORDER BY assert_true(n = 0) IS NULL")
	l.wantText(told, "failed as tuned and as written", "is not run again as written: Hive had begun to move files into a target")
	l.same("second tries, and errors", []int{strings.Count(told, runsAgain), strings.Count(told, "Error: Error while")}, []int{2, 3})
	l.same("rows", l.rows("SELECT * FROM copied"), rows)
	var got []string
	for _, run := range l.history().Runs {
		got = append(got, fmt.Sprint(run.Outcome, " ", run.Retried))
	}
	l.same("runs", got, []string{"failed true", "failed true", "failed false"})
}

// Hive 4 writes these tables in place, with no staging directory.
func TestLiveTheFirstTryAtATransactionalTableIsNotRead(t *testing.T) {
	transactions := []string{"hive.support.concurrency=true", "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"}
	l, rows := newRetryLab(t, newStandInLab, transactions...)
	l.sql("SET "+transactions[0], "SET "+transactions[1],
		"CREATE TABLE acid (id STRING, region STRING) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
		"CREATE TABLE insert_only (id STRING, region STRING) TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')")
	const copying = " SELECT * FROM sales" + failsIfTuned
	told := l.typed("INSERT INTO acid"+copying, "INSERT INTO insert_only"+copying, "CREATE TABLE made STORED AS ORC TBLPROPERTIES ('transactional'='true') AS"+copying)
	l.wantText(told, "is not run again as written: a new table that may be transactional")
	l.same("second tries", strings.Count(told, runsAgain), 2)
	l.same("rows", [][]string{l.rows("SELECT * FROM acid"), l.rows("SELECT * FROM insert_only")}, [][]string{rows, rows})
	l.same("the last outcome", l.history().Runs[2].Outcome, hive.Failed)
}
