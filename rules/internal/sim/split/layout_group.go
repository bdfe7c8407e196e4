package split

import (
	"slices"
	"strings"
)

const (
	// noLocation is Tez's name for the place of a piece that is on no host.
	noLocation = "EmptyLocation"
	// rackReduction is the default of tez.grouping.rack-split-reduction.
	rackReduction = 0.75
)

// grouping is TezSplitGrouper at work on one batch, whose sizes are weights.
type grouping struct {
	layout
	limit      int64
	allowSmall bool
	taken      []bool
	left       int
	tasks      [][]int32
}

// group fills tasks of at most limit from each node in turn, and smaller ones
// from each rack once no node has half a task left. When a round yields tasks
// on a tenth of the nodes or fewer, tasks of any size are allowed.
func (l layout) group(limit int64) [][]int32 {
	g := grouping{layout: l, limit: limit, taken: make([]bool, len(l.pieces)), left: len(l.pieces)}
	places := inNameOrder(l.queues(hostName, noLocation))
	few, byRack := len(places)/10, false
	for g.left > 0 {
		switch made := g.round(places); {
		case made == 0 && !byRack:
			places, byRack = inNameOrder(l.queues(rackName, noLocation)), true
			g.limit = positiveOr(int64(float32(limit)*rackReduction), limit)
		case made <= few:
			g.allowSmall = true
		}
	}
	return g.tasks
}

// round offers each place one task, and returns how many were made.
func (g *grouping) round(places []*queue) (made int) {
	for _, place := range places {
		task, weight, rest := g.draw(place.pieces)
		if len(task) == 0 || len(rest) == 0 && weight < g.limit/2 && !g.allowSmall {
			place.pieces = task
			continue
		}
		markTaken(g.taken, task)
		place.pieces, g.tasks, g.left = rest, append(g.tasks, task), g.left-len(task)
		made++
	}
	return made
}

// draw takes the first free piece, and those that follow while they fit.
func (g *grouping) draw(pieces []int32) (task []int32, weight int64, rest []int32) {
	for i, p := range pieces {
		if g.taken[p] {
			continue
		}
		with := plus(weight, g.pieces[p].size)
		if len(task) > 0 && with > g.limit {
			return task, weight, pieces[i:]
		}
		task, weight = append(task, p), with
	}
	return task, weight, nil
}

func inNameOrder(queues []*queue) []*queue {
	slices.SortFunc(queues, func(a, b *queue) int { return strings.Compare(a.name, b.name) })
	return queues
}
