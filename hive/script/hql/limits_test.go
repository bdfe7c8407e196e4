package hql

import (
	"fmt"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	inserts := func(count int) string { return "FROM s" + strings.Repeat(" INSERT INTO t SELECT 1", count) + ";" }
	var ignores strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&ignores, "-- hiveset:ignore r%d\n", i)
	}
	for _, c := range [][3]string{
		{"clauses at the limit", inserts(10_000), ""},
		{"clauses", inserts(10_001), "10,000 INSERT clauses"},
		{"clauses in all", strings.Repeat(inserts(10_000), 10) + "USE a", "100,000 statements"},
		{"comments that Beeline sends", strings.Repeat("/**/;", 100_001), "100,000 statements"},
		{"words at the limit", "SELECT " + strings.Repeat("1,", 1_999_999) + "1", ""},
		{"words", "SELECT " + strings.Repeat("1,", 2_000_000), "4,000,000 words"},
		{"words in all", strings.Repeat("SELECT "+strings.Repeat("1,", 1000)+";", 2000), "4,000,000 words"},
		{"variables in a string", "SELECT '" + strings.Repeat("${a}", 4_000_000) + "'", "4,000,000 words"},
		{"silenced rules", ignores.String() + "USE a", "1000 rules"},
	} {
		_, err := Read([]byte(c[1]))
		if c[2] != "" {
			checkError(t, c[0], err, c[2])
		} else if err != nil {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}
