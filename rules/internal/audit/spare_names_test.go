package audit

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
)

func TestASpareNameKeepsTheBucketAndTheCodec(t *testing.T) {
	for name, want := range map[string]string{
		"000003_0":                  "000003_123450",
		"000003_1_copy_12":          "000003_123451_copy_12",
		"000003_0_copy_2.gz":        "000003_123450_copy_2.gz",
		"orders_copy_1.csv.bz2":     "hiveset123456_orders_copy_1.csv.bz2",
		"000003_987650_copy_2":      "000003_987650_copy_2",
		"hiveset987654_orders.csv":  "hiveset987654_orders.csv",
		"000000_0_copy_987654":      "000000_0_copy_987654",
		"000000_0.hiveset987654.gz": "000000_0.hiveset987654.gz",
		"two words.csv":             "two words.csv",
	} {
		if got := spareName(name, "123_456"); got != want {
			t.Errorf("%s becomes %s, want %s", name, got, want)
		} else if got != name && firstName(got) != name {
			t.Errorf("%s is taken for %s, want %s", got, firstName(got), name)
		}
	}
}

func TestAResumedCompactionReturnsOriginalsUnderSpareNames(t *testing.T) {
	resume := func(location string, originals ...warehouse.LeftFile) Resumption {
		s := newAuditScene(0, 0, 0)
		s.table.Location = location
		s.add("00", 10, 1000)
		s.table.Partitions[0].Directory.Names[0] = "000000_0_copy_123456"
		slot := "originals/" + build.RepairPartition{Name: "k=00"}.Key()
		s.table.Leftovers = []warehouse.Leftover{{ID: "123_456", Directories: map[string][]warehouse.LeftFile{"swap": nil, slot: nil, slot + "/files": originals}}}
		return Resume(&s.Warehouse, "123_456", true)
	}
	takenAgain := warehouse.LeftFile{Name: "000001_0", Bytes: 5}
	next := resume("hdfs://nn/t", takenAgain)
	at := slices.IndexFunc(next.Statements, func(sql string) bool { return strings.HasSuffix(sql, "/files/000001_123450") })
	if at < 0 || !strings.HasSuffix(next.Statements[at+1], "/files/* hdfs://nn/t/k=00/") {
		t.Errorf("want a rename and then a move: %q", next.Statements)
	}
	if halfRenamed := resume("s3a://bucket/t", takenAgain, warehouse.LeftFile{Name: "000001_123450", Bytes: 5}); !halfRenamed.Stuck {
		t.Errorf("a file would go back twice: %q", halfRenamed.Statements)
	}
}
