package state

import (
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Functions are those that a script, or a client, has created. The zero value has none.
type Functions struct {
	created map[string]bool
	// earlier holds those from before the script, which the server knows.
	earlier map[string]bool
	macros  map[string]*clause.Macro
	// expands is false where a macro counts as any other function does.
	expands bool
}

// inherited returns the functions of a script that begins with these.
func (f Functions) inherited(expands bool) *Functions {
	return &Functions{earlier: f.created, macros: maps.Clone(f.macros), expands: expands}
}

// Create follows the creation of a function or a macro.
func (f *Functions) Create(command hql.Command) {
	if f.created == nil {
		f.created = map[string]bool{}
	}
	if f.macros == nil {
		f.macros = map[string]*clause.Macro{}
	}
	f.created[command.Name] = true
	if f.macros[command.Name] = command.Layout.Macro(); f.macros[command.Name] == nil {
		delete(f.macros, command.Name)
	}
}

func (f *Functions) drop(name string) {
	delete(f.created, name)
	delete(f.macros, name)
}

// Has reports a function that the server will have only once the script runs.
func (f *Functions) Has(name string) bool { return f.created[name] }

// Expand returns a statement with the calls of macros written out.
func (f *Functions) Expand(text string) string {
	if !f.expands {
		return text
	}
	return build.ExpandMacros(text, f.macros)
}

// Traits returns those of a command. A user's function may have taken the name of one of Hive's.
func (f *Functions) Traits(command hql.Command) hql.Traits {
	if at := slices.IndexFunc(command.Functions, func(name string) bool { return f.created[name] || f.earlier[name] }); at >= 0 {
		return command.Traits.Relying(hql.OnTasks, command.Functions[at]+"()")
	}
	return command.Traits
}
