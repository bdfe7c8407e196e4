package verdicts

import (
	"embed"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

//go:embed *.hql
var files embed.FS

// variant is one way to write a part of a script. Each file explains the marks of its cards.
type variant struct {
	draw.Card               `yaml:",inline"`
	Weight                  int
	As, Key, Amount         string
	Noted, Elsewhere, Stale bool
}

var (
	targetCards   = deck("targets.hql")
	routeCards    = deck("routes.hql")
	functionCards = deck("functions.hql")
	choreCards    = deck("chores.hql")
	badDDL        = draw.Split(deck("bad_ddl.hql")[0].Script)
	sourceCard    = deck("sources.hql")[0]

	choice = regexp.MustCompile(`\[[^\]]*\]`)
)

// deck holds each card of a file as often as its weight says.
func deck(name string) (cards []variant) {
	for _, card := range draw.Cards[variant](files, name) {
		cards = append(cards, slices.Repeat([]variant{card}, max(card.Weight, 1))...)
	}
	return cards
}

// play adds a card's statements. The names are its own, each followed by what it stands for.
func (d *draft) play(card variant, names ...string) {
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
