package loads

import (
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// steps returns the load's card of sweeps.hql.
func (l load) steps() string {
	return draw.Named(draw.Cards[draw.Card](files, "sweeps.hql"), l.Name).Script
}

// sweep starts from Hive's defaults, and tries each line of SETs on top of the cheapest settings so far.
// It returns no runs if a step has none.
func sweep(steps string, measure func(way) (series, error)) (best series, err error) {
	if best, err = measure(way{}); err != nil {
		return best, err
	}
	for step := range strings.Lines(steps) {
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
