package facts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/internal/spelling"
)

// engineKey matches a name that is meant for Hive, Hadoop or Tez, even with a slip in its first word. Others are variables.
var engineKey = regexp.MustCompile(`^[a-zA-Z]+(\.[\w-]+){2,}$`)

// noteSlips finds the key or the class that a SET misses by a letter or two.
func (r *dryRun) noteSlips(set *hive.Assignment) {
	if !set.Unresolved {
		set.MeantValue = meantClass(set.Value, conf.Classes(set.Key))
	}
	switch {
	case conf.Lookup(set.Key) != nil || !engineKey.MatchString(set.Key):
	case r.compiles():
		set.MeantKey = r.catalog.NearestKey(set.Key)
	default:
		set.MeantKey = spelling.Nearest(set.Key, conf.Names())
	}
}

// meantClass also finds a class whose package lacks a part. Another package may well hold a class of the same name.
func meantClass(name string, known []string) string {
	parts := strings.Split(name, ".")
	for _, class := range known {
		whole := strings.Split(class, ".")
		for i := range len(whole) - 1 {
			if slices.Equal(slices.Concat(whole[:i], whole[i+1:]), parts) {
				return class
			}
		}
	}
	return spelling.Nearest(name, known)
}
