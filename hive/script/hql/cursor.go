package hql

import "unicode/utf8"

// cursor turns rising offsets into positions in one pass.
type cursor struct {
	text   string
	offset int
	at     Position
}

func (c *cursor) moveTo(offset int) Position {
	for c.offset < offset {
		rest := c.text[c.offset:]
		if size := newlineSize(rest); size > 0 {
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
