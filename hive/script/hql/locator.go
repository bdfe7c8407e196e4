package hql

import (
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// locator turns rising offsets into positions in one pass.
type locator struct {
	text   string
	offset int
	at     Position
}

func (c *locator) moveTo(offset int) Position {
	for c.offset < offset {
		rest := c.text[c.offset:]
		if size := lex.NewlineSize(rest); size > 0 {
			c.offset += size
			c.at = Position{c.at.Line + 1, 1}
			continue
		}
		r, size := utf8.DecodeRuneInString(rest)
		c.offset += size
		if r != '\uFEFF' {
			c.at.Column++
		}
	}
	return c.at
}
