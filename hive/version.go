package hive

import (
	"fmt"
	"regexp"
	"strconv"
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
