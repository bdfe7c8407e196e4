package draw

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Card is one entry of an embedded .hql file, which reads:
//
//	-- name: NAME (mark mark=value)
//	CREATE TABLE what_is_there_beforehand (id INT);
//	-- script:
//	SELECT * FROM what_is_there_beforehand;
//
// The marks may be left out, and so may the setup with the line that ends it. Comments and blank lines are dropped.
type Card struct {
	Name          string
	Marks         map[string]string
	Setup, Script string
}

var (
	cardHead = regexp.MustCompile(`^-- name: (.*?)(?: \((.*)\))?\n`)
	comment  = regexp.MustCompile(`^(--.*)?\n`)
)

// Cards reads a file whose cards may bear the known marks. It panics at any other, as the file is part of the program.
func Cards(file string, known ...string) (cards []Card) {
	for line := range strings.Lines(file) {
		last := len(cards) - 1
		switch head := cardHead.FindStringSubmatch(line); {
		case head != nil:
			cards = append(cards, Card{Name: head[1], Marks: readMarks(head[2], known)})
		case line == "-- script:\n":
			cards[last].Setup, cards[last].Script = cards[last].Script, ""
		case !comment.MatchString(line):
			cards[last].Script += line
		}
	}
	return cards
}

func readMarks(text string, known []string) map[string]string {
	marks := map[string]string{}
	for word := range strings.FieldsSeq(text) {
		mark, value, _ := strings.Cut(word, "=")
		if !slices.Contains(known, mark) {
			panic(fmt.Sprintf("unknown mark %q: want one of %q", mark, known))
		}
		marks[mark] = value
	}
	return marks
}

// Named returns the card of a name, which must be there.
func Named(cards []Card, name string) Card {
	return cards[slices.IndexFunc(cards, func(c Card) bool { return c.Name == name })]
}

// Is reports whether the card bears a mark.
func (c Card) Is(mark string) bool {
	_, marked := c.Marks[mark]
	return marked
}

// Fixture runs the card's setup, then writes the files, then runs its script.
func (c Card) Fixture(files Files) Fixture { return Fixture{Split(c.Setup), files, Split(c.Script)} }

// Split cuts a card's text at each semicolon that ends a line.
func Split(text string) []string {
	return slices.DeleteFunc(strings.Split(text, ";\n"), func(statement string) bool { return statement == "" })
}
