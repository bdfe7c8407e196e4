package jvm

import (
	"fmt"
	"os"
	"strings"
)

// Version is a release of Apache Hive, as the server reports it.
type Version string

// The releases that can be started.
const (
	Hive1 Version = "1.2.2"
	Hive2 Version = "2.3.9"
	Hive3 Version = "3.1.3"
	Hive4 Version = "4.0.1"
)

// Default returns the release that HIVESET_TEST_HIVE names (1 to 4), or Hive4 when it is unset.
// Any other value is kept, so that Start refuses it instead of testing the wrong release.
func Default() Version {
	name := os.Getenv("HIVESET_TEST_HIVE")
	if name == "" {
		return Hive4
	}
	version, _ := ParseVersion(name)
	return version
}

// ParseVersion accepts a major version or a whole release number.
func ParseVersion(name string) (Version, error) {
	for _, v := range []Version{Hive1, Hive2, Hive3, Hive4} {
		if name == string(v) || name == v.Major() {
			return v, nil
		}
	}
	return Version(name), fmt.Errorf("unknown Hive version %q: want 1, 2, 3 or 4", name)
}

// Major returns the first number.
func (v Version) Major() string {
	major, _, _ := strings.Cut(string(v), ".")
	return major
}
