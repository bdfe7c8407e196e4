package expr

import (
	"cmp"
	"slices"
	"strings"
)

type parser struct {
	tokens []string
	at     int
	failed bool
}

// Parse reads an expression as a plan prints it, with each operator in parentheses of its own.
// What it cannot take apart is [Unknown], with the columns in it for arguments.
func Parse(text string) *Node {
	p := &parser{tokens: token.FindAllString(text, -1)}
	if n := p.expression(); !p.failed && p.at == len(p.tokens) {
		return n
	}
	n := &Node{Op: Unknown, Text: text}
	for _, t := range p.tokens {
		if strings.HasPrefix(t, "«") {
			n.Args = append(n.Args, leaf(t))
		}
	}
	if strings.Contains(text, "«?") || len(n.Args) == 0 {
		n.Args = nil
	}
	return n
}

func leaf(t string) *Node {
	if strings.HasPrefix(t, "«?") || !strings.HasSuffix(t, "»") {
		return &Node{Op: Unknown, Text: t}
	}
	return &Node{Op: Column, Text: t}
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

func (p *parser) expression() *Node {
	args, op := []*Node{p.tested()}, ""
	for slices.Contains(infix, strings.ToLower(p.peek())) && (op == "" || strings.EqualFold(op, p.peek())) {
		op = strings.ToLower(p.next())
		args = append(args, p.tested())
	}
	if op == "" {
		return args[0]
	}
	return Apply(op, args...)
}

// tested reads an operand with the tests that follow it.
func (p *parser) tested() *Node {
	for n := p.operand(); ; {
		negated := false
		switch {
		case strings.HasPrefix(p.peek(), "«?"): // It only sets one random value apart from another.
			n = &Node{Op: n.Op, Args: n.Args, Text: n.Text + p.next()}
		case p.accept("["):
			n = Apply("[]", n, p.expression())
			p.expect("]")
		case p.accept("is"):
			negated = p.accept("not")
			n = Apply("is "+strings.ToLower(p.next()), n)
		case p.accept("in"):
			n = Apply("in", append([]*Node{n}, p.list()...)...)
		case p.peek() == "NOT", p.peek() == "BETWEEN":
			negated = p.accept("not")
			p.expect("between")
			low := p.operand()
			p.expect("and")
			n = Apply("and", Apply(">=", n, low), Apply("<=", n, p.operand()))
		default:
			return n
		}
		if negated {
			n = Apply("not", n)
		}
	}
}

func (p *parser) list() (items []*Node) {
	p.expect("(")
	for !p.failed && !p.accept(")") {
		items = append(items, p.expression())
		p.accept(",")
	}
	return items
}

// castFunctions holds SQL's word for each cast that a plan prints as a function of its own.
var castFunctions = map[string]string{
	"UDFToInteger": "int", "UDFToLong": "bigint", "UDFToShort": "smallint", "UDFToByte": "tinyint",
	"UDFToDouble": "double", "UDFToFloat": "float", "UDFToString": "string", "UDFToBoolean": "boolean",
}

// casts holds the Op of a cast to each type.
var casts = map[string]string{
	"int": ToWhole, "bigint": ToWhole, "smallint": ToWhole, "tinyint": ToWhole,
	"double": ToNumber, "float": ToNumber, "decimal": ToNumber,
	"string": ToText, "varchar": ToText, "char": ToText, "timestamp": ToText, "date": "to_date",
}

func (p *parser) operand() *Node {
	switch t := p.next(); {
	case t == "(":
		defer p.expect(")")
		return p.expression()
	case t == "not", t == "!":
		return Apply("not", p.tested())
	case t == "-":
		return Apply("negative", p.operand())
	case t == "CASE":
		return p.choice()
	case t == "CAST":
		return p.cast()
	case strings.HasPrefix(t, "«"):
		return leaf(t)
	case p.peek() == "(" && !strings.Contains(t, "."): // A database's own function is not taken apart.
		function := cmp.Or(castFunctions[t], strings.ToLower(t))
		return Apply(cmp.Or(casts[function], function), p.list()...)
	default:
		return &Node{Op: Constant, Text: t}
	}
}

func (p *parser) cast() *Node {
	p.expect("(")
	value := p.expression()
	p.expect("as")
	kind := casts[strings.ToLower(p.next())]
	if p.peek() == "(" {
		p.list()
	}
	p.expect(")")
	return Apply(cmp.Or(kind, "cast"), value)
}

// choice reads a CASE as nested calls of if.
func (p *parser) choice() *Node {
	var subject *Node
	if p.peek() != "WHEN" {
		subject = p.operand()
	}
	var arms [][2]*Node
	for p.accept("when") {
		test := p.operand()
		if subject != nil {
			test = Apply("=", subject, test)
		}
		p.expect("then")
		arms = append(arms, [2]*Node{test, p.operand()})
	}
	result := &Node{Op: Constant, Text: "null"}
	if p.accept("else") {
		result = p.operand()
	}
	p.expect("end")
	for _, arm := range slices.Backward(arms) {
		result = Apply("if", arm[0], arm[1], result)
	}
	return result
}
