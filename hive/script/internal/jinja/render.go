package jinja

import (
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/script/internal/excerpt"
)

// renderer follows a template's tags and expressions.
type renderer struct {
	*calculator
	scope *scope
	out   *excerpt.Builder
}

// calculator works on values as Python would, within the limits on work, and notes where it has to assume.
type calculator struct {
	source    excerpt.Text
	variables map[string]string
	// used has the name of each variable that has been read, by its text. assigned has the names that any tag sets.
	used     map[string]string
	assigned map[string]bool
	doubts   []Doubt
	doubted  map[string]bool
	// at is the offset of the tag in hand.
	at                      int
	steps, workBytes, depth int
}

type scope struct {
	names map[string]value
	outer *scope
}

func (s *scope) inner() *scope { return &scope{map[string]value{}, s} }

// failed is the value of a name whose set could not be evaluated.
type failed struct{ error }

func (r *renderer) write(t excerpt.Text) {
	if r.spend(1, t.Len()+itemBytes*t.Pieces()); r.out.Len()+t.Len() > MaxBytes {
		fail("template's output is over the size limit of %d MiB: shorten its loops", MaxBytes>>20)
	}
	r.out.Append(t)
}

func (r *renderer) render(body []*element) {
	for _, e := range body {
		if e.kind != plainText {
			r.at = e.start
		}
		r.step(1)
		switch e.kind {
		case plainText:
			r.write(r.source.Slice(e.start, e.end))
		case output:
			r.write(r.print(e))
		case "if":
			for ; e.value != nil && !r.truth(r.eval(e.value)); e = e.otherwise {
				r.at = e.otherwise.start
			}
			r.render(e.body)
		case "for":
			r.loop(e)
		case "set":
			r.bind(e.target, r.assignment(e))
		case "macro":
			r.define(e)
		}
	}
}

func (r *renderer) print(e *element) excerpt.Text {
	printed := r.source.Slice(e.start, e.end)
	r.spend(1, printed.Len())
	err := r.missing(func() {
		v := r.eval(e.value)
		if text, ok := v.(excerpt.Text); ok {
			printed = text
		} else {
			printed = r.source.Put(e.start, r.text(v))
		}
	})
	if err == nil {
		return printed
	}
	// The result of a call, such as macros.hive.max_partition('t'), may be given under its text.
	if text, ok := r.variables[strings.Trim(printed.String(), "{}-+ \t\n")]; ok && e.value.kind == "call" && r.scope.outer == nil {
		return r.source.Put(e.start, text)
	}
	if r.depth > 0 {
		panic(err) // What a macro or a set has made may yet be changed or compared.
	}
	r.lacks(err)
	return printed
}

func (r *renderer) assignment(e *element) (v value) {
	err := r.missing(func() {
		if e.value == nil {
			v = r.capture(e.body, r.scope.inner())
		} else {
			v = r.eval(e.value)
		}
	})
	if err == nil {
		return v
	} else if e.target.kind != "name" {
		panic(err)
	}
	r.lacks(err)
	return failed{err}
}

// capture renders the body of a macro or of a set. The result keeps its positions until an operation changes it.
func (r *renderer) capture(body []*element, inner *scope) excerpt.Text {
	scope, out, at := r.scope, r.out, r.at
	r.scope, r.out = inner, &excerpt.Builder{}
	r.depth++
	checkDepth(r.depth)
	r.render(body)
	text := r.out.Text()
	r.scope, r.out, r.at = scope, out, at
	r.depth--
	return text
}

func (r *renderer) bind(target *node, v value) {
	r.step(1)
	if target.kind == "name" {
		r.scope.names[target.name] = v
		return
	}
	items := r.items(v)
	if len(items) != len(target.operands) {
		fail("Jinja cannot put %d values into %d names: make them agree", len(items), len(target.operands))
	}
	for i, name := range target.operands {
		r.bind(name, items[i])
	}
}

func (r *renderer) loop(e *element) {
	outer, items := r.scope, r.items(r.eval(e.value))
	if e.filter != nil {
		items = slices.DeleteFunc(slices.Clone(items), func(item value) bool {
			r.scope = outer.inner()
			r.bind(e.target, item)
			return !r.truth(r.eval(e.filter))
		})
	}
	for i, item := range items {
		r.scope, r.at = outer.inner(), e.start
		left := len(items) - i
		r.scope.names["loop"] = &dict{isObject: true, values: map[string]value{
			"index": i + 1, "index0": i, "revindex": left, "revindex0": left - 1, "first": i == 0, "last": left == 1, "length": len(items),
		}}
		r.bind(e.target, item)
		r.render(e.body)
	}
	if len(items) == 0 {
		r.scope = outer.inner()
		r.render(e.otherwise.body)
	}
	r.scope = outer
}

func (r *renderer) define(e *element) {
	home, signature := r.scope, e.value
	// A macro may outlive the round of a loop, whose names Jinja then takes from the latest.
	if home.outer != nil {
		panic(unsupported("macro inside a block"))
	}
	home.names[signature.name] = function(func(a arguments) value {
		caller, inner := r.scope, home.inner()
		r.step(len(signature.names))
		for i, v := range a.bind(signature.names...) {
			inner.names[signature.names[i]] = orElse(v, undefined(signature.names[i]))
		}
		r.scope = inner
		r.depth++
		checkDepth(r.depth)
		for i, v := range a.bind(signature.names...) {
			if _, ok := v.(omitted); ok && signature.operands[i] != nil {
				inner.names[signature.names[i]] = r.eval(signature.operands[i])
			}
		}
		r.scope = caller
		r.depth--
		return r.capture(e.body, inner)
	})
}
