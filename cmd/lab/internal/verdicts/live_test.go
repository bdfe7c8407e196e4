package verdicts

import (
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// sample takes the first scripts of each sort that the default seed draws.
func sample(version hivetest.Version) (indexes []int) {
	const scripts, otherFault = 8, "other"
	wanted := map[string]int{"": 3, brokenLimit: 2, otherFault: 3}
	for index := 0; len(indexes) < scripts; index++ {
		sort := drawScript(version, draw.DefaultSeed, index).fault
		if _, named := wanted[sort]; !named {
			sort = otherFault
		}
		if wanted[sort] > 0 {
			wanted[sort]--
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func TestOnHiveSampleGetsBeelinesVerdicts(t *testing.T) {
	version := hivetest.Default()
	// This skips under -short and without a JDK, as the other live tests do.
	hivetest.HadoopJava(t, version)
	options := bench.Options{Seed: draw.DefaultSeed, Only: sample(version), Stderr: t.Output()}
	results, err := new(Survey).runOn(t.Context(), options, version)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []class{ran, failedToCompile, brokeLimit} {
		if table.Count(results, c.of) == 0 {
			t.Errorf("no script of the sample %s, so it proves too little", c)
		}
	}
	if err := brokenBounds(results); err != nil {
		writeReport(t.Output(), "The sample", results)
		t.Error(err)
	}
}
