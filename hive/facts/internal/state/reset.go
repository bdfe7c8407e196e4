package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// reset follows a RESET. It goes back to the server's values, past those given on connecting.
func (s *Session) reset(command hql.Command) {
	if len(command.Keys) == 0 {
		s.resetAll()
		return
	}
	for _, spelling := range command.Keys {
		name := Canonical(spelling)
		key := conf.Lookup(name)
		own, isOwn := s.fixed[name]
		switch {
		case command.ToDefault && !strings.HasPrefix(name, "hive."): // Hive has no built-in value under this name.
		case command.ToDefault && key != nil:
			s.clear(name)
			s.written[name] = catalog.Shipped(s.catalog.Version()).Settings[name]
			s.untuned[name] = s.written[name]
			s.NoteReassigned(name)
		case isOwn && own.Key != spelling, !s.clears(name): // Hive remembers a change under the spelling that made it.
		default:
			if s.clear(name); key != nil && key.Modern == "" { // A block may have used the other spelling.
				s.NoteReassigned(name)
			}
		}
	}
}

func (s *Session) resetAll() {
	names := slices.Collect(maps.Keys(s.written))
	for _, key := range conf.Tunable {
		names = append(names, key.Name)
	}
	for _, name := range names {
		if s.clears(name) {
			s.clear(name)
			s.NoteReassigned(name)
		}
	}
	// Without a server, --engine stands for the server's own.
	if s.catalog.IsOffline() && s.start.Engine != "" {
		s.written[conf.ExecutionEngine.Name], s.untuned[conf.ExecutionEngine.Name] = string(s.start.Engine), string(s.start.Engine)
	}
}

func (s *Session) clear(name string) {
	delete(s.written, name)
	delete(s.untuned, name)
	delete(s.fixed, name)
	delete(s.unresolved, name)
	s.shared = nil
}

// withoutDefault lists the keys, outside Tez's, for which Apache's builds have no value to go back to.
var withoutDefault = []*conf.Key{conf.RecursiveInput, conf.MapredMode, conf.RecordDelimiter}

// clears reports whether RESET takes a setting back.
func (s *Session) clears(name string) bool {
	if clears, known := s.catalog.Settings.Resets(name); known {
		return clears
	}
	if key := conf.Lookup(name); key != nil {
		return !strings.HasPrefix(name, "tez.") && !slices.Contains(withoutDefault, key)
	}
	return strings.HasPrefix(name, "hive.") || strings.HasPrefix(name, "mapred")
}
