package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// transform applies an operator such as ${v/a/b} or ${v%.*}, if its result can be known.
func (r *reader) transform(p *syntax.ParamExp, v value) (value, bool) {
	// The library is handed only values, so it looks nothing up.
	named := func(name string) *syntax.Word {
		return &syntax.Word{Parts: []syntax.WordPart{&syntax.ParamExp{Param: &syntax.Lit{Value: name}}}}
	}
	operation := &syntax.ParamExp{Param: &syntax.Lit{Value: "v"}, Length: p.Length}
	pattern, known, with := "", true, value{}
	switch {
	case p.Slice != nil:
		offset, length := r.arithmetic(p.Slice.Offset), r.arithmetic(p.Slice.Length)
		if operation.Slice = (&syntax.Slice{Offset: numeral(offset.String())}); p.Slice.Length != nil {
			operation.Slice.Length = numeral(length.String())
		}
		known = offset.unknown == nil && length.unknown == nil && !strings.HasPrefix(length.String(), "-")
	case p.Repl != nil:
		pattern, known = r.pattern(p.Repl.Orig)
		// From bash 5.2 on, & stands for what was matched.
		with = r.word(p.Repl.With)
		known = known && !strings.ContainsAny(with.String(), `&\`)
		if known && isFixed.MatchString(pattern) {
			return r.replace(v, r.unescape(r.put(pattern), unquoted).String(), with, p.Repl.All)
		}
		known = known && !strings.HasPrefix(pattern, "#") && !strings.HasPrefix(pattern, "%")
		operation.Repl = &syntax.Replace{All: p.Repl.All, Orig: named("pattern"), With: named("with")}
	case p.Exp != nil:
		pattern, known = r.pattern(p.Exp.Word)
		known = known && p.Exp.Op != syntax.OtherParamOps
		operation.Exp = &syntax.Expansion{Op: p.Exp.Op, Word: named("pattern")}
	}
	if !known || v.unknown != nil || with.unknown != nil {
		return value{}, false
	}
	r.spend((v.Len() + pieceBytes) * (len(pattern) + with.Len() + pieceBytes))
	env := expand.ListEnviron("v="+v.String(), "pattern="+pattern, "with="+with.String())
	text, err := expand.Literal(&expand.Config{Env: env}, &syntax.Word{Parts: []syntax.WordPart{operation}})
	if i := strings.Index(v.String(), text); i >= 0 && !p.Length {
		return v.slice(i, i+len(text)), err == nil
	}
	return value{Text: r.where(p).Put(0, text)}, err == nil
}

// isFixed matches a pattern with no wildcard or anchor.
var isFixed = regexp.MustCompile(`(?s)^(\\.|[^\\*?[#%])(\\.|[^\\*?[])*$`)

// replace keeps positions and placeholders, since scripts use it to fill in templates of SQL.
func (m *maker) replace(v value, old string, with value, all bool) (value, bool) {
	m.spend(v.Len())
	if v.isWhollyUnknown() || v.unknown != nil && strings.Contains(strings.Join(placeholder.FindAllString(v.String(), -1), ""), old) {
		return value{}, false
	}
	var parts []value
	start := 0
	for all || start == 0 {
		i := strings.Index(v.String()[start:], old)
		if i < 0 {
			break
		}
		m.step(1)
		parts, start = append(parts, v.slice(start, start+i), with), start+i+len(old)
	}
	return m.join(append(parts, v.from(start))...), true
}

// arithmetic evaluates an expression. A variable that it assigns becomes unknown.
func (r *reader) arithmetic(expression syntax.ArithmExpr) value {
	if expression == nil {
		return r.put("0")
	}
	if n, known := r.calculate(expression); known {
		return r.put(strconv.Itoa(n))
	}
	return r.outputOf("arithmetic", r.textOf(expression), r.at)
}

var wholeNumber = regexp.MustCompile(`^-?(\d+#)?\d+$`)

func numeral(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

// calculate hands the library one operation on numbers at a time.
func (r *reader) calculate(expression syntax.ArithmExpr) (n int, known bool) {
	r.step(1)
	defer r.nest()()
	apply := func(operation syntax.ArithmExpr) {
		var err error
		n, err = expand.Arithm(&expand.Config{}, operation)
		known = known && err == nil
	}
	assign := func(target syntax.ArithmExpr) {
		if w, ok := target.(*syntax.Word); ok {
			r.forget(strings.Split(r.textOf(w), "[")[0])
		}
		known = false
	}
	switch e := expression.(type) {
	case *syntax.ParenArithm:
		return r.calculate(e.X)
	case *syntax.Word:
		text := r.word(e).String()
		if syntax.ValidName(text) {
			items, _ := r.lookUp(text, r.at)
			text = r.spaced(items).String()
		}
		if known = len(text) < pieceBytes && wholeNumber.MatchString(text); known {
			apply(numeral(text))
		}
	case *syntax.UnaryArithm:
		if n, known = r.calculate(e.X); e.Op == syntax.Inc || e.Op == syntax.Dec {
			assign(e.X)
		} else {
			apply(&syntax.UnaryArithm{Op: e.Op, X: numeral(strconv.Itoa(n))})
		}
	case *syntax.BinaryArithm:
		x, xKnown := r.calculate(e.X)
		y, yKnown := r.calculate(e.Y)
		if op := e.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
			assign(e.X)
		} else if known = xKnown && yKnown && op != "?" && op != ":" && (op != "**" || y < 64); known {
			apply(&syntax.BinaryArithm{Op: e.Op, X: numeral(strconv.Itoa(x)), Y: numeral(strconv.Itoa(y))})
		}
	}
	return n, known
}
