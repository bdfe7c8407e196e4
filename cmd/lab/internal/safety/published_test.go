package safety

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// Published figures rest on every statement and file that the default seed draws.
func TestTheDefaultSeedDrawsThePublishedTexts(t *testing.T) {
	digest, seen := sha256.New(), map[string]bool{}
	add := func(job draw.Job, more ...any) {
		fmt.Fprintln(digest, job.Tables, job.Script, more)
		for _, source := range job.Sources {
			if !seen[source.Name] {
				fmt.Fprintln(digest, source.Draw())
			}
			seen[source.Name] = true
		}
	}
	for _, id := range defaultRun() {
		if id.isTable() {
			table := drawTable(id)
			add(draw.Job{Tables: table.fixture(id.version(), "dir")}, table.narrow(), table.String())
			continue
		}
		j := drawJob(id)
		job, targets := j.render(id.version())
		add(job, targets, j.String(), j.last().shape.TotalOrder)
	}
	for i := range int(Default().Sessions) {
		id := caseID{draw.DefaultSeed, firstSession + i}
		s := drawSession(id)
		job, scripts, targets := s.render(id.version())
		add(job, scripts, targets, s.String())
	}
	if got, want := fmt.Sprintf("%.12x", digest.Sum(nil)), "239861d9ad09159df9c17182"; got != want {
		t.Errorf("digest %s, want %s", got, want)
	}
}
