package tune

import (
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

// holdCost is what one hold keeps a statement from.
type holdCost struct {
	hold
	// keys are those that would have other values without it.
	keys   []*conf.Key
	losses []string
}

// noteCosts gives each forecast the costs of its holds, which a search without them shows.
func noteCosts(best *candidate) {
	search := best.search
	var lifted []*statement
	acts := false
	for _, s := range search.statements {
		free := *s
		free.holds = maps.Clone(s.holds)
		maps.DeleteFunc(free.holds, func(key *conf.Key, h hold) bool { return h.harm != nil && slices.Contains(layoutKeys, key) })
		lifted, acts = append(lifted, &free), acts || len(free.holds) < len(s.holds)
	}
	if !acts || !search.predicts() {
		return
	}
	for i, free := range bestCandidate(search.basis, search.carried, best.isLeast, lifted...).forecasts {
		if f := best.forecasts[i]; f.outcome != nil {
			f.costs = costsOf(search, f, free)
		}
	}
}

// costsOf lays each loss at the holds on the keys that bear on it.
func costsOf(search *search, held, free *forecast) (costs []holdCost) {
	for _, l := range lossesOf(held, free) {
		for _, key := range l.keys {
			h, wanted := search.holds[key], free.settings.Text(key)
			if h.harm == nil || !held.statement.uses(key) || wanted == held.settings.Text(key) || !h.forbids(wanted) {
				continue
			}
			at := slices.IndexFunc(costs, func(c holdCost) bool { return c.why == h.why })
			if at < 0 {
				at, costs = len(costs), append(costs, holdCost{hold: h})
			}
			costs[at].keys, costs[at].losses = withOnce(costs[at].keys, key), withOnce(costs[at].losses, l.words)
		}
	}
	return costs
}

func withOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// loss is a figure that is clearly worse than it could be, with the keys that bear on it.
type loss struct {
	words string
	keys  []*conf.Key
}

func lossesOf(held, free *forecast) (losses []loss) {
	add := func(keys []*conf.Key, format string, args ...any) {
		losses = append(losses, loss{sprintf(format, args...), keys})
	}
	tooMany := func(noun, ending string, is, could hive.Range, keys []*conf.Key) bool {
		worse := float64(is.Expected) > fileCountSlack*float64(could.Expected) && is.Expected > could.Expected+1
		if worse {
			add(keys, "%s%s where %s would do", countText(is.Expected, noun), ending, humanize.Comma(could.Expected))
		}
		return worse
	}
	is, could, b := held.outcome, free.outcome, held.statement.basis
	tooMany("mapper", "", is.Mappers, could.Mappers, readKeys)
	if wanted := min(b.leastMappers(held.statement), could.Mappers.Expected); is.Mappers.Expected < wanted {
		add(readKeys, "%s where %s are wanted", countText(is.Mappers.Expected, "mapper"), humanize.Comma(wanted))
	}
	if could.AllReducers.Expected > 0 {
		tooMany("reducer", "", is.AllReducers, could.AllReducers, reducerKeys)
	}
	if len(held.statement.Inserts) == 0 || !held.allCounted() {
		return losses
	}
	now, best := held.figures(), free.figures()
	if !tooMany("file", " left", *now.FilesLeft, *best.FilesLeft, layoutKeys) &&
		now.FilesCreated.Expected > min(crowdedFiles, held.statement.Untuned.Int(conf.MaxCreatedFiles)) {
		tooMany("file", " created", *now.FilesCreated, *best.FilesCreated, taskKeys)
	}
	largest := func(writes []sim.Write) (bytes int64) {
		for _, w := range writes {
			bytes = max(bytes, w.LargestFile.Expected)
		}
		return bytes
	}
	if bytes := largest(is.Writes); bytes > fileSizeSlack*max(b.goals.TargetFileBytes, largest(could.Writes)) {
		add(taskKeys, "a file of %s where the target is %s", sizeText(bytes), sizeText(b.goals.TargetFileBytes))
	}
	return losses
}
