package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/facts/internal/state"
	"github.com/hiveset/hiveset/hive/internal/lex"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// walk goes through a script's statements, and those of the files that it runs, in the order in which they would run.
type walk struct {
	*state.State
	source *Source
	// script is nil until the init files have run.
	script *hql.Script
	spent  spent
}

// step is one statement on that way.
type step struct {
	hql.Statement
	// index is its place in the script, or hive.NoIndex in a file that the script runs.
	index int
	// file names such a file, and depth counts those that the statement is inside.
	file  string
	depth int
	// filled has its variables filled in, and command is what that says, once it has been read.
	filled  substituted
	command hql.Command
}

type visitor func(context.Context, step) error

func (in *Source) newWalk(c *catalog.Catalog) (*walk, error) {
	o := in.options
	start := state.Start{Database: o.Database, Settings: o.HiveConf, Variables: o.HiveVars, Engine: o.Engine}
	if o.session != nil {
		start.Fixed, start.Functions = o.session.assignments(c.Settings.Fresh()), o.session.functions
	}
	w := &walk{State: state.New(c, start), source: in}
	if err := hql.CheckName(w.Session.Database()); err != nil {
		return nil, catalog.Refuse("database: %v", err)
	}
	return w, nil
}

func (w *walk) initFiles(ctx context.Context, visit visitor) error {
	for _, name := range w.source.options.InitFiles {
		if err := w.include(ctx, step{}, name, visit); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (w *walk) statements(ctx context.Context, file string, script *hql.Script, visit visitor) error {
	w.script = script
	for index, statement := range script.Statements {
		if err := w.take(ctx, step{Statement: statement, index: index}, visit); err != nil {
			return &StatementError{file, statement.Line, err}
		}
	}
	return nil
}

// mostNestedFiles stops a file that runs itself.
const mostNestedFiles = 20

// include goes through a file that a statement runs. Its statements stand at the place of that one.
func (w *walk) include(ctx context.Context, from step, name string, visit visitor) error {
	if from.depth > mostNestedFiles {
		return catalog.Refuse("files run each other past the depth limit of %d; does %s run itself?", mostNestedFiles, name)
	}
	script, err := w.source.load(name)
	if err != nil {
		w.Doubts.NoteUnread(name, err.Error())
		return nil //nolint:nilerr // What follows is reported as unknown.
	}
	for _, statement := range script.Statements {
		statement.Position, statement.Generated = from.Position, false
		if err := w.take(ctx, step{Statement: statement, index: hive.NoIndex, file: name, depth: from.depth + 1}, visit); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) take(ctx context.Context, s step, visit visitor) (err error) {
	s.filled, err = w.substitute(ctx, s.Text, s.depth > 0)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = w.spend(s.Text, s.filled.text)
	}
	if err != nil {
		return err
	}
	return visit(ctx, s)
}

// load reads a file once, however often it is run.
func (in *Source) load(name string) (*hql.Script, error) {
	if in.files[name] == nil {
		in.files[name] = sync.OnceValues(func() (*hql.Script, error) { return in.read(name) })
	}
	return in.files[name]()
}

func (in *Source) read(name string) (*hql.Script, error) {
	switch {
	case lex.HasPlaceholder(name):
		return nil, errors.New("its name holds a variable without a value")
	case in.options.ReadFile == nil:
		return nil, errors.New("no files are read here")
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
