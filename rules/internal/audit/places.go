package audit

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive/warehouse"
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

func hasDirectory(l warehouse.Leftover, directory string) bool {
	_, has := l.Directories[directory]
	return has
}
