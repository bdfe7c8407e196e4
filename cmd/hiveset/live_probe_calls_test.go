package main_test

import (
	"fmt"
	"strings"
	"testing"
)

// Tasks run in the server's JVM, so a call that sets one of its properties can be seen from any session.
func TestOnHiveOnlyTheRelayCallsAUsersFunction(t *testing.T) {
	l := newReplayLab(t, "hive.exec.dynamic.partition.mode=nonstrict", "hive.stats.autogather=false")
	rows := l.createSales(1, 3)
	arguments := fmt.Sprintf("('java.lang.System', 'setProperty', '%s', region)", l.database)
	marked := "if(mark" + arguments + " = 'x', 'x', region)"
	called := func() bool {
		set := false
		_ = l.session.Query(t.Context(), "SET system:"+l.database, func(row []string) error {
			set = strings.Contains(row[0], "=r0")
			return nil
		})
		return set
	}
	l.sql("CREATE FUNCTION mark AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect'",
		"CREATE VIEW inner_view AS SELECT id, "+marked+" AS region FROM sales",
		"CREATE VIEW outer_view AS SELECT id, region FROM inner_view",
		"CREATE VIEW plain_view AS SELECT id, upper(region) AS region FROM sales")
	const insert = "INSERT OVERWRITE TABLE by_region PARTITION (region) "
	qualified := strings.Replace(marked, "mark", l.database+".mark", 1)
	for name, script := range map[string]string{
		"bare":        insert + "SELECT id, " + marked + " FROM sales",
		"qualified":   insert + "SELECT id, " + qualified + " FROM sales",
		"filter":      insert + "SELECT id, region FROM sales WHERE " + marked + " <> ''",
		"view":        insert + "SELECT * FROM outer_view",
		"own view":    "CREATE VIEW own AS SELECT * FROM outer_view;" + insert + "SELECT * FROM own",
		"macro":       "CREATE TEMPORARY MACRO m(region STRING) " + qualified + ";" + insert + "SELECT id, m(region) FROM sales",
		"staged":      "CREATE TABLE staged AS SELECT id, " + marked + " AS region FROM sales;" + insert + "SELECT * FROM staged",
		"java_method": insert + "SELECT id, java_method" + arguments + " FROM sales",
		"in_file":     insert + "SELECT id, region FROM sales WHERE in_file(id, '" + l.stored("sales", "part-000") + "')",
	} {
		told := l.hiveset(0, "check", "--probe", "--verbose", "-e", script)
		if !strings.Contains(told.stdout, "--probe runs no") || strings.Contains(told.stderr, " ms  SELECT") || called() {
			t.Fatalf("%s: the query was run, or no reason is given:\n%+v", name, told)
		}
	}
	l.wantExpected("partitions through Hive's own functions",
		l.check(0, "--probe", "-e", insert+"SELECT CAST(id AS DECIMAL(9, 0)), trim(region) FROM plain_view").AsWritten.Partitions, 3)

	// The compiler would call it for each of the source's partitions.
	l.sql("CREATE FUNCTION backwards AS 'org.apache.hadoop.hive.ql.udf.UDFReverse'", "CREATE TABLE days LIKE by_region",
		"ALTER TABLE days ADD PARTITION (region='ab') PARTITION (region='cd')")
	l.write(l.stored("days", "region=ab", "rows"), "1\n")
	told := l.hiveset(0, "check", "--verbose", "-e", insert+"SELECT id, backwards(region) FROM days").stderr
	if strings.Contains(told, "backwards('ab')") {
		t.Errorf("the function was given a partition's value:\n%s", told)
	}

	told = l.hiveset(0, "beeline", "--probe", "-e", insert+"SELECT * FROM outer_view").stderr
	l.wantText(told, "files 3 (predicted 3)")
	l.same("rows", l.rows("SELECT * FROM by_region"), rows)
	l.same("whether a call can be seen", called(), true)
}
