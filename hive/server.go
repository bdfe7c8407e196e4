// Package hive holds the nouns that facts and rules share: a server, its tables
// and files, and the plans, writes and runs of a script's statements.
package hive

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/hiveset/hiveset/hive/conf"
)

// Server is what holds for every statement of a session.
type Server struct {
	Version Version `json:"version"`
	// Settings are those of a fresh session.
	Settings conf.Values `json:"settings"`
	// Keys says whether the server has a key, where its major version would say otherwise.
	Keys map[string]bool `json:"keys,omitempty"`
	// Refusals holds, by spelling, the keys that a session cannot change.
	Refusals map[string]Refusal `json:"refusals,omitempty"`
	Cluster  Cluster            `json:"cluster,omitzero"`
	// Scheduler tells how many of a job's tasks fit in its queue. It is nil unless a ResourceManager has answered.
	Scheduler interface{ Slots(Submission) Cluster } `json:"-"`
	// Assumed is true where there is no server, and all this is a version's defaults.
	Assumed bool `json:"-"`
}

// Refusal is the way in which a server keeps a key from being changed.
type Refusal string

// The ways of refusing a key.
const (
	NotAllowed Refusal = "not on the server's list of keys that a session may set"
	Restricted Refusal = "restricted by hive.conf.restricted.list"
	Locked     Refusal = "accepted but ignored by the server"
	Missing    Refusal = "unknown to the server"
)

// Spelling returns a spelling of the key that the server takes, or the
// preferred one and why it is refused.
func (s Server) Spelling(key *conf.Key, modern bool) (string, Refusal) {
	spellings := key.Spellings(modern)
	for _, name := range spellings {
		if s.Refusals[name] == "" {
			return name, ""
		}
	}
	return spellings[0], s.Refusals[spellings[0]]
}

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

// Cluster is what is known of the machines behind a server; 0 is unknown.
type Cluster struct {
	// Nodes counts the DataNodes, and Racks their racks.
	Nodes int `json:"nodes,omitempty"`
	Racks int `json:"racks,omitempty"`
	// Slots is how many tasks Tez can run at once.
	Slots int `json:"slots,omitempty"`
	// IdleSlots is how many it could run in an idle queue, where that is more.
	IdleSlots int `json:"idle_slots,omitempty"`
}

// Or returns the cluster with each unknown taken from another.
func (c Cluster) Or(other Cluster) Cluster {
	if c.Slots == 0 {
		c.Slots, c.IdleSlots = other.Slots, other.IdleSlots
	}
	c.Nodes, c.Racks = cmp.Or(c.Nodes, other.Nodes), cmp.Or(c.Racks, other.Racks)
	return c
}

// Submission is how a statement's jobs ask YARN for containers.
type Submission struct {
	// Queue is a path or its last part; "" is the default queue.
	Queue            string
	MasterMB, TaskMB int64
	// SeenSlots is what the mappers of an earlier run showed of the queue, or 0.
	SeenSlots int
	// OwnJVMs is true where each task is known to get a JVM of its own.
	OwnJVMs bool
}

// Version is a Hive release, such as "3.1.3" or "3.1.3000.7.1.9".
type Version string

var versionForm = regexp.MustCompile(`^([1-9]\d?)(\.\d[\w.-]*)?$`)

// ParseVersion checks a version as a user typed it.
func ParseVersion(text string) (Version, error) {
	if !Version(text).Supported() {
		return "", fmt.Errorf("unknown Hive version %q: want 1.1 or later, such as 1.2, 3.1 or 4.0.1", text)
	}
	return Version(text), nil
}

// Major returns the first number of the version, or 0 if it has none.
func (v Version) Major() int {
	match := versionForm.FindStringSubmatch(string(v))
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(match[1])
	return major
}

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
