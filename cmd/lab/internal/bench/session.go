package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// User signs in to every server.
const User = "etl"

// Session runs scripts on a bench's server.
type Session struct{ *hs2.Session }

// Dial opens a session in a database, or in the default one for "", and runs the SETs with which it starts.
func (b *Bench) Dial(ctx context.Context, database, settings string) (s Session, err error) {
	url, err := hs2.ParseURL(b.URL(""))
	if err != nil {
		return s, err
	}
	if s.Session, err = hs2.Dial(ctx, hs2.Config{URL: url, User: User, Timeout: time.Hour}); err != nil {
		return s, err
	}
	if _, err = s.Run(ctx, "USE "+cmp.Or(database, "default")+";\n"+settings); err != nil {
		err = errors.Join(err, s.Close())
	}
	return s, err
}

// Execute is Run in a session of its own.
func (b *Bench) Execute(ctx context.Context, database, script string) ([][]string, error) {
	session, err := b.Dial(ctx, database, "")
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Run(ctx, script)
}

var givesRows = regexp.MustCompile(`^(SELECT|SHOW|DESCRIBE|dfs -ls)\b`)

// Run runs a script up to its first error, as Beeline does, and returns the rows of all its queries.
func (s Session) Run(ctx context.Context, script string) (rows [][]string, err error) {
	statements, err := Statements(script)
	for _, statement := range statements {
		var keep func([]string) error
		if givesRows.MatchString(statement) {
			keep = func(row []string) error {
				rows = append(rows, slices.Clone(row))
				return nil
			}
		}
		if err := s.Query(ctx, statement, keep); err != nil {
			return rows, fmt.Errorf("%.60q: %w", statement, err)
		}
	}
	return rows, err
}

// Statements returns what Hive is sent of a script.
func Statements(script string) (texts []string, err error) {
	read, err := hql.Read([]byte(script))
	if err != nil {
		return nil, err
	}
	for _, statement := range read.Statements {
		texts = append(texts, statement.Text)
	}
	return texts, nil
}

// Refused tells a statement that failed from a server that did.
func Refused(err error) bool { return errors.As(err, new(*hs2.StatementError)) }

// Provide makes the sources that the server lacks.
func (b *Bench) Provide(ctx context.Context, sources []draw.Source) error {
	for _, source := range sources {
		if _, tried := b.staged[source.Name]; !tried {
			b.staged[source.Name] = b.stage(ctx, source.Draw(), "")
		}
		if err := b.staged[source.Name]; err != nil {
			return fmt.Errorf("making %s: %w", source.Name, err)
		}
	}
	return nil
}

// Prepare makes a job's tables for one run, and returns the name that stood for {database}.
func (b *Bench) Prepare(ctx context.Context, job draw.Job) (database string, err error) {
	if err := b.Provide(ctx, job.Sources); err != nil {
		return "", err
	}
	b.databases++
	database = fmt.Sprintf("run_%d_db", b.databases) // No such name is the start of another.
	return database, b.stage(ctx, job.Tables, database)
}

func (b *Bench) stage(ctx context.Context, f draw.Fixture, database string) error {
	script := func(parts []string) string { return b.Fill(strings.Join(parts, "\n;\n"), database) }
	session, err := b.Dial(ctx, "", script(f.Before))
	if err != nil {
		return err
	}
	defer session.Close()
	for name, content := range f.Files {
		if err := WriteFile(b.Fill("{files}/"+name, database), content); err != nil {
			return err
		}
	}
	_, err = session.Run(ctx, script(f.After))
	return err
}

// Fill replaces the names that a job's texts may hold. A fixture's files lie in the warehouse if that is local.
func (b *Bench) Fill(text, database string) string {
	files := b.Warehouse
	if !filepath.IsAbs(files) {
		files = filepath.Join(b.scratch, "files")
	}
	return strings.NewReplacer("{database}", database, "{warehouse}", b.Warehouse, "{files}", files).Replace(text)
}

// WriteFile writes a file, and makes its directory.
func WriteFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600))
}

// Sets returns the statements for settings of the form key=value.
func Sets(settings ...string) string {
	var script strings.Builder
	for _, setting := range settings {
		script.WriteString("SET " + setting + ";\n")
	}
	return script.String()
}
