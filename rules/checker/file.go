package checker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// file is one file to report on, with each way in which Hive runs it.
type file struct {
	name string
	// isShell is true where the runs are calls that may follow each other.
	isShell bool
	runs    []*run
	gaps    []gap
	// unreadable is why there is nothing to run.
	unreadable error
}

// gap is a part of a file whose statements are not known.
type gap struct {
	at              hql.Position
	message, remedy string
	digest          string
	// broken is true where Hive could not read it either, whatever is given.
	broken bool
	// assumed is true where the statements are checked, with a value that may be wrong.
	assumed bool
}

// run is one session's statements, at their places in the file.
type run struct {
	script *hql.Script
	start  starter
	// written holds the statements before anything was filled in, in the order of their places.
	written []hql.Statement
	// unrendered holds the indexes of the statements whose Jinja could not be rendered, which a gap has said.
	unrendered map[int]bool
	digests    map[hql.Position]string
}

func (f *file) addRun(r *run, gaps []gap) {
	f.runs, f.gaps = append(f.runs, r), append(f.gaps, gaps...)
}

func comparePlaces(a, b hql.Position) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// writtenIn returns a script's own statements, in the order of their places.
func writtenIn(script *hql.Script) []hql.Statement {
	own := slices.DeleteFunc(slices.Clone(script.Statements), func(s hql.Statement) bool { return s.Generated })
	slices.SortStableFunc(own, func(a, b hql.Statement) int { return comparePlaces(a.Position, b.Position) })
	return own
}

// writtenAt returns the text of the statement that a place lies in, or else of the first.
func (r *run) writtenAt(at hql.Position) string { return r.statementAt(at).Text }

func (r *run) statementAt(at hql.Position) hql.Statement {
	i, exact := slices.BinarySearchFunc(r.written, at, func(s hql.Statement, at hql.Position) int { return comparePlaces(s.Position, at) })
	if !exact {
		i = max(i-1, 0)
	}
	if i == len(r.written) {
		return hql.Statement{}
	}
	return r.written[i]
}

// digestAt returns the digest of that statement, which is read once however many findings it has.
func (r *run) digestAt(at hql.Position) string {
	s := r.statementAt(at)
	if r.digests == nil {
		r.digests = map[hql.Position]string{}
	}
	if r.digests[s.Position] == "" {
		r.digests[s.Position] = digestOf(s.Text, "")
	}
	return r.digests[s.Position]
}

// starter turns the start that all scripts share into that of one run.
type starter func(*facts.Options)

// startOf adds what the project file gives some scripts. The URL's and the caller's own still come last.
func (c *Checker) startOf(scripts ...string) starter {
	own := c.config.Project.startOf(scripts...)
	return func(o *facts.Options) {
		given := len(c.start.HiveVars) - len(c.config.Project.variables)
		o.HiveVars = slices.Insert(o.HiveVars, len(o.HiveVars)-given, own.variables...)
		o.InitFiles = slices.Insert(o.InitFiles, len(o.InitFiles)-len(c.config.InitFiles), own.initFiles...)
	}
}

// variablesOf returns those that a run starts with, a snapshot's included.
func (c *Checker) variablesOf(start starter) map[string]string {
	variables := map[string]string{}
	c.source.Starting(func(o *facts.Options) {
		start(o)
		for _, p := range o.HiveVars {
			variables[p.Key] = p.Value
		}
	})
	return variables
}

// sourceOf returns a source that starts as a script does.
func (c *Checker) sourceOf(script *Script) *facts.Source {
	return c.source.Starting(c.startOf(script.name))
}

// noteSecrets learns a file's secrets before any file is reported, so that the order of the work does not decide what is masked.
func (c *Checker) noteSecrets(f *file) {
	for _, r := range f.runs {
		c.source.Starting(r.start)
		for _, s := range r.script.Statements {
			if command, ok := hql.ParseCommand(s.Text); ok && command.HasValue && !strings.Contains(command.Value, "{") {
				c.config.Secrets.Note(conf.Pair{Key: strings.TrimPrefix(command.Key, "hiveconf:"), Value: command.Value})
			}
		}
	}
}
