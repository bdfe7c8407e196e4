package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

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
