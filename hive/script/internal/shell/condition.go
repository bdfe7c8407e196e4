package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// pattern expands a word into a shell pattern, and reports whether it is known.
func (r *reader) pattern(w *syntax.Word) (string, bool) {
	if w == nil {
		return "", true
	}
	var b strings.Builder
	known := true
	for _, part := range w.Parts {
		v := r.spaced(r.part(part, unquoted))
		r.spend(v.Len())
		known = known && v.unknown == nil
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(p.Value)
		case *syntax.SglQuoted, *syntax.DblQuoted:
			b.WriteString(pattern.QuoteMeta(v.String(), 0))
		default:
			b.WriteString(v.String())
		}
	}
	return b.String(), known
}

func (r *reader) match(subject value, w *syntax.Word) answer {
	text, known := r.pattern(w)
	if text == "*" {
		return yes
	}
	if !known || subject.unknown != nil {
		return maybe
	}
	r.spend((len(text) + 4) * (subject.Len() + pieceBytes))
	source, err := pattern.Regexp(text, pattern.EntireString)
	if err != nil {
		return maybe
	}
	matches, err := regexp.MatchString(source, subject.String())
	if err != nil {
		return maybe
	}
	return answerOf(matches)
}

// condition is [[ ]].
func (r *reader) condition(expression syntax.TestExpr) answer {
	defer r.nest()()
	operand := func(e syntax.TestExpr) value {
		w, _ := e.(*syntax.Word)
		return r.word(w)
	}
	switch e := expression.(type) {
	case *syntax.Word:
		return test([]value{r.word(e)})
	case *syntax.ParenTest:
		return r.condition(e.X)
	case *syntax.UnaryTest:
		if e.Op == syntax.TsNot {
			return -r.condition(e.X)
		}
		return test([]value{r.put(e.Op.String()), operand(e.X)})
	case *syntax.BinaryTest:
		right, _ := e.Y.(*syntax.Word)
		switch e.Op {
		case syntax.AndTest:
			return min(r.condition(e.X), r.condition(e.Y))
		case syntax.OrTest:
			return max(r.condition(e.X), r.condition(e.Y))
		case syntax.TsMatch, syntax.TsMatchShort:
			return r.match(operand(e.X), right)
		case syntax.TsNoMatch:
			return -r.match(operand(e.X), right)
		}
		return test([]value{operand(e.X), r.put(e.Op.String()), operand(e.Y)})
	}
	return maybe
}

// orders has the outcomes of cmp.Compare that satisfy each operator.
var orders = map[string][]int{
	"=": {0}, "==": {0}, "!=": {-1, 1},
	"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1},
}

// test is the command of that name. What it would ask of files is unknown.
func test(operands []value) answer {
	if len(operands) > 4 || slices.ContainsFunc(operands, func(v value) bool { return v.unknown != nil || v.restFrom != 0 }) {
		return maybe
	}
	switch words := texts(operands); {
	case len(words) < 2:
		return answerOf(len(words) == 1 && words[0] != "")
	case len(words) == 3 && orders[words[1]] != nil:
		order := cmp.Compare(words[0], words[2])
		if words[1][0] == '-' {
			x, xErr := strconv.Atoi(words[0])
			y, yErr := strconv.Atoi(words[2])
			if order = cmp.Compare(x, y); xErr != nil || yErr != nil || strconv.Itoa(x)+strconv.Itoa(y) != words[0]+words[2] {
				return maybe
			}
		}
		return answerOf(slices.Contains(orders[words[1]], order))
	case words[0] == "!":
		return -test(operands[1:])
	case len(words) == 2 && (words[0] == "-z" || words[0] == "-n"):
		return answerOf((words[1] == "") == (words[0] == "-z"))
	}
	return maybe
}
