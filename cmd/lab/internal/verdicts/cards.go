package verdicts

import (
	"embed"
	"regexp"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

//go:embed *.hql
var files embed.FS

var (
	targetCards   = deck("targets.hql", "noted", "elsewhere")
	routeCards    = deck("routes.hql", "cte", "subquery", "direct", "view", "stale")
	functionCards = deck("functions.hql", "key", "amount")
	choreCards    = deck("chores.hql")
	badDDL        = draw.Split(deck("bad_ddl.hql")[0].Script)
	sourceCard    = deck("sources.hql")[0]

	choice = regexp.MustCompile(`\[[^\]]*\]`)
)

// deck holds each card of a file as often as its weight says.
func deck(name string, marks ...string) (cards []draw.Card) {
	text, _ := files.ReadFile(name) // Every name is embedded.
	for _, card := range draw.Cards(string(text), append(marks, "weight")...) {
		weight, _ := strconv.Atoi(card.Marks["weight"])
		for range max(weight, 1) {
			cards = append(cards, card)
		}
	}
	return cards
}

// play adds a card's statements. The names are its own, each followed by what it stands for.
func (d *draft) play(card draw.Card, names ...string) {
	d.note(card.Name)
	d.prepare(draw.Split(d.fill(card.Setup, names...))...)
	for _, text := range draw.Split(d.fill(card.Script, names...)) {
		d.add("%s", text)
	}
}

// fill draws a text's choices, and replaces its names.
func (d *draft) fill(text string, names ...string) string {
	text = choice.ReplaceAllStringFunc(text, func(all string) string {
		return d.OneOf(strings.Split(all[1:len(all)-1], "|")...)
	})
	names = append(names, "{prefix}", d.prefix, "{database}", d.database, "{target}", d.target.name)
	return strings.NewReplacer(names...).Replace(text)
}
