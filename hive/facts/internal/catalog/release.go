package catalog

import (
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
)

// CDP 7 and EMR 6 call themselves Hive 3, and carry parts of Hive 4.
var backported = regexp.MustCompile(`^3\.1\.(3000|3-amzn)`)

// Shipped returns a server as the release comes, for when there is none to ask.
func Shipped(v hive.Version) hive.Server {
	s := hive.Server{Version: v, Settings: conf.Defaults(v.Major()), Assumed: true}
	if backported.MatchString(string(v)) {
		s.Keys = map[string]bool{conf.SortThreshold.Name: true}
	}
	if strings.HasPrefix(string(v), "2.") && !v.AtLeast(2, 2) {
		s.Keys = map[string]bool{conf.StoreShortcut.Name: false}
	}
	if v.AtLeast(4, 1) || backported.MatchString(string(v)) {
		s.Settings[conf.ExecutionEngine.Name] = string(conf.Tez)
	}
	return s
}
