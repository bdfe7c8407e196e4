package tune_test

import (
	"slices"
	"testing"

	"github.com/hiveset/hiveset/rules/internal/tune"
)

const twoWrites = `FROM clicks
INSERT INTO first PARTITION (country) SELECT id, url, country
INSERT INTO second PARTITION (country) SELECT id, url, country;`

// A MERGE has a write for each of its branches, and no INSERT clause for them.
func TestAWriteNeedsNoInsertClause(t *testing.T) {
	for name, test := range map[string]struct {
		implied []int
		want    []bool
	}{
		"both spelled out": {nil, []bool{true, true}},
		"first implied":    {[]int{0}, []bool{false, true}},
		"both implied":     {[]int{0, 1}, []bool{false, false}},
	} {
		t.Run(name, func(t *testing.T) {
			site := newSite("nonstrict", "keep=hive.optimize.sort.dynamic.partition", "keep=mapred.max.split.size")
			facts := site.statements(t, twoWrites)
			for _, write := range test.implied {
				facts[0].Inserts[write].Implied = true
			}
			facts[0].Command.Inserts = facts[0].Command.Inserts[len(test.implied):]
			verdict := tune.Assess(site.server(), facts, site.goals)[0]

			// 2,000 mappers open 60 partitions in each of two tables.
			if got := verdict.AsWritten.FilesCreated.Expected; got != 240_000 {
				t.Errorf("%d files created, want 240000", got)
			}
			var targets []string
			for write, insert := range verdict.Inserts {
				targets = append(targets, insert.Target)
				if _, spelled := facts[0].Clause(write); spelled != test.want[write] || !spelled && insert.DistributeBy != "" {
					t.Errorf("write %d: has a clause: %t, DISTRIBUTE BY %q", write, spelled, insert.DistributeBy)
				}
			}
			if !slices.Equal(targets, []string{"first", "second"}) {
				t.Errorf("targets %v", targets)
			}
		})
	}
}
