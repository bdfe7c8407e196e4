package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// maxExprBytes stops nested selects from doubling an expression without end.
const maxExprBytes = 4000

const typeMark = " (type: "

// splitList splits "a (type: int), f(b, c) (type: string)" into its expressions.
func splitList(list string) []string {
	var items []string
	for from := 0; ; {
		at := strings.Index(list[from:], typeMark)
		if at < 0 {
			return items
		}
		at += from
		end := closingParenthesis(list, at+1)
		rest, more := strings.CutPrefix(list[end:], ", ")
		if !more && rest != "" {
			from = at + 1
			continue
		}
		items = append(items, list[:at])
		list, from = rest, 0
	}
}

// closingParenthesis returns the offset after the match of text[open].
func closingParenthesis(text string, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

var (
	// A quoted constant, a number, or a name with the bracket of a call.
	exprToken = regexp.MustCompile(`(?s)'[^']*'|\d[\w.]*|(?:KEY\.|VALUE\.)?[\pL_$][\pL\w$.]*\(?`)
	// Words of Hive's rendering that are neither upper case nor columns.
	operatorWords = []string{"and", "or", "not", "is", "null", "true", "false", "like", "rlike", "regexp", "pmod", "div", "mod"}
	randomCalls   = []string{"rand(", "uuid(", "reflect(", "java_method(", "unix_timestamp()", "surrogate_key("}
)

// opaque returns a value of which nothing is known but that it equals itself.
func (b *builder) opaque() hive.Expr {
	b.opaques++
	return hive.Expr{Text: fmt.Sprintf("«?%d»", b.opaques), Opaque: true}
}

// evaluate rewrites an operator's expression in terms of scanned columns.
func (b *builder) evaluate(text string, in row) hive.Expr {
	if value, ok := in.named[text]; ok {
		return value
	}
	// Hive does not escape quotes in constants, so these cannot be taken apart.
	if strings.Count(text, "'")%2 == 1 {
		if strings.HasPrefix(text, "'") && strings.HasSuffix(text, "'") {
			return hive.Expr{Text: text}
		}
		return b.opaque()
	}
	var out hive.Expr
	out.Text = exprToken.ReplaceAllStringFunc(text, func(token string) string {
		value, field, isColumn := b.resolve(token, in)
		if !isColumn {
			return token
		}
		out.Opaque = out.Opaque || value.Opaque
		for _, column := range value.Columns {
			if !slices.Contains(out.Columns, column) {
				out.Columns = append(out.Columns, column)
			}
		}
		return value.Text + field
	})
	if len(out.Text) > maxExprBytes {
		return b.opaque()
	}
	own := strings.ReplaceAll(text, hql.StandInCall, "")
	if slices.ContainsFunc(randomCalls, func(call string) bool { return strings.Contains(own, call) }) {
		out.Opaque = true
		out.Text += b.opaque().Text
	}
	return out
}

// resolve returns the value that a token names, and the struct field after it.
func (b *builder) resolve(token string, in row) (value hive.Expr, field string, isColumn bool) {
	if token[0] == '\'' || token[0] >= '0' && token[0] <= '9' || strings.HasSuffix(token, "(") {
		return value, "", false
	}
	for name := token; ; {
		if value, ok := in.named[name]; ok {
			return value, token[len(name):], true
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			break
		}
		name = name[:dot]
	}
	keyword := strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" || slices.Contains(operatorWords, token)
	if keyword {
		return value, "", false
	}
	if in.empty {
		return hive.Expr{Text: "null"}, "", true
	}
	return b.opaque(), "", true
}

func (b *builder) evaluateList(list string, in row) []hive.Expr {
	var values []hive.Expr
	for _, item := range splitList(list) {
		values = append(values, b.evaluate(item, in))
	}
	return values
}

// Constants returns the values in the plan of a SELECT of constants. It
// reports false if Hive left any of them uncomputed.
func (r *Reader) Constants() ([]string, bool) {
	var list string
	r.root.visit(func(n *node) {
		if n.text == "Select Operator" && list == "" {
			list = n.attribute("expressions")
		}
	})
	values := splitList(list)
	for _, value := range values {
		if !literal.MatchString(value) {
			return nil, false
		}
	}
	return values, len(values) > 0
}

var literal = regexp.MustCompile(`(?s)^(?:[A-Z]*'.*'|[\w.: +-]+)$`)
