// Package hive holds the facts that hiveset reasons about: a server, its
// tables and files, and the plans and settings of a script's statements.
package hive

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/hiveset/hiveset/hive/conf"
)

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
