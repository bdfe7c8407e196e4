package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const benchmarkScript = `-- Daily load %[1]d.
SET hivevar:day=2026-01-31;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET mapred.max.split.size=256000000;
USE dw;

CREATE TABLE IF NOT EXISTS orders_%[1]d (id BIGINT, customer STRING, total DECIMAL(12,2))
PARTITIONED BY (dt STRING, region STRING) STORED AS ORC;

WITH paid AS (SELECT * FROM ods.orders WHERE dt = '${day}' AND status = 'paid')
INSERT OVERWRITE TABLE orders_%[1]d PARTITION (dt='${day}', region)
SELECT p.id, c.name, p.total, c.region FROM paid p JOIN dim.customers c ON c.id = p.customer_id
DISTRIBUTE BY rand();

FROM orders_%[1]d
INSERT OVERWRITE TABLE totals PARTITION (dt) SELECT region, sum(total), dt GROUP BY region, dt
INSERT INTO TABLE large SELECT id, total WHERE total > 1000;

INSERT INTO TABLE runs VALUES ('orders_%[1]d', '${day}');
`

func BenchmarkCheck500ScriptsOffline(b *testing.B) {
	dir := b.TempDir()
	for i := range 500 {
		saveAs(b, filepath.Join(dir, fmt.Sprintf("load_%d.hql", i)), fmt.Sprintf(benchmarkScript, i))
	}
	for b.Loop() {
		if got := hiveset(b, "check", "--offline", dir); !strings.Contains(got.stdout, "1,500 statements checked") {
			b.Fatalf("not every statement was checked: %s", got.stderr)
		}
	}
}

func TestAChangeStartsFromTheScriptsOwnValue(t *testing.T) {
	// The block for the second load follows one that has combined splits for the first, and an old one that set a third format.
	demo := string(demoText)
	old := "-- hiveset:begin v1\nSET hive.input.format=org.apache.hadoop.hive.ql.io.BucketizedHiveInputFormat;\n-- hiveset:end\n"
	out := hivesetWith(t, old+demo+demo, "check", "-", "--demo").finished(t)
	if changes := regexp.MustCompile(`hive.input.format +(\w+) ->`).FindAllStringSubmatch(out, -1); len(changes) == 0 ||
		slices.ContainsFunc(changes, func(change []string) bool { return change[1] != "HiveInputFormat" }) {
		t.Errorf("want each change to start at the server's HiveInputFormat:\n%s", out)
	}
}
