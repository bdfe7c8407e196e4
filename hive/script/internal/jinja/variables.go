package jinja

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// jinjasNames are defined by Jinja itself, in every template or in a macro.
var jinjasNames = strings.Fields("dict namespace lipsum cycler joiner self caller varargs kwargs")

// outside finds a name that the template did not set. Its members are joined to it with dots.
func (calc *calculator) outside(name string) value {
	if v, ok := calc.airflow(name); ok {
		return v
	}
	if text, ok := calc.variables[name]; ok {
		calc.used[text] = name
		return text
	}
	switch root, _, _ := strings.Cut(name, "."); {
	case calc.hasMembers(name), slices.Contains(airflowMappings, name), slices.Contains(airflowObjects, name):
		return group(name)
	case name == "range":
		return function(func(a arguments) value {
			if bounds := a.bind("", "", ""); len(a.positional) > 1 {
				return calc.count(calc.integer(bounds[0]), calc.integer(bounds[1]), calc.integer(orElse(bounds[2], 1)))
			}
			return calc.count(0, calc.integer(a.bind("")[0]), 1)
		})
	case root == "macros" || slices.Contains(jinjasNames, name):
		panic(unsupported(name))
	case isAirflowName(root) && root != "params" && !strings.HasPrefix(name, "dag_run.conf."):
		panic(undefined(name)) // Airflow has it, so no default may take its place.
	}
	return undefined(name)
}

func (calc *calculator) hasMembers(name string) bool {
	calc.spend(len(calc.variables), 1)
	for key := range calc.variables {
		if strings.HasPrefix(key, name+".") {
			return true
		}
	}
	return false
}

// meant is for a place where text is of no use. It takes a variable that reads as
// a number, or as a YAML flow list or mapping, for that, which is an assumption.
func (calc *calculator) meant(v value) value {
	text, isText := v.(string)
	if !isText || text == "" || calc.used[text] == "" {
		return v
	}
	calc.spend(len(text), itemBytes)
	meaning, kind := readNumber(text), "number"
	var document yaml.Node
	if strings.ContainsAny(text[:1], "[{") && yaml.Unmarshal([]byte(text), &document) == nil && document.Content[0].Style == yaml.FlowStyle {
		meaning, kind = readFlow(document.Content[0]), "list or mapping"
	}
	if meaning == nil {
		return text
	}
	calc.doubt(Assumed, calc.used[text]+" is text, but the template needs a "+kind+": convert it there, as with | int or split()")
	return meaning
}

func readFlow(n *yaml.Node) value {
	switch {
	case n.Kind == yaml.SequenceNode:
		l := &list{}
		for _, item := range n.Content {
			l.items = append(l.items, readFlow(item))
		}
		return l
	case n.Kind == yaml.MappingNode:
		d := &dict{values: map[string]value{}}
		for pair := range slices.Chunk(n.Content, 2) {
			d.set(pair[0].Value, readFlow(pair[1]))
		}
		return d
	case n.Style == 0 && readNumber(n.Value) != nil:
		return readNumber(n.Value)
	}
	if constant, ok := constants[n.Value]; ok && n.Style == 0 {
		return constant
	}
	return n.Value
}
