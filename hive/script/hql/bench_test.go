package hql

import (
	"fmt"
	"strings"
	"testing"
)

var typicalScript = `-- Loads one day's orders; don't run it twice.
SET hive.exec.dynamic.partition.mode=nonstrict; -- every column is dynamic
SET hivevar:day=2026-01-02;
USE shop${suffix};
CREATE TABLE IF NOT EXISTS totals (customer bigint, amount decimal(12,2)) PARTITIONED BY (region string) STORED AS ORC;
WITH paid AS (SELECT * FROM raw.orders WHERE dt = '${day}' AND state <> "void")
INSERT OVERWRITE TABLE totals PARTITION (region)
SELECT p.customer,
` + strings.Repeat("  sum(CASE WHEN p.kind = 'card' THEN nvl(p.amount, 0) END) AS amount, -- 金额\n", 50) + `  c.region
FROM paid p JOIN customers c ON p.customer = c.id
GROUP BY p.customer, c.region;
`

func readAndParse(b *testing.B, src []byte) {
	lookup := lookupIn(map[string]string{"/day": "2026-01-02", "/suffix": ""})
	script, err := Read(src)
	if err != nil {
		b.Fatal(err)
	}
	for _, s := range script.Statements {
		text, _, err := Substitute(s.Text, lookup)
		if err != nil {
			b.Fatal(err)
		}
		Parse(text)
	}
}

func Benchmark500Scripts(b *testing.B) {
	b.SetBytes(500 * int64(len(typicalScript)))
	for b.Loop() {
		for range 500 {
			readAndParse(b, []byte(typicalScript))
		}
	}
}

// BenchmarkRepetition shows linear time: each pattern keeps its MB/s at eight times the size.
func BenchmarkRepetition(b *testing.B) {
	for _, pattern := range []string{
		"(", "(select ", "a,", "a.", "${a ", "'{{ a' ", "'{% if ' ", "from a ", "insert into t ", "insert into t (select (",
		"distribute by (rand() ", "(with a as ", "max(", "select a ", "from (a ", "\xb0", bom + "a", "; set a='b;\n", ";/**/", "group by (",
	} {
		for _, size := range []int{16 << 10, 128 << 10} {
			src := []byte("insert into t select " + strings.Repeat(pattern, size/len(pattern)))
			b.Run(fmt.Sprintf("%q/%dKiB", pattern, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					readAndParse(b, src)
				}
			})
		}
	}
}
