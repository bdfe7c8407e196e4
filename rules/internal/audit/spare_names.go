package audit

import (
	"regexp"

	"github.com/hiveset/hiveset/rules/internal/build"
)

var (
	// insertedName is cut before the number of the task's attempt.
	insertedName = regexp.MustCompile(`^(\d+_)(\d(?:_copy_\d+)?(?:\.\w+)?)$`)
	sparedName   = regexp.MustCompile(`^(?:(\d+_)\d{5}(\d)|hiveset\d{6}_)`)
)

// spareName returns a name that no writer chooses, for an original that a step puts back. Hive looks for a free name and
// then moves a file to it, and does not notice that the move has failed. So taking that name in between would lose the write.
func spareName(name, id string) string {
	if stepInName.MatchString(name) || sparedName.MatchString(name) || build.Glob(name) != name {
		return name
	}
	// An ORC table can be made transactional only while its files are named as an insert names them.
	if parts := insertedName.FindStringSubmatch(name); parts != nil {
		return parts[1] + digitsOf(id)[:5] + parts[2]
	}
	return "hiveset" + digitsOf(id) + "_" + name
}

// firstName returns the name that a file had before it got a spare one.
func firstName(name string) string { return sparedName.ReplaceAllString(name, "$1$2") }
