package state

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Canonical returns the one name under which a setting is kept.
func Canonical(name string) string {
	if key := conf.Lookup(name); key != nil {
		return key.Name
	}
	return name
}

// Sendable is false for a name of something beyond the session, such as a
// property of the server's JVM, and for text that would arrive changed.
func Sendable(name, value string) bool {
	return name != "" && !strings.ContainsAny(name, ":= \t\r\n") && utf8.ValidString(name+value)
}

// Set follows a SET of a variable, or one in a block of hiveset's. Any other it returns, for [Session.Assign] if it holds.
func (s *Session) Set(statement hql.Statement, command hql.Command, resolved bool) (own hive.Assignment, ok bool) {
	if !command.HasValue {
		return own, false
	}
	if name, ok := strings.CutPrefix(command.Key, "hivevar:"); ok && command.Kind == hql.Set {
		s.variables[name] = command.Value
		s.catalog.Secrets().Note(conf.Pair{Key: name, Value: command.Value})
		return own, false
	}
	own = hive.Assignment{
		Pair:     conf.Pair{Key: strings.TrimPrefix(command.Key, "hiveconf:"), Value: command.Value},
		Position: statement.Position, Ignores: statement.Ignores, Bare: command.Kind == hql.BareSetting, Unresolved: !resolved,
	}
	s.catalog.Secrets().Note(own.Pair)
	if statement.Generated {
		s.write(own.Pair)
	}
	return own, !statement.Generated
}

func (s *Session) write(setting conf.Pair) {
	if s.written[Canonical(setting.Key)] = setting.Value; conf.Lookup(setting.Key) != nil {
		s.shared = nil
	}
}

// Assign follows one of the script's own SETs, and reports whether it holds.
func (s *Session) Assign(own hive.Assignment) bool {
	if own.Rejection != "" || own.Bare {
		return false
	}
	name := Canonical(own.Key)
	s.write(own.Pair)
	s.untuned[name], s.unresolved[name] = own.Value, own.Unresolved
	if conf.Lookup(name) != nil {
		s.fixed[name] = own
		s.NoteReassigned(name)
	}
	return true
}

// NoteReassigned keeps a known key for TakeReassigned.
func (s *Session) NoteReassigned(name string) {
	if key := conf.Lookup(name); key != nil && !slices.Contains(s.reassigned, key) {
		s.reassigned = append(s.reassigned, key)
	}
}

// TakeReassigned returns the keys that have been given a value since it was last called.
func (s *Session) TakeReassigned() (keys []*conf.Key) {
	keys, s.reassigned = s.reassigned, nil
	return keys
}
