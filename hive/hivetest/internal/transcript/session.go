package transcript

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
)

// session follows what a client has set. A value that is put back counts as never set.
type session struct {
	database   string
	set, fresh map[string]string
	// upstream is nil in a replay.
	upstream *upstream
}

var (
	setCommand   = regexp.MustCompile(`(?is)^\s*set\s+([^=\s-][^=]*?)\s*(=\s*(.*?)\s*)?$`)
	resetCommand = regexp.MustCompile(`(?is)^\s*reset\b(.*)`)
	useCommand   = regexp.MustCompile("(?i)^\\s*use\\s+`?(\\w+)`?\\s*$")
	// A lookup is sent in whatever state the last plan has left, of which only lookupKeys bear on it.
	lookup     = regexp.MustCompile(`(?i)^\s*(dfs|show|describe)\s`)
	lookupKeys = regexp.MustCompile(`^hive\.(ddl\.|describe\.|lock\.mapred\.)`)
)

// nameOf gives all spellings of a key one name.
func nameOf(key string) string {
	key = strings.TrimPrefix(key, "hiveconf:")
	if known := conf.Lookup(key); known != nil {
		return known.Name
	}
	return key
}

func (s *session) isFresh(name, value string) bool {
	fresh, listed := s.fresh[name]
	if known := conf.Lookup(name); !listed && known != nil {
		fresh = known.Default
	}
	return value == fresh
}

// question returns a statement under the settings in force and its own.
func (s *session) question(sql string, overlay map[string]string) question {
	var state []string
	bears := func(string) bool { return true }
	switch set := setCommand.FindStringSubmatch(sql); {
	case set != nil:
		bears = func(name string) bool { return set[2] == "" && name == nameOf(set[1]) }
	case resetCommand.MatchString(sql), useCommand.MatchString(sql):
		bears = func(string) bool { return false }
	case lookup.MatchString(sql):
		bears = lookupKeys.MatchString
	case !strings.HasPrefix(sql, "SET"):
		state = append(state, "database "+s.database)
	}
	inForce := maps.Clone(s.set)
	for key, value := range overlay {
		inForce[nameOf(key)] = value
	}
	for _, name := range slices.Sorted(maps.Keys(inForce)) {
		if bears(name) && !s.isFresh(name, inForce[name]) {
			state = append(state, name+"="+inForce[name])
		}
	}
	return question{sql, strings.Join(state, "; ")}
}

// follow notes a statement that has succeeded.
func (s *session) follow(sql string) {
	if set := setCommand.FindStringSubmatch(sql); set != nil && set[2] != "" {
		s.set[nameOf(set[1])] = set[3]
	} else if use := useCommand.FindStringSubmatch(sql); use != nil {
		s.database = strings.ToLower(use[1])
	} else if reset := resetCommand.FindStringSubmatch(sql); reset != nil {
		keys := strings.Fields(reset[1])
		maps.DeleteFunc(s.set, func(name, _ string) bool {
			return len(keys) == 0 && !strings.HasPrefix(name, "hivevar:") || slices.ContainsFunc(keys, func(key string) bool { return nameOf(key) == name })
		})
	}
}
