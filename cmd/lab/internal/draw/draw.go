// Package draw makes the jobs of every comparison: the seeded choices, the cards of fixed SQL,
// and the job that they add up to.
package draw

import (
	"compress/gzip"
	"io"
	"math"
	"math/rand/v2"
	"strings"
)

// DefaultSeed decides the cases of the tests, and of a run that names no seed.
const DefaultSeed = 1

// Dice make seeded choices. Published figures rest on the order in which each generator throws them.
type Dice struct{ *rand.Rand }

// New returns the dice of one case.
func New(seed uint64, number int) Dice { return Dice{rand.New(rand.NewPCG(seed, uint64(number)))} }

// OneIn is true once in n throws.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == 0 }

// Between returns a number from low to high, both included.
func (d Dice) Between(low, high int) int { return low + d.IntN(high-low+1) }

// LogNormal returns a file's size.
func (d Dice) LogNormal(median, sigma float64) int {
	return int(median * math.Exp(sigma*d.NormFloat64()))
}

// Pick returns one of the choices.
func Pick[T any](d Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// OneOf is Pick for texts.
func (d Dice) OneOf(choices ...string) string { return Pick(d, choices...) }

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
