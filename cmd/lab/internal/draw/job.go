package draw

import (
	"compress/gzip"
	"io"
	"strings"
)

// Job is a script with the tables that it needs. Its texts may name the run's own {database},
// the {warehouse}, and the local directory of a fixture's {files}.
type Job struct {
	// Sources are made once on a server, and only read.
	Sources []Source
	// Tables are made for each run.
	Tables Fixture
	Script string
}

// Source is a fixture that jobs share. It is drawn only when a server lacks it, as some are large.
type Source struct {
	Name string
	Draw func() Fixture
}

// Fixture is some state of the warehouse: scripts, then files by their path, then more scripts, all in one session.
type Fixture struct {
	Before []string
	Files  Files
	After  []string
}

// InNewDatabase returns a fixture that runs a script in a {database} of its own,
// which is quicker than dropping the tables of the run before. The clause ends CREATE DATABASE.
func InNewDatabase(clause, script string) Fixture {
	return Fixture{After: []string{"CREATE DATABASE {database}" + clause + ";\nUSE {database};\n" + script}}
}

// Files holds contents by relative path.
type Files map[string]string

// Add adds a file, which it compresses if the name ends in .gz.
func (f Files) Add(name, content string) {
	if strings.HasSuffix(name, ".gz") {
		var packed strings.Builder
		writer := gzip.NewWriter(&packed)
		_, _ = io.WriteString(writer, content) // A builder takes every write.
		_ = writer.Close()
		content = packed.String()
	}
	f[name] = content
}
