package state

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Start says how a session begins.
type Start struct {
	Database string
	// Settings and Variables are applied in order.
	Settings, Variables []conf.Pair
	// Engine replaces the server's, unless it is "".
	Engine conf.Engine
	// Fixed and Functions are the user's own, in a session that has begun.
	Fixed     map[string]hive.Assignment
	Functions Functions
}

// Session is the database, the variables and the settings in force.
type Session struct {
	catalog *catalog.Catalog
	start   Start
	// fresh holds the settings before the start's.
	fresh conf.Values

	database  string
	variables map[string]string
	// written and untuned hold the settings that differ from a fresh session's,
	// with and without those of hiveset's own earlier blocks.
	written, untuned map[string]string
	// fixed holds the script's own SETs of known keys, and unresolved the names of any whose value has a gap.
	fixed      map[string]hive.Assignment
	unresolved map[string]bool
	// shared is what InForce has last returned, for as long as that holds.
	shared     *Settings
	reassigned []*conf.Key
}

func newSession(c *catalog.Catalog, start Start) *Session {
	s := &Session{catalog: c, start: start, fresh: c.Settings.Fresh()}
	s.connect()
	return s
}

// connect gives the session the state of a new connection.
func (s *Session) connect() {
	s.database, s.variables = strings.ToLower(cmp.Or(s.start.Database, "default")), map[string]string{}
	for _, variable := range s.start.Variables {
		s.variables[variable.Key] = variable.Value
	}
	s.written, s.fixed, s.unresolved, s.shared = map[string]string{}, map[string]hive.Assignment{}, map[string]bool{}, nil
	maps.Copy(s.fixed, s.start.Fixed)
	for _, setting := range s.start.Settings {
		s.written[Canonical(setting.Key)] = setting.Value
	}
	if s.start.Engine != "" {
		s.written[conf.ExecutionEngine.Name] = string(s.start.Engine)
	}
	s.untuned, s.reassigned = maps.Clone(s.written), slices.Clone(conf.Tunable)
}

// Database returns the current one.
func (s *Session) Database() string { return s.database }

// Qualify returns "database.table".
func (s *Session) Qualify(name hql.TableName) string { return Text{Database: s.database}.Qualify(name) }

// Text returns a query as it stands in the current database.
func (s *Session) Text(query hql.Command) Text { return Text{Query: query, Database: s.database} }

// Defined returns a value that the start or the script has given. A bare ${x}
// is a hivevar alone: Hive does not look for it among the settings.
func (s *Session) Defined(namespace, name string) (value string, ok bool) {
	switch namespace {
	case "", "hivevar":
		value, ok = s.variables[name]
	case "hiveconf":
		value, ok = s.untuned[Canonical(name)]
	case "system":
		value, ok = s.untuned["system:"+name]
	}
	return value, ok
}

// Settings are those at a statement: see [hive.Statement].
type Settings struct {
	Written, Untuned conf.Values
	Fixed            map[string]hive.Assignment
}

// InForce returns the settings of known keys. Statements share the maps until one changes.
func (s *Session) InForce() Settings {
	if s.shared == nil {
		s.shared = &Settings{s.over(s.written), s.over(s.untuned), maps.Clone(s.fixed)}
		if maps.Equal(s.shared.Written, s.shared.Untuned) {
			s.shared.Untuned = s.shared.Written
		}
	}
	return *s.shared
}

func (s *Session) over(changed map[string]string) conf.Values {
	values := s.fresh.Clone()
	for _, key := range conf.All() {
		if value, ok := changed[key.Name]; ok {
			values[key.Name] = value
		}
	}
	return values
}

// Value returns the value in force of the first of some keys that package conf does not know.
func (s *Session) Value(ctx context.Context, names ...string) string {
	for _, name := range names {
		if value, set := s.untuned[name]; set {
			return value
		}
	}
	for _, name := range names {
		// Only an env: variable takes a statement, which could fail.
		if value, _, _ := s.catalog.Settings.Variable(ctx, name); value != "" {
			return value
		}
	}
	return ""
}

// Scope returns the state in which the server must compile a statement.
func (s *Session) Scope() catalog.Scope {
	scope := catalog.Scope{Database: s.database, Settings: map[string]string{}}
	for name, value := range s.untuned {
		key := conf.Lookup(name)
		if (key == nil || !key.OnlySizes()) && Sendable(name, value) && !s.unresolved[name] {
			scope.Settings[name] = value
		}
	}
	return scope
}

// Lenient returns the scope without the checks that stop a query on all of a
// table's partitions.
func (s *Session) Lenient(scope catalog.Scope) catalog.Scope {
	return scope.With(conf.MapredMode.Name, "nonstrict").With(catalog.PartitionFilterCheck(s.catalog.Version().Major()), "false")
}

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
