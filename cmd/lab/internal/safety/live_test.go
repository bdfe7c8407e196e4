package safety

import (
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/hivetest"
)

func TestOnHiveSampleKeepsEveryRow(t *testing.T) {
	version := hivetest.Default()
	// This skips under -short and without a JDK, as the other live tests do.
	hivetest.HadoopJava(t, version)
	s := Survey{Jobs: 4, Tables: 1, Sessions: 1, Trials: 1}
	results, err := s.compareAll(t.Context(), bench.Options{
		Seed: draw.DefaultSeed, Versions: []hivetest.Version{version}, Stdout: t.Output(), Stderr: t.Output(),
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range kinds {
		those := table.Where(results, k.of)
		if differing := table.Count(those, result.differs); differing > 0 {
			t.Errorf("%d of %d %s differ", differing, len(those), k)
		}
		if table.Count(those, improved.of) == 0 {
			t.Errorf("hiveset improved none of %d %s, so they prove nothing", len(those), k)
		}
	}
}
