package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// maxExprBytes stops nested selects from doubling an expression without end.
const maxExprBytes = 4000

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
	out.Text = expr.Substitute(text, func(token string) string {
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
	if expr.Random(text) {
		out.Opaque = true
		out.Text += b.opaque().Text
	}
	return out
}

// resolve returns the value that a token names, and the struct field after it.
func (b *builder) resolve(token string, in row) (value hive.Expr, field string, isColumn bool) {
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
	if expr.Keyword(token) {
		return value, "", false
	}
	if in.empty {
		return hive.Expr{Text: "null"}, "", true
	}
	return b.opaque(), "", true
}

func (b *builder) evaluateList(list string, in row) []hive.Expr {
	var values []hive.Expr
	for _, item := range expr.List(list) {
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
	values := expr.List(list)
	for _, value := range values {
		if !expr.Literal(value) {
			return nil, false
		}
	}
	return values, len(values) > 0
}
