package formula

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// node is an expression of a plan.
type node struct {
	// op is a function or operator in lower case, or one of the kinds below.
	op   string
	args []*node
	// text is the expression without spaces or outer parentheses, by which two are seen to be the same.
	text string
}

// The kinds of node that have no arguments, and one for an expression that could not be taken apart.
const (
	constant = "<constant>"
	column   = "<column>"
	unknown  = "<unknown>"
)

var token = regexp.MustCompile(`(?s)«[^»]*»(?:\.\w+)*|[A-Z]*'[^']*'|\d{4}-\d\d-\d\d(?: [\d:.]+)?|-?\d[\w.]*|\w+|<=>|[<>!=]=|<>|\|\||\S`)

type parser struct {
	tokens []string
	at     int
	failed bool
}

// parse reads an expression as a plan prints it, with each operator in parentheses of its own.
func parse(text string) *node {
	p := &parser{tokens: token.FindAllString(text, -1)}
	if n := p.expression(); !p.failed && p.at == len(p.tokens) {
		return n
	}
	n := &node{op: unknown, text: text}
	for _, t := range p.tokens {
		if strings.HasPrefix(t, "«") {
			n.args = append(n.args, leaf(t))
		}
	}
	if strings.Contains(text, "«?") || len(n.args) == 0 {
		n.args = nil
	}
	return n
}

func leaf(t string) *node {
	if strings.HasPrefix(t, "«?") || !strings.HasSuffix(t, "»") {
		return &node{op: unknown, text: t}
	}
	return &node{op: column, text: t}
}

func apply(op string, args ...*node) *node {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return &node{op: op, args: args, text: op + "(" + strings.Join(texts, ",") + ")"}
}

func (p *parser) peek() string {
	if p.failed || p.at >= len(p.tokens) {
		return ""
	}
	return p.tokens[p.at]
}

func (p *parser) next() string {
	t := p.peek()
	p.at, p.failed = p.at+1, t == ""
	return t
}

func (p *parser) accept(word string) bool {
	if !strings.EqualFold(p.peek(), word) {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(word string) { p.failed = p.failed || !p.accept(word) }

var infix = strings.Fields("+ - * / % = == <> != < <= > >= <=> & | ^ || and or like rlike regexp pmod div mod")

func (p *parser) expression() *node {
	args, op := []*node{p.tested()}, ""
	for slices.Contains(infix, strings.ToLower(p.peek())) && (op == "" || strings.EqualFold(op, p.peek())) {
		op = strings.ToLower(p.next())
		args = append(args, p.tested())
	}
	if op == "" {
		return args[0]
	}
	return apply(op, args...)
}

// tested reads an operand with the tests that follow it.
func (p *parser) tested() *node {
	for n := p.operand(); ; {
		negated := false
		switch {
		case strings.HasPrefix(p.peek(), "«?"): // It only sets one random value apart from another.
			n = &node{op: n.op, args: n.args, text: n.text + p.next()}
		case p.accept("["):
			n = apply("[]", n, p.expression())
			p.expect("]")
		case p.accept("is"):
			negated = p.accept("not")
			n = apply("is "+strings.ToLower(p.next()), n)
		case p.accept("in"):
			n = apply("in", append([]*node{n}, p.list()...)...)
		case p.peek() == "NOT", p.peek() == "BETWEEN":
			negated = p.accept("not")
			p.expect("between")
			low := p.operand()
			p.expect("and")
			n = apply("and", apply(">=", n, low), apply("<=", n, p.operand()))
		default:
			return n
		}
		if negated {
			n = apply("not", n)
		}
	}
}

func (p *parser) list() (items []*node) {
	p.expect("(")
	for !p.failed && !p.accept(")") {
		items = append(items, p.expression())
		p.accept(",")
	}
	return items
}

// casts holds, by the function that a plan prints, the kind of value that it makes.
var casts = map[string]string{
	"udftointeger": toWhole, "udftolong": toWhole, "udftoshort": toWhole, "udftobyte": toWhole,
	"udftodouble": toNumber, "udftofloat": toNumber, "udftostring": toText,
	"int": toWhole, "bigint": toWhole, "smallint": toWhole, "tinyint": toWhole, "double": toNumber, "float": toNumber, "decimal": toNumber,
	"string": toText, "varchar": toText, "char": toText, "date": "to_date", "timestamp": toText,
}

const toWhole, toNumber, toText = "<whole>", "<number>", "<text>"

func (p *parser) operand() *node {
	switch t := p.next(); {
	case t == "(":
		defer p.expect(")")
		return p.expression()
	case t == "not", t == "!":
		return apply("not", p.tested())
	case t == "-":
		return apply("negative", p.operand())
	case t == "CASE":
		return p.choice()
	case t == "CAST":
		return p.cast()
	case strings.HasPrefix(t, "«"):
		return leaf(t)
	case p.peek() == "(":
		name := strings.ToLower(t)
		if kind, isCast := casts[name]; isCast {
			name = kind
		}
		return apply(name, p.list()...)
	default:
		return &node{op: constant, text: t}
	}
}

func (p *parser) cast() *node {
	p.expect("(")
	value := p.expression()
	p.expect("as")
	kind, known := casts[strings.ToLower(p.next())]
	if p.peek() == "(" {
		p.list()
	}
	if p.expect(")"); !known {
		kind = "cast"
	}
	return apply(kind, value)
}

// choice reads a CASE as nested calls of if.
func (p *parser) choice() *node {
	var subject *node
	if p.peek() != "WHEN" {
		subject = p.operand()
	}
	var arms [][2]*node
	for p.accept("when") {
		test := p.operand()
		if subject != nil {
			test = apply("=", subject, test)
		}
		p.expect("then")
		arms = append(arms, [2]*node{test, p.operand()})
	}
	result := &node{op: constant, text: "null"}
	if p.accept("else") {
		result = p.operand()
	}
	p.expect("end")
	for _, arm := range slices.Backward(arms) {
		result = apply("if", arm[0], arm[1], result)
	}
	return result
}

// unsteady are the functions whose value does not follow from their arguments.
var unsteady = strings.Fields("rand reflect java_method surrogate_key")

// inputs returns the columns and unknown values that the expression depends on, each once.
func (n *node) inputs() (found []*node) {
	if len(n.args) == 0 && n.op != constant || slices.Contains(unsteady, n.op) && !n.standsIn() {
		return []*node{n}
	}
	for _, arg := range n.args {
		for _, input := range arg.inputs() {
			if !slices.ContainsFunc(found, func(other *node) bool { return other.text == input.text }) {
				found = append(found, input)
			}
		}
	}
	return found
}

// standsIn reports the stand-in for a function of the script's, which is taken to follow from its arguments.
func (n *node) standsIn() bool { return strings.HasPrefix(n.text, hql.StandInCall+",") }

// uncast returns what stands under casts that keep values apart.
func (n *node) uncast() *node {
	for (n.op == toText || n.op == toNumber || n.op == toWhole) && len(n.args) == 1 {
		n = n.args[0]
	}
	return n
}
