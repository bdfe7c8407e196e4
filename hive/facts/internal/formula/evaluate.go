package formula

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// Value is one value of a column or an expression. The zero Value is NULL.
type Value struct {
	kind   kind
	number float64
	text   string
}

type kind uint8

const (
	null kind = iota
	number
	text
	// undecided is the result of a function that this package does not know.
	undecided
)

// Number returns a numeric value.
func Number(x float64) Value { return Value{kind: number, number: x + 0} }

// Text returns a string, a date or a time.
func Text(s string) Value { return Value{kind: text, text: s} }

func truth(b bool) Value {
	if b {
		return Number(1)
	}
	return Number(0)
}

var numberSuffix = regexp.MustCompile(`(?:BD|[LSYD])$`)

func constantValue(written string) Value {
	if start := strings.IndexByte(written, '\''); start >= 0 {
		return Text(strings.TrimSuffix(written[start+1:], "'"))
	}
	if x, err := strconv.ParseFloat(numberSuffix.ReplaceAllString(written, ""), 64); err == nil {
		return Number(x)
	}
	switch written {
	case "null":
		return Value{}
	case "true", "false":
		return truth(written == "true")
	}
	return Text(written) // Hive 2 prints a date bare.
}

func (v Value) numeric() Value {
	if v.kind != text {
		return v
	}
	if x, err := strconv.ParseFloat(strings.TrimSpace(v.text), 64); err == nil {
		return Number(x)
	}
	return Value{}
}

// String returns the value as a partition's name holds it.
func (v Value) String() string {
	if v.kind == number {
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	}
	return v.text
}

// evaluate returns the expression's value where the one that is written as subject has that value.
func evaluate(n *expr.Node, subject string, value Value) Value {
	switch {
	case n.Text == subject:
		return value
	case n.Op == expr.Constant:
		return constantValue(n.Text)
	case len(n.Args) == 0:
		return Value{kind: undecided}
	}
	args := make([]Value, len(n.Args))
	for i, arg := range n.Args {
		args[i] = evaluate(arg, subject, value)
	}
	if result, ok := logic(n.Op, args); ok {
		return result
	}
	for _, arg := range args {
		if arg.kind == undecided {
			return arg
		}
	}
	return strict(n.Op, args)
}

// logic works out the functions that may have a value though an argument has none.
func logic(op string, args []Value) (Value, bool) {
	first := args[0]
	switch op {
	case "and", "or":
		decisive, result := truth(op == "or"), truth(op == "and")
		for _, arg := range args {
			if arg == decisive {
				return arg, true
			}
			if arg.kind != number && result.kind != undecided {
				result = arg
			}
		}
		return result, true
	case "if":
		if first.kind == undecided || len(args) != 3 {
			return Value{kind: undecided}, true
		}
		if first == truth(true) {
			return args[1], true
		}
		return args[2], true
	case "coalesce", "nvl":
		return cmp.Or(args...), true
	case "is null":
		if first.kind != undecided {
			return truth(first.kind == null), true
		}
	}
	return Value{}, false
}

var comparisons = map[string][3]bool{
	"=": {false, true, false}, "==": {false, true, false}, "<>": {true, false, true}, "!=": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

var (
	ofOneNumber = map[string]func(float64) float64{
		expr.ToWhole: math.Trunc, expr.ToNumber: func(x float64) float64 { return x }, "abs": math.Abs, "floor": math.Floor, "ceil": math.Ceil,
		"round": math.Round, "negative": func(x float64) float64 { return -x },
		"not": func(x float64) float64 { return 1 - x },
	}
	ofTwoNumbers = map[string]func(x, y float64) float64{
		"+": func(x, y float64) float64 { return x + y }, "-": func(x, y float64) float64 { return x - y },
		"*": func(x, y float64) float64 { return x * y }, "/": func(x, y float64) float64 { return x / y },
		"%": math.Mod, "mod": math.Mod, "least": math.Min, "greatest": math.Max,
		"div":  func(x, y float64) float64 { return math.Trunc(x / y) },
		"pmod": func(x, y float64) float64 { return math.Mod(math.Mod(x, y)+y, y) },
	}
)

// strict works out the functions that give NULL for NULL.
func strict(op string, args []Value) Value {
	first, last := args[0], args[len(args)-1]
	if outcomes, compares := comparisons[op]; compares && len(args) == 2 {
		if order, ok := compare(first, last); ok {
			return truth(outcomes[order+1])
		}
		return Value{}
	}
	x, y := first.numeric(), last.numeric()
	var result float64
	switch {
	case op == "in":
		return among(first, args[1:])
	case op == expr.ToText && first.kind != null:
		return Text(first.String())
	case op == expr.ToText:
		return first
	case len(args) == 1 && ofOneNumber[op] != nil:
		result = ofOneNumber[op](x.number)
	case len(args) == 2 && ofTwoNumbers[op] != nil:
		result = ofTwoNumbers[op](x.number, y.number)
	default:
		return ofText(op, args)
	}
	if x.kind == null || y.kind == null || math.IsNaN(result) || math.IsInf(result, 0) {
		return Value{}
	}
	return Number(result)
}

func compare(a, b Value) (int, bool) {
	if a.kind == text && b.kind == text {
		return strings.Compare(a.text, b.text), true
	}
	a, b = a.numeric(), b.numeric()
	return cmp.Compare(a.number, b.number), a.kind == number && b.kind == number
}

func among(v Value, list []Value) Value {
	if v.kind == null {
		return v
	}
	for _, item := range list {
		if order, ok := compare(v, item); ok && order == 0 {
			return truth(true)
		}
	}
	return truth(false)
}

// ofText works out the few functions of strings and dates from which partitions' names are commonly made.
func ofText(op string, args []Value) Value {
	s := args[0].String()
	switch {
	case op == "concat":
		var joined strings.Builder
		for _, arg := range args {
			joined.WriteString(arg.String())
		}
		s = joined.String()
	case op == "upper":
		s = strings.ToUpper(s)
	case op == "lower":
		s = strings.ToLower(s)
	case (op == "substr" || op == "substring") && len(args) == 3 && args[1].number >= 0 && args[2].number >= 0:
		letters := []rune(s)
		start := int(min(max(args[1].number-1, 0), float64(len(letters))))
		s = string(letters[start:int(min(float64(start)+args[2].number, float64(len(letters))))])
	default:
		return ofDate(op, args)
	}
	for _, arg := range args {
		if arg.kind == null {
			return arg
		}
	}
	return Text(s)
}
