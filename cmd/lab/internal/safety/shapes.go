package safety

import (
	_ "embed"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// shape is a kind of query. shapes.hql explains its fields.
type shape struct {
	trait
	query, ownType                                string
	sorted, totalOrder, multiInsert, needsCombine bool
}

// destination is where a query's rows go. destinations.hql explains its fields.
type destination struct {
	trait
	setup, script string
	anyForm       bool
}

var (
	//go:embed shapes.hql
	shapeCards string
	//go:embed destinations.hql
	destinationCards string

	shapes, destinations    = readShapes(), readDestinations()
	plainCopy, shuffledCopy = named(shapes, "copy"), named(shapes, "distribute-by")
	wholeTable, client      = named(destinations, "overwrite"), named(destinations, "select")
)

func readShapes() (all []shape) {
	for _, c := range draw.Cards(shapeCards, "hazard", "v", "sorted", "total-order", "multi-insert", "needs-combine") {
		all = append(all, shape{
			trait: trait{c.Name, c.Is("hazard")}, query: draw.Split(c.Script)[0], ownType: c.Marks["v"],
			sorted: c.Is("sorted"), totalOrder: c.Is("total-order"),
			multiInsert: c.Is("multi-insert"), needsCombine: c.Is("needs-combine"),
		})
	}
	return all
}

func readDestinations() (all []destination) {
	for _, c := range draw.Cards(destinationCards, "hazard", "any-form") {
		all = append(all, destination{trait{c.Name, c.Is("hazard")}, c.Setup, c.Script, c.Is("any-form")})
	}
	return all
}
