package jinja

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// compare takes "not" for "not in".
func (calc *calculator) compare(operator string, a, b value) bool {
	switch operator {
	case "in", "not":
		return calc.contains(b, a) == (operator == "in")
	case "==", "!=":
		if a, b = plain(a), plain(b); a == nil || b == nil {
			return (a == nil && b == nil) == (operator == "==")
		}
		if x, ok := a.(bool); ok {
			return (x == as[bool](b)) == (operator == "==")
		}
		// Jinja finds text unequal to any number, and whoever gave it means otherwise.
		if isText(a) != isText(b) {
			fail("Jinja compares text with another type, which is never equal: convert one, as with | int")
		}
		return (calc.order(a, b) == 0) == (operator == "==")
	}
	order := calc.order(a, b)
	return order == 0 && len(operator) == 2 || order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>'
}

func isText(v value) bool {
	_, ok := plain(v).(string)
	return ok
}

func (calc *calculator) contains(whole, part value) bool {
	if g, ok := whole.(group); ok {
		return calc.has(string(g) + "." + as[string](part))
	} else if isText(whole) {
		return strings.Contains(calc.text(whole), as[string](part))
	}
	return slices.ContainsFunc(calc.items(whole), func(item value) bool { return calc.compare("==", part, item) })
}

func (calc *calculator) order(a, b value) int {
	if isText(a) && isText(b) {
		return strings.Compare(calc.text(a), calc.text(b))
	}
	x, _ := calc.number(a)
	y, _ := calc.number(b)
	return cmp.Compare(x, y)
}

func (calc *calculator) arithmetic(operator string, a, b value) value {
	if _, ok := b.(moment); ok && operator == "+" {
		a, b = b, a
	}
	left, isList := a.(*list)
	m, isMoment := a.(moment)
	switch {
	case operator == "~", operator == "+" && isText(a) && isText(b):
		return calc.text(a) + calc.text(b)
	case isMoment && (operator == "+" || operator == "-"):
		return m.shift(as[span](b), map[string]int{"+": 1, "-": -1}[operator])
	case operator == "+" && isList && left.kind == as[*list](b).kind:
		return &list{slices.Concat(calc.sequence(a, tupleList), calc.items(b)), left.kind}
	case operator == "*" && (isText(a) || isText(b)):
		panic(unsupported("repeating of text, where | int would make a product,"))
	case operator == "%" && isText(a) && strings.Contains(calc.text(a), "%"):
		if tuple, ok := b.(*list); ok && tuple.kind == tupleList {
			return calc.format(percentField, calc.text(a), tuple.items)
		}
		return calc.format(percentField, calc.text(a), []value{b})
	}
	x, xIsWhole := calc.number(a)
	y, yIsWhole := calc.number(b)
	isWhole := xIsWhole && yIsWhole && operator != "/"
	result := calculate(operator, x, y, isWhole)
	if !(math.Abs(result) < maxNumber) {
		fail("Jinja divides by zero, or makes a number past the limit of 15 digits: check the values that it is given")
	}
	if isWhole {
		return int(result)
	}
	return result
}

// maxNumber keeps whole numbers exact as floats, and floats without an exponent.
const maxNumber = 1e15

func calculate(operator string, x, y float64, isWhole bool) float64 {
	switch {
	case operator == "+":
		return x + y
	case operator == "-":
		return x - y
	case operator == "*":
		return x * y
	case operator == "/":
		return x / y
	case operator == "//" && isWhole:
		return math.Floor(x / y)
	case operator == "%" && isWhole:
		return x - y*math.Floor(x/y)
	}
	panic(unsupported(operator + " on these numbers"))
}

// Each matches a field that is read, with its verb as Go has it, or else the character that starts another.
var (
	percentField = regexp.MustCompile(`%(s|0?[1-9]?d)|%%?`)
	braceField   = regexp.MustCompile(`\{(?::(0?[1-9]?d))?\}|[{}]`)
)

// format is Python's % on text, or its format().
func (calc *calculator) format(field *regexp.Regexp, layout string, values []value) string {
	text := field.ReplaceAllStringFunc(layout, func(written string) string {
		if calc.step(1); written == "%%" {
			return "%"
		} else if len(written) == 1 || len(values) == 0 {
			panic(unsupported("format with this field"))
		}
		v, verb := values[0], "%"+field.FindStringSubmatch(written)[1]
		values = values[1:]
		if _, isMoment := v.(moment); strings.HasSuffix(verb, "d") || isMoment && verb == "%" {
			return fmt.Sprintf(verb, calc.integer(v))
		}
		return calc.text(v)
	})
	if len(values) > 0 {
		fail("Jinja's format has too many values: make them agree")
	}
	return text
}

func (calc *calculator) join(items value, separator string) string {
	var parts []string
	for _, item := range calc.items(items) {
		parts = append(parts, calc.text(item))
	}
	calc.spend(len(parts), len(separator))
	return strings.Join(parts, separator)
}

// count is Python's range.
func (calc *calculator) count(from, to, stride int) *list {
	if stride == 0 {
		fail("Jinja's step is zero: give another")
	}
	size := int(max(0, min(math.Ceil(float64(to-from)/float64(stride)), MaxWorkBytes)))
	calc.spend(size, itemBytes)
	l := &list{make([]value, size), viewList}
	for i := range size {
		l.items[i] = from + i*stride
	}
	return l
}
