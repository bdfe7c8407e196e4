package facts

import (
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/clause"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Session is what a client's statements have done to its session that the server does
// not tell: which values are the user's own, and which functions. The zero value is a new session.
type Session struct {
	// spellings holds how each known key was set, by Key.Name.
	spellings map[string]string
	functions map[string]bool
	macros    map[string]*clause.Macro
	host      catalog.Host
}

// Note follows a statement that the server has taken.
func (s *Session) Note(command hql.Command) {
	if s.spellings == nil {
		s.spellings, s.functions, s.macros = map[string]string{}, map[string]bool{}, map[string]*clause.Macro{}
	}
	switch name := strings.TrimPrefix(command.Key, "hiveconf:"); {
	case command.Kind == hql.Set && command.HasValue:
		s.spellings[state.Canonical(name)] = name
	case command.Kind == hql.Reset && len(command.Keys) == 0:
		clear(s.spellings)
	case command.Kind == hql.Reset:
		for _, key := range command.Keys {
			delete(s.spellings, state.Canonical(key))
		}
	case command.Kind == hql.CreateFunction:
		delete(s.macros, command.Name)
		s.functions[command.Name] = true
		if macro := command.Layout.Macro(); macro != nil {
			s.macros[command.Name] = macro
		}
	}
}

// assignments returns the user's own SETs of known keys, with the values that the server now has.
func (s *Session) assignments(now conf.Values) map[string]hive.Assignment {
	fixed := map[string]hive.Assignment{}
	for name := range s.spellings {
		if key := conf.Lookup(name); key != nil {
			fixed[name] = hive.Assignment{Pair: conf.Pair{Key: s.spellings[name], Value: now.Text(key)}, From: "the session"}
		}
	}
	return fixed
}
