package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Functions are those that a script, or a client, has created. The zero value has none.
type Functions struct {
	created map[string]Class
	// earlier holds those from before the script, which the server knows.
	earlier map[string]Class
	macros  map[string]*clause.Macro
	// expands is false where a macro counts as any other function does.
	expands bool
	// jars are those that ADD JAR has named.
	jars []string
}

// Class is the code of a function. A macro has none.
type Class struct {
	Name string
	// Jars are those that it may lie in.
	Jars []string
}

// inherited returns the functions of a script that begins with these.
func (f Functions) inherited(expands bool) *Functions {
	return &Functions{earlier: f.created, macros: maps.Clone(f.macros), expands: expands}
}

// Create follows the creation of a function or a macro.
func (f *Functions) Create(command hql.Command) {
	if f.created == nil {
		f.created = map[string]Class{}
	}
	if f.macros == nil {
		f.macros = map[string]*clause.Macro{}
	}
	name, jars := command.Layout.FunctionClass()
	f.jars = append(f.jars, jars...)
	f.created[command.Name] = Class{name, slices.Clip(f.jars)}
	if f.macros[command.Name] = command.Layout.Macro(); f.macros[command.Name] == nil {
		delete(f.macros, command.Name)
	}
}

func (f *Functions) addJars(paths string) {
	for path := range strings.FieldsSeq(paths) {
		f.jars = append(f.jars, strings.Trim(path, `'"`))
	}
}

func (f *Functions) drop(name string) {
	delete(f.created, name)
	delete(f.macros, name)
}

// Has reports a function that the server will have only once the script runs.
func (f *Functions) Has(name string) bool {
	_, has := f.created[name]
	return has
}

// MayHave is Has, whatever database either name is in.
func (f *Functions) MayHave(name string) bool {
	bare := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	return slices.ContainsFunc(slices.Collect(maps.Keys(f.created)), func(other string) bool { return bare(other) == bare(name) })
}

// ClassOf returns the class of a function that it has.
func (f *Functions) ClassOf(name string) Class { return f.created[name] }

// IsFamiliar is hql.IsFamiliar, unless a user's function has taken the name.
func (f *Functions) IsFamiliar(name string) bool {
	_, taken := f.earlier[name]
	return hql.IsFamiliar(name) && !taken && !f.Has(name)
}

// Expand returns a statement with the calls of macros written out.
func (f *Functions) Expand(text string) string {
	if !f.expands {
		return text
	}
	return build.ExpandMacros(text, f.macros)
}
