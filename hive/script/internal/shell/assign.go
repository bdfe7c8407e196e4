package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) assign(a *syntax.Assign) {
	name := a.Name.Value
	var items []value
	// What is appended to a name that the script has not set is all of it.
	if _, isSet := r.variables[name]; isSet && (a.Append || a.Array == nil) {
		items, _ = r.lookUp(name, r.where(a))
	}
	if a.Array != nil {
		known := true
		for _, element := range a.Array.Elems {
			if known = known && element.Index == nil; element.Value != nil {
				items = append(items, r.fields([]*syntax.Word{element.Value})...)
			}
		}
		r.variables[name] = append([]value{}, items...)
		if !known || slices.ContainsFunc(items, func(v value) bool { return v.restFrom != 0 }) {
			r.forget(name)
		}
		return
	}
	v := r.word(a.Value)
	if a.Append && len(items) == 1 {
		v = r.join(items[0], v)
	}
	r.special[name] = r.special[name] || a.Index != nil || len(items) > 1
	r.set(name, v)
}

// declare is local, export, declare, typeset and readonly.
func (r *reader) declare(c *syntax.DeclClause) {
	flags := ""
	for _, a := range c.Args {
		if a.Name == nil {
			word := r.word(a.Value)
			if name, _, assigns := strings.Cut(word.String(), "="); assigns && syntax.ValidName(name) {
				r.set(name, word.from(len(name)+1))
			} else if strings.HasPrefix(name, "-") {
				flags += name
			}
			continue
		}
		name := a.Name.Value
		isLocal := c.Variant.Value != "export" && c.Variant.Value != "readonly" && !strings.Contains(flags, "g")
		if _, isHidden := r.frame.hidden[name]; isLocal && !isHidden && r.frame.hidden != nil {
			if r.frame.hidden[name] = r.variables[name]; a.Naked {
				r.variables[name] = []value{}
			}
		}
		if !a.Naked {
			r.assign(a)
		}
		// These make an associative array, a reference, or a variable that changes what it is given.
		if target := r.spaced(r.variables[name]).String(); strings.ContainsAny(flags, "Anlui") {
			if r.special[name] = true; strings.Contains(flags, "n") {
				r.special[target] = true
				r.forget(target)
			}
			r.forget(name)
		}
	}
	r.status = maybe
}

// read is the command of that name. It is followed only where it takes all of a known input into one variable.
func (env *environment) read(arguments []value) {
	var names []string
	isRaw, delimiter := false, "\n"
	for i := 0; i < len(arguments); i++ {
		word := arguments[i].String()
		if !strings.HasPrefix(word, "-") {
			names = append(names, word)
			continue
		}
		isRaw = isRaw || strings.Contains(word, "r")
		if last := word[len(word)-1]; strings.IndexByte("dpntuNi", last) >= 0 && i+1 < len(arguments) {
			if i++; last == 'd' {
				delimiter = arguments[i].String()
			}
		}
	}
	for _, name := range names {
		if syntax.ValidName(name) {
			env.forget(name)
		}
	}
	if env.stdin == nil {
		return
	}
	v := env.join(env.input()...)
	if len(names) != 1 || delimiter != "" || !syntax.ValidName(names[0]) || !isRaw && strings.Contains(v.String(), `\`) {
		env.stdin = []value{env.outputOf("stdin", v.String(), env.at)}
		return
	}
	isBlank := func(c rune) bool { return c <= ' ' && strings.ContainsRune(env.separators(), c) }
	v = v.slice(0, len(strings.TrimRightFunc(v.String(), isBlank)))
	env.set(names[0], v.from(v.Len()-len(strings.TrimLeftFunc(v.String(), isBlank))))
}
