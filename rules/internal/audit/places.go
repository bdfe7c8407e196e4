package audit

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/build"
)

// partitionName returns the name that Hive gives a partition and its default
// directory, such as "dt=2024-01-01/at=12%3A30".
func partitionName(t *warehouse.Table, values []string) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = escapeName(t.PartitionColumns[i]) + "=" + escapeName(value)
	}
	return strings.Join(parts, "/")
}

func escapeName(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7f || strings.IndexByte(`"#%'*/:=?\{[]^`, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// inDefaultPlace reports whether a partition lies where Hive would create it.
func inDefaultPlace(t *warehouse.Table, p *warehouse.Partition) bool {
	return len(p.Values) == 0 || p.Location == strings.TrimSuffix(t.Location, "/")+"/"+partitionName(t, p.Values)
}

// archived reports whether the partition's files are packed into a HAR.
func archived(p *warehouse.Partition) bool { return strings.HasPrefix(p.Location, "har:") }

// chooseGlobs gives each directory the glob that finds it and no other: in ASCII where that will do.
func chooseGlobs(directories []*auditedDirectory) {
	uses := map[string]int{}
	for _, d := range directories {
		d.glob = build.Glob(d.Name)
		uses[d.glob]++
	}
	for _, d := range directories {
		if uses[d.glob] > 1 {
			d.glob = build.ExactGlob(d.Name)
		}
	}
}

// needsUTF8 reports a directory that Beeline can name only in such a locale. In another, its step fails at the first statement.
func (d *auditedDirectory) needsUTF8() bool { return utf8.RuneCountInString(d.glob) != len(d.glob) }

func (d *auditedDirectory) target() build.RepairPartition {
	return build.RepairPartition{Name: d.Name, Glob: d.glob, Values: d.partition.Values, Files: d.partition.Directory.Names}
}
