package facts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// mostNestedFiles stops a file that runs itself.
const mostNestedFiles = 20

// included is a file that runs before the script or from it. Its jobs are not
// assessed, since no block can be put in front of them.
type included struct {
	name string
	// at is where the script runs it, or the file that runs it; zero for an init file.
	at    hql.Position
	depth int
	// jobs counts the statements of the outermost file that may run a job.
	jobs *int
}

// fileOf returns the file that a command runs, if it runs one.
func fileOf(command hql.Command) (string, bool) {
	if command.Kind == hql.Beeline && command.Name == "run" {
		return strings.Trim(command.Value, `'"`), true
	}
	return command.Value, command.Kind == hql.Source
}

// runFile follows a SOURCE or !run. One of the script's own becomes a statement
// if the file may run a job, so that earlier blocks can be undone in front of it.
func (r *dryRun) runFile(ctx context.Context, index int, statement hql.Statement, command hql.Command, name string) error {
	if r.within != nil {
		return r.include(ctx, included{name, r.within.at, r.within.depth + 1, r.within.jobs})
	}
	file, known := included{name: name, at: statement.Position, jobs: new(int)}, r.unread.File == ""
	if r.measuring {
		return r.include(ctx, file)
	}
	s := r.begin(index, statement.Position)
	if err := r.include(ctx, file); err != nil {
		return err
	}
	s.Command, s.Ignores = command, statement.Ignores
	switch {
	case known && r.unread.File != "":
		s.Unread, s.Gap = r.unread, hive.Gap{Kind: hive.NotModelled}
		r.unread.First = false
	case *file.jobs > 0:
		s.Gap = hive.Gap{Kind: hive.NotModelled, Detail: "the jobs of " + name + " are neither checked nor tuned from here"}
	default:
		r.putBack(&s)
		return nil
	}
	r.statements = append(r.statements, s)
	return nil
}

// include follows what a file does to the session.
func (r *dryRun) include(ctx context.Context, file included) error {
	if file.depth > mostNestedFiles {
		return badRequest("files run each other past the depth limit of %d; does %s run itself?", mostNestedFiles, file.name)
	}
	script, err := r.load(file.name)
	if err != nil {
		r.noteUnread(file.name, err.Error())
		return nil //nolint:nilerr // What follows is reported as unknown.
	}
	outer := r.within
	r.within = &file
	defer func() { r.within = outer }()
	for _, statement := range script.Statements {
		statement.Position, statement.Generated = file.at, false
		if err := r.step(ctx, hive.NoIndex, statement); err != nil {
			return err
		}
	}
	return nil
}

func (r *dryRun) noteUnread(name, reason string) {
	if r.unread.File == "" {
		r.unread = hive.Unread{File: name, Reason: reason, First: true}
	}
}

type loaded struct {
	script *hql.Script
	err    error
}

// load reads a file once, however often it is run.
func (in *Source) load(name string) (*hql.Script, error) {
	file, known := in.files[name]
	if !known {
		file.script, file.err = in.read(name)
		in.files[name] = file
	}
	return file.script, file.err
}

func (in *Source) read(name string) (*hql.Script, error) {
	switch {
	case strings.Contains(name, "${") || strings.Contains(name, "{{"):
		return nil, errors.New("its name holds a variable without a value")
	case in.options.ReadFile == nil:
		return nil, errors.New("no files are read here")
	case in.catalog != nil && in.catalog.FromFirstRelease():
		return nil, errors.New("the snapshot was made without it")
	}
	text, err := in.options.ReadFile(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failed.Err
	}
	if err != nil {
		return nil, err
	}
	return hql.Read(text)
}

// passJob follows a job of an included file, whose writes are of unknown size.
func (r *dryRun) passJob(command hql.Command) {
	*r.within.jobs++
	if command.Kind == hql.Placeholder {
		r.noteUnread(r.within.name, "a statement in it is a variable without a value")
	}
	for _, target := range command.Targets() {
		r.touched(r.qualify(target)).loaded = true
	}
}

// beeline follows the Beeline commands that change the session.
func (r *dryRun) beeline(command hql.Command) {
	switch {
	case slices.Contains([]string{"connect", "reconnect", "open"}, command.Name):
		r.start()
	case slices.Contains([]string{"sql", "all", "call", "go", "properties"}, command.Name):
		r.noteUnread(fmt.Sprintf("the command !%s", command.Name), "hiveset does not follow it")
	}
}
