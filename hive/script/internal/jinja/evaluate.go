package jinja

import (
	"slices"
	"strings"
)

// eval returns a node's value. As in Jinja, one that is undefined fails only when it is used.
func (r *renderer) eval(n *node) value {
	r.step(1)
	operand := func(i int) value { return r.eval(n.operands[i]) }
	switch n.kind {
	case "constant":
		return n.constant
	case "name":
		return r.lookUp(n.name)
	case "[":
		return &list{r.arguments(n, 0).positional, plainList}
	case "(":
		return &list{r.arguments(n, 0).positional, tupleList}
	case "{":
		d := &dict{values: map[string]value{}}
		for pair := range slices.Chunk(r.arguments(n, 0).positional, 2) {
			d.set(as[string](pair[0]), pair[1])
		}
		return d
	case ".":
		return r.member(operand(0), n.name)
	case "item":
		return r.item(operand(0), operand(1))
	case "slice":
		return r.slice(operand(0), n.operands[1:])
	case "call":
		return r.call(n)
	case "|":
		return r.filter(n.name, operand(0), r.arguments(n, 1))
	case "is":
		return r.test(n.name, operand(0), r.arguments(n, 1))
	case "not":
		return !r.truth(operand(0))
	case "number":
		v := r.meant(operand(0))
		r.number(v)
		return v
	case "and", "or":
		if left := operand(0); r.truth(left) == (n.kind == "or") {
			return left
		}
		return operand(1)
	case "if":
		if r.truth(operand(0)) {
			return operand(1)
		} else if n.operands[2] == nil {
			return blank{}
		}
		return operand(2)
	case "compare":
		left := operand(0)
		for i, operator := range n.names {
			right := operand(i + 1)
			if !r.compare(operator, left, right) {
				return false
			}
			left = right
		}
		return true
	}
	return r.arithmetic(n.kind, operand(0), operand(1))
}

func (r *renderer) lookUp(name string) value {
	for s := r.scope; s != nil; s = s.outer {
		if f, ok := s.names[name].(failed); ok {
			panic(f.error)
		} else if v, ok := s.names[name]; ok {
			return v
		}
	}
	// Inside a loop or a macro, Jinja may hide a variable behind a set that has yet to run.
	if r.scope.outer != nil && r.assigned[name] {
		panic(unsupported("use of " + name + " in a block before it is set"))
	}
	return r.outside(name)
}

// arguments evaluates a node's operands from the first on.
func (r *renderer) arguments(n *node, first int) arguments {
	a := arguments{named: map[string]value{}}
	for i, operand := range n.operands[first:] {
		if at := first + i + len(n.names) - len(n.operands); at >= 0 {
			a.named[n.names[at]] = r.eval(operand)
		} else {
			a.positional = append(a.positional, r.eval(operand))
		}
	}
	return a
}

// dictMethods come before a dict's keys after a dot, and after them in brackets.
var dictMethods = strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values")

func (r *renderer) member(owner value, name string) value {
	if missing, ok := owner.(undefined); ok {
		panic(missing + "." + undefined(name))
	}
	switch o := r.meant(owner).(type) {
	case moment:
		return r.dateMember(o, name)
	case group:
		if !slices.Contains(dictMethods, name) && !strings.HasPrefix(name, "_") {
			return r.outside(string(o) + "." + name)
		}
	case *dict:
		v, ok := o.values[name]
		if !ok {
			v = undefined(name)
		}
		if (ok || !o.isObject) && !slices.Contains(dictMethods, name) && !strings.HasPrefix(name, "_") {
			return v
		}
	}
	panic(unsupported("member " + name))
}

func (r *renderer) item(owner, key value) value {
	index, isIndex := key.(int)
	if !isIndex {
		return r.member(owner, as[string](key))
	}
	items := r.sequence(owner, tupleList)
	if index < -len(items) || index >= len(items) {
		panic(unsupported("index past the end"))
	}
	return items[(index+len(items))%len(items)]
}

func (r *renderer) slice(whole value, bounds []*node) value {
	items := r.sequence(whole, tupleList)
	ends := []int{0, len(items)}
	for i, bound := range bounds {
		if bound == nil {
			continue
		}
		if ends[i] = r.integer(r.eval(bound)); ends[i] < 0 {
			ends[i] += len(items)
		}
		ends[i] = max(0, min(ends[i], len(items)))
	}
	part := &list{items: items[ends[0]:max(ends[0], ends[1])]}
	if l, ok := whole.(*list); ok {
		return &list{part.items, l.kind}
	}
	return r.join(part, "")
}

func (r *renderer) call(n *node) value {
	var callee value
	if target := n.operands[0]; target.kind == "." {
		callee = r.method(r.eval(target.operands[0]), target.name)
	} else {
		callee = r.eval(target)
	}
	switch callee.(type) {
	case undefined, group:
		panic(unsupported("function " + n.operands[0].name))
	}
	return as[function](callee)(r.arguments(n, 1))
}

func (r *renderer) method(owner value, name string) value {
	if slices.Contains(dictMethods, name) {
		owner = r.meant(owner)
	}
	switch o := plain(owner).(type) {
	case string:
		return function(func(a arguments) value { return r.textMethod(r.text(o), name, a) })
	case moment:
		return function(func(a arguments) value { return r.dateMethod(o, name, a) })
	case *dict:
		if !o.isObject {
			return function(func(a arguments) value { return r.dictMethod(o, name, a) })
		}
	case group:
		if name == "get" {
			return function(func(a arguments) value {
				bound := a.bind("", "")
				if key := string(o) + "." + as[string](bound[0]); !r.has(key) {
					return orElse(bound[1], absent(key))
				}
				return r.item(o, bound[0])
			})
		} else if !strings.HasPrefix(string(o), "macros") {
			panic(unsupported("function " + string(o) + "." + name))
		}
	}
	return r.member(owner, name)
}

func (calc *calculator) has(name string) bool {
	_, ok := calc.variables[name]
	return ok || calc.hasMembers(name)
}

func (r *renderer) dictMethod(d *dict, name string, a arguments) value {
	if name == "get" {
		bound := a.bind("", "")
		if v, ok := d.values[as[string](bound[0])]; ok {
			return v
		}
		return orElse(bound[1], nil)
	}
	part := slices.Index([]string{"keys", "values", "items"}, name)
	if a.bind(); part < 0 {
		panic(unsupported("method " + name))
	}
	l := &list{kind: viewList}
	for _, key := range r.items(d) {
		pair := []value{key, d.values[key.(string)]}
		l.items = append(l.items, append(pair, &list{pair, tupleList})[part])
	}
	return l
}
