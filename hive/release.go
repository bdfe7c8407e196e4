package hive

import (
	"regexp"
	"strconv"

	"github.com/hiveset/hiveset/hive/conf"
)

var minorForm = regexp.MustCompile(`^\d+\.(\d+)`)

// AtLeast reports whether the version is a release or a later one. A bare major version is its first release.
func (v Version) AtLeast(major, minor int) bool {
	own := 0
	if match := minorForm.FindStringSubmatch(string(v)); match != nil {
		own, _ = strconv.Atoi(match[1])
	}
	return v.Major() > major || v.Major() == major && own >= minor
}

// Supported reports whether hiveset can work with the release: 1.1 or later.
func (v Version) Supported() bool { return v.AtLeast(1, 1) }

// Has reports whether the server has a key.
func (s Server) Has(key *conf.Key) bool {
	if has, differs := s.Keys[key.Name]; differs {
		return has
	}
	return key.ExistsIn(s.Version.Major())
}

// SortKey returns the key that turns sorted dynamic partitioning on and off, with its two values.
// A build that has both keys follows the threshold.
func (s Server) SortKey() (key *conf.Key, on, off string) {
	if s.Has(conf.SortThreshold) {
		return conf.SortThreshold, "1", "-1"
	}
	return conf.SortPartitions, "true", "false"
}
