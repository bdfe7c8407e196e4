package loads

import (
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// sweeps has a card for each load that is swept, with a line of SETs for each step.
var sweeps = draw.Cards[draw.Card](files, "sweeps.hql")

// sweep starts from Hive's defaults, and tries each step on top of the cheapest settings so far.
func sweep(l load, measure func(way) (series, error)) (best series, err error) {
	if best, err = measure(way{}); err != nil {
		return best, err
	}
	for step := range strings.Lines(draw.Named(sweeps, l.Name).Script) {
		next, err := measure(best.Way.with(strings.Fields(strings.NewReplacer("SET ", "", ";", "").Replace(step))...))
		if err != nil {
			return best, err
		}
		// First runs alone decide, so that later ones do not send a sweep that goes on down another path.
		if len(next.Runs) == 0 || len(best.Runs) == 0 {
			return series{}, nil
		}
		if next.Runs[0].cost() < best.Runs[0].cost() && next.Runs[0].Rows == best.Runs[0].Rows {
			best = next
		}
	}
	return best, nil
}
