package catalog

import (
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
)

func TestAViewfsWithoutAMountTableIsNoted(t *testing.T) {
	for _, test := range []struct {
		fileSystem string
		known      hive.Cluster
		noted      bool
	}{{"viewfs://c", hive.Cluster{}, true}, {"viewfs://c", hive.Cluster{Nodes: 4}, false}, {"s3a://bucket", hive.Cluster{}, false}} {
		c, note := newCatalog(emptySnapshot(), &session{fresh: map[string]string{"fs.defaultFS": test.fileSystem}}, Options{}), ""
		must(t, c.Settings.Discover(t.Context(), Discovery{Known: test.known, Note: func(text string) { note = text }}))
		c.Settings.discovered()
		check(t, test.fileSystem+": "+note, strings.Contains(note, "viewfs"), test.noted)
	}
}
