package catalog

import (
	"context"
	"maps"
	"slices"

	"github.com/hiveset/hiveset/hive/internal/spelling"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// unusualKeys returns the keys that the server has though its major version does not, and the other way round.
func (s *session) unusualKeys(ctx context.Context, major int) (map[string]bool, error) {
	var unusual map[string]bool
	for _, key := range conf.All() {
		value, has := s.fresh[key.Name]
		if !key.ComesAndGoes() || has == key.ExistsIn(major) {
			continue
		}
		if has { // hive-site.xml may be older or newer than the server.
			err := s.Query(ctx, hql.SetStatement(key.Name, value), nil)
			if refusal := Refused(err); refusal == nil && err != nil {
				return nil, err
			} else if refusal != nil && refusal.ofKey() == hive.Missing {
				continue
			}
		}
		if unusual == nil {
			unusual = map[string]bool{}
		}
		unusual[key.Name] = has
	}
	return unusual, nil
}

// Release returns the server's version, keys and settings, without trying which it refuses.
func (s *Settings) Release() hive.Server {
	return hive.Server{Version: s.known.Server.Version, Keys: s.known.Server.Keys, Settings: s.Fresh()}
}

// NearestKey returns the key of the server's that a name misses by a letter or two, or "".
func (s *Settings) NearestKey(name string) string {
	if s.known.NearestKeys == nil { // The server's keys are not known.
		return spelling.Nearest(name, conf.Names())
	}
	if s.session != nil && !hasKey(s.session.fresh, name) && !hasKey(s.known.NearestKeys, name) {
		s.known.NearestKeys[name] = spelling.Nearest(name, slices.Concat(conf.Names(), slices.Sorted(maps.Keys(s.session.fresh))))
	}
	return s.known.NearestKeys[name]
}

// HeapMB returns the heap that the server's value of a key of JVM options gives, or 0. The options may hold secrets.
func (s *Settings) HeapMB(name string) int64 {
	if s.session != nil {
		s.known.Heaps[name] = conf.HeapMB(s.session.fresh[name])
	}
	return s.known.Heaps[name]
}
