package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// reset follows a RESET. It goes back to the server's values, past those given on connecting.
func (r *dryRun) reset(command hql.Command) {
	if len(command.Keys) == 0 {
		r.resetAll()
		return
	}
	for _, spelling := range command.Keys {
		name := canonical(spelling)
		key := conf.Lookup(name)
		own, isOwn := r.fixed[name]
		switch {
		case command.ToDefault && !strings.HasPrefix(name, "hive."): // Hive has no built-in value under this name.
		case command.ToDefault && key != nil:
			r.clear(name)
			r.written[name] = r.version.Shipped().Settings[name]
			r.untuned[name] = r.written[name]
			r.noteReassigned(name)
		case isOwn && own.Key != spelling, !r.clears(name): // Hive remembers a change under the spelling that made it.
		default:
			if r.clear(name); key != nil && key.Modern == "" { // A block may have used the other spelling.
				r.noteReassigned(name)
			}
		}
	}
}

func (r *dryRun) resetAll() {
	names := slices.Collect(maps.Keys(r.written))
	for _, key := range conf.Tunable {
		names = append(names, key.Name)
	}
	for _, name := range names {
		if r.clears(name) {
			r.clear(name)
			r.noteReassigned(name)
		}
	}
	// Without a server, --engine stands for the server's own.
	if r.catalog == nil && r.options.Engine != "" {
		r.written[conf.ExecutionEngine.Name], r.untuned[conf.ExecutionEngine.Name] = string(r.options.Engine), string(r.options.Engine)
	}
}

func (r *dryRun) clear(name string) {
	delete(r.written, name)
	delete(r.untuned, name)
	delete(r.fixed, name)
	delete(r.unresolved, name)
	r.shared = nil
}

// withoutDefault lists the keys, outside Tez's, for which Apache's builds have no value to go back to.
var withoutDefault = []*conf.Key{conf.RecursiveInput, conf.MapredMode, conf.RecordDelimiter}

// clears reports whether RESET takes a setting back.
func (r *dryRun) clears(name string) bool {
	key := conf.Lookup(name)
	if r.catalog != nil {
		if clears, known := r.catalog.Resets(name); known {
			return clears
		}
		if r.catalog.FromFirstRelease() && (key == nil || !key.OnlySizes()) {
			return true // Its plans were made as if it did.
		}
	}
	if key != nil {
		return !strings.HasPrefix(name, "tez.") && !slices.Contains(withoutDefault, key)
	}
	return strings.HasPrefix(name, "hive.") || strings.HasPrefix(name, "mapred")
}
