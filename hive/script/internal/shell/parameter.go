package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// specialNames are the placeholders of parameters whose own names Hive would not take.
var specialNames = map[string]string{"$": "pid", "?": "status", "!": "job", "-": "flags", "#": "argument_count"}

// lookUp returns a parameter's items as they stand at a use of it, and whether it is set.
// It is maybe for a name that only the environment or the script's caller could set.
func (r *reader) lookUp(name string, at excerpt.Text) (items []value, isSet answer) {
	items, found := r.variables[name]
	isSet = answerOf(len(items) > 0)
	number, err := strconv.Atoi(name)
	isOpen := slices.ContainsFunc(r.arguments, isSeveral)
	switch {
	case found:
	case name == "0" || name == "BASH_SOURCE":
		items, isSet = []value{{Text: at.Put(0, r.scriptName(name))}}, yes
	case err == nil && number > 0:
		items = make([]value, 1)
		items[0], isSet = r.argument(number)
	case name == "@" || name == "*":
		items, isSet = r.arguments, answerOf(len(r.arguments) > 0)
	case name == "#" && !isOpen:
		items, isSet = []value{{Text: at.Put(0, strconv.Itoa(len(r.arguments)))}}, yes
	case name == "PWD":
		items, isSet = []value{{Text: at.Put(0, r.absolute("."))}}, yes
	case specialNames[name] != "":
		items, isSet = []value{r.outside(specialNames[name], at)}, yes
	default:
		if items, isSet = []value{r.outside(name, at)}, yes; items[0].unknown != nil {
			isSet = maybe
		}
	}
	r.spend(pieceBytes * len(items))
	items = slices.Clone(items)
	for i, item := range items {
		if r.spend(item.Len()); item.fromOutside {
			items[i].Text = at.Put(0, item.String())
		}
	}
	return items, isSet
}

func isSeveral(v value) bool { return v.restFrom != 0 || v.isSplit }

func (r *reader) scriptName(parameter string) string {
	for f := r.frame; f != nil && parameter != "0"; f = f.outer {
		if f.file != "" {
			return f.file
		}
	}
	return r.options.Name
}

func (r *reader) parameter(p *syntax.ParamExp, q quoting) []value {
	at, name := r.where(p), p.Param.Value
	index, _ := p.Index.(*syntax.Word)
	isAll := name == "@" || name == "*" || index != nil && (index.Lit() == "@" || index.Lit() == "*")
	items, isSet := r.lookUp(name, at)
	unknown := func() []value {
		return []value{r.outputOf(name, r.textOf(p)+strings.Join(texts(items), " "), at)}
	}
	isOpen := slices.ContainsFunc(items, isSeveral) || len(items) > 0 && items[0].isWhollyUnknown()
	switch {
	case p.Excl || isAll && isOpen && p.Length:
		return unknown()
	case isAll && p.Length:
		return []value{{Text: at.Put(0, strconv.Itoa(len(items)))}}
	case isAll && p.Exp == nil && p.Repl == nil && p.Slice == nil:
		if q != unquoted && (name == "*" || index != nil && index.Lit() == "*") {
			return []value{r.separated(items, r.separators()[:min(1, len(r.separators()))])}
		}
		return items
	case isAll && (p.Exp == nil || !isDefaulting(p.Exp.Op)):
		return unknown()
	}
	var v value
	if isAll {
		v = r.spaced(items)
	} else if i, err := strconv.Atoi(r.arithmetic(p.Index).String()); err != nil || i < -len(items) || i != 0 && isOpen {
		return unknown()
	} else if i < len(items) {
		v = items[(i+len(items))%len(items)]
	} else {
		isSet = no
	}
	if p.Exp != nil && isDefaulting(p.Exp.Op) {
		return []value{r.orDefault(p, v, isSet, q)}
	}
	if p.Exp == nil && p.Repl == nil && p.Slice == nil && !p.Length {
		return []value{v}
	}
	if v, ok := r.transform(p, v); ok {
		return []value{v}
	}
	return unknown()
}

func isDefaulting(op syntax.ParExpOperator) bool {
	return strings.ContainsAny(op.String(), "-=+?")
}

func (r *reader) orDefault(p *syntax.ParamExp, v value, isSet answer, q quoting) value {
	op := p.Exp.Op.String()
	isEmpty := isSet != yes || op[0] == ':' && v.Len() == 0
	switch op[len(op)-1] {
	case '?':
		return v
	case '+':
		if isSet == yes && v.isWhollyUnknown() {
			return r.outputOf(p.Param.Value, r.textOf(p), r.where(p))
		} else if isEmpty {
			return value{}
		}
		return r.quotedWord(p.Exp.Word, q)
	}
	if !isEmpty {
		return v
	}
	name := p.Param.Value
	// A default that is unknown itself, such as $(date), leaves the variable as the thing to ask for.
	if v = r.quotedWord(p.Exp.Word, q); v.unnamed && v.isWhollyUnknown() && syntax.ValidName(name) {
		v = r.outside(name, r.where(p))
	}
	if op[len(op)-1] == '=' {
		r.set(name, v)
	}
	return v
}
