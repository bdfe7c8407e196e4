package draw

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Card is one entry of an embedded .hql file, which reads:
//
//	-- name: NAME
//	-- mark: VALUE
//	CREATE TABLE what_is_there_beforehand (id INT);
//	-- script:
//	SELECT * FROM what_is_there_beforehand;
//
// The marks, which are YAML, may be left out, and so may the setup with the line that ends it.
// Other comments and blank lines are dropped.
type Card struct{ Name, Setup, Script string }

var (
	markLine    = regexp.MustCompile(`(?m)^-- ([a-z-]+: .*\n)`)
	commentLine = regexp.MustCompile(`(?m)^(--.*)?\n`)
)

// Cards reads each card of a file into a T, which has an inline Card and a field for each mark.
// It panics at a mistake, as the file is part of the program.
func Cards[T any](files fs.FS, name string) []T {
	text, err := fs.ReadFile(files, name)
	texts := strings.Split("\n"+string(text), "\n-- name: ")[1:]
	cards := make([]T, len(texts))
	for i, card := range texts {
		card = "-- name: " + card + "\n"
		setup, script, divided := strings.Cut(card, "-- script:\n")
		if !divided {
			setup, script = "", card
		}
		setup, script = commentLine.ReplaceAllString(setup, ""), commentLine.ReplaceAllString(script, "")
		fields := fmt.Sprintf("setup: %q\nscript: %q\n", setup, script)
		for _, mark := range markLine.FindAllStringSubmatch(card, -1) {
			fields += mark[1]
		}
		decoder := yaml.NewDecoder(strings.NewReader(fields))
		decoder.KnownFields(true)
		err = errors.Join(err, decoder.Decode(&cards[i]))
	}
	if err != nil {
		panic(fmt.Sprintf("%s: %v", name, err))
	}
	return cards
}

func (c Card) card() Card { return c }

// Named returns the card of a name, which must be there.
func Named[T interface{ card() Card }](cards []T, name string) T {
	return cards[slices.IndexFunc(cards, func(c T) bool { return c.card().Name == name })]
}

// Clause returns the script without its last semicolon, for a card that holds part of a statement.
func (c Card) Clause() string { return strings.TrimSuffix(c.Script, ";\n") }

// Fixture runs the card's setup, then writes the files, then runs its script.
func (c Card) Fixture(files Files) Fixture { return Fixture{Split(c.Setup), files, Split(c.Script)} }

// Split cuts a card's text at each semicolon that ends a line.
func Split(text string) []string {
	return slices.DeleteFunc(strings.Split(text, ";\n"), func(statement string) bool { return statement == "" })
}
