package catalog

import (
	"context"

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
			if rejection := Rejection(err); rejection == nil && err != nil {
				return nil, err
			} else if rejection != nil && refusalIn(rejection.Message) == hive.Missing {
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
func (c *Catalog) Release() hive.Server {
	return hive.Server{Version: c.Version(), Keys: c.known.Server.Keys, Settings: c.Settings()}
}
