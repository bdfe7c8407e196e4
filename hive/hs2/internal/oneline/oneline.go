// Package oneline tames text that came from outside, for use in a message.
package oneline

import (
	"regexp"
	"strings"
	"unicode"
)

var stackFrame = regexp.MustCompile(`\r?\n\s+at \S+\(`)

// Of makes a server's text fit for one line of a terminal.
func Of(text string) string {
	const longest = 2000
	if at := stackFrame.FindStringIndex(text); at != nil {
		text = text[:at[0]]
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
