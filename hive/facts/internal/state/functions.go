package state

import (
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Functions are those that the script has created.
type Functions struct {
	created map[string]bool
	// macros is nil where they count as other functions do.
	macros map[string]*clause.Macro
	// earlier holds those of a session that has begun, which the server knows.
	earlier map[string]bool
}

func newFunctions(start Start) *Functions {
	return &Functions{created: map[string]bool{}, macros: maps.Clone(start.Macros), earlier: start.Functions}
}

func (f *Functions) create(command hql.Command) {
	f.created[command.Name] = true
	if macro := command.Layout.Macro(); macro != nil && f.macros != nil {
		f.macros[command.Name] = macro
	}
}

func (f *Functions) drop(name string) {
	delete(f.created, name)
	delete(f.macros, name)
}

// Has reports a function that the server will have only once the script runs.
func (f *Functions) Has(name string) bool { return f.created[name] }

// Expand returns a statement with the calls of macros written out.
func (f *Functions) Expand(text string) string { return build.ExpandMacros(text, f.macros) }

// Traits returns those of a command. A user's function may have taken the name of one of Hive's.
func (f *Functions) Traits(command hql.Command) hql.Traits {
	if at := slices.IndexFunc(command.Functions, func(name string) bool { return f.created[name] || f.earlier[name] }); at >= 0 {
		return command.Traits.Relying(hql.OnTasks, command.Functions[at]+"()")
	}
	return command.Traits
}
