package hql

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/lex"
)

// maxDelimiterBytes bounds the comparison made at each token.
const maxDelimiterBytes = 32

// beelineCommand reads a ! command, which ends with its line whatever quotes it holds.
func (r *reader) beelineCommand(start int) error {
	r.Offset = start + lex.LineSize(r.Text[start:])
	line := strings.TrimRight(r.Text[start:r.Offset], lex.WhiteSpace)
	delimiter, changes := newDelimiter(line)
	if !changes && len(line) > 1 {
		line = line[:1] + strings.TrimSuffix(line[1:], r.Delimiter)
	}
	r.anchorAt(start)
	r.add(lex.Symbol, lex.Span{Start: start, End: start + len(line)})
	if err := r.finish(); err != nil || !changes {
		return err
	}
	if len(delimiter) > maxDelimiterBytes || strings.ContainsAny(delimiter, "'\"`\\#") || strings.HasPrefix(delimiter, "-") {
		return r.errorAt(start, fmt.Sprintf("unusable delimiter: want at most %d bytes, with no quote, backslash, # or leading -", maxDelimiterBytes))
	}
	r.Delimiter = delimiter
	return nil
}

func newDelimiter(line string) (string, bool) {
	words := strings.Fields(line[1:])
	if len(words) == 3 && strings.EqualFold(words[0], "set") {
		words = words[1:]
	}
	if len(words) == 2 && strings.EqualFold(words[0], "delimiter") {
		return words[1], true
	}
	return "", false
}
