package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive/conf"
)

// families are the keys that work to one end. Were one alone held, the search would reach the same job by the others.
var families = [][]*conf.Key{readKeys, reducerKeys, sortKeys, mergeKeys}

// Suspects returns those of a failed run's keys that may have failed it. A higher limit
// fails no job that runs under the lower, and the guard for object stores keeps rows from being lost.
func Suspects(keys []*conf.Key) []*conf.Key {
	return slices.DeleteFunc(slices.Clone(keys), func(key *conf.Key) bool {
		return slices.Contains(limits, key) || key == conf.StoreShortcut
	})
}

// addForFailedRuns keeps from a job the settings under which it has failed, and without which it then finished.
func (h holds) addForFailedRuns(s *statement) {
	for _, key := range Suspects(s.FailedKeys) {
		held := []*conf.Key{key}
		if at := slices.IndexFunc(families, func(family []*conf.Key) bool { return slices.Contains(family, key) }); at >= 0 {
			held = families[at]
		}
		h.fix(ofFailure, "an earlier run failed as tuned, and finished as written", held...)
	}
}
