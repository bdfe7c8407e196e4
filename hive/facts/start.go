package facts

import (
	"slices"
)

// Starting returns the source for a script that starts in its own way. Change may append to the options'
// lists. A snapshot keeps only the start that [New] was given.
func (in *Source) Starting(change func(*Options)) *Source {
	own := *in
	// What another script has found must not decide what this one asks.
	own.unanalyzed = map[string]bool{}
	o := &own.options
	o.HiveConf, o.HiveVars, o.InitFiles = slices.Clone(o.HiveConf), slices.Clone(o.HiveVars), slices.Clone(o.InitFiles)
	change(o)
	for _, pair := range slices.Concat(o.HiveConf, o.HiveVars) {
		o.Secrets.Note(pair)
	}
	return &own
}
