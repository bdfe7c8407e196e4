package audit

import (
	"unicode/utf8"

	"github.com/hiveset/hiveset/rules/internal/build"
)

// chooseGlobs gives each directory the glob that finds it and no other: in ASCII where that will do.
func chooseGlobs(directories []*auditedDirectory) {
	uses := map[string]int{}
	for _, d := range directories {
		d.glob = build.Glob(d.Name)
		uses[d.glob]++
	}
	for _, d := range directories {
		if uses[d.glob] > 1 {
			d.glob = build.ExactGlob(d.Name)
		}
	}
}

// needsUTF8 reports a directory that Beeline can name only in such a locale. In another, its step fails at the first statement.
func (d *auditedDirectory) needsUTF8() bool { return utf8.RuneCountInString(d.glob) != len(d.glob) }

func (d *auditedDirectory) target() build.RepairPartition {
	return build.RepairPartition{Name: d.Name, Glob: d.glob, Values: d.partition.Values, Files: d.partition.Directory.Names}
}
