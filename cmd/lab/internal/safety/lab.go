package safety

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hs2"
)

// lab is a server with a session that reads rows back. Scripts never run in that, so its settings stay.
type lab struct {
	*bench.Bench
	reader *hs2.Session
}

// read adds the rows of tables to found.
func (l lab) read(ctx context.Context, database string, found contents, targets ...target) error {
	err := l.reader.Query(ctx, "USE "+database, nil)
	for _, t := range targets {
		err = errors.Join(err, found.fetch(ctx, l.reader, t))
	}
	return err
}

// hiveset returns what a command prints, with or without findings. It asks the server unless database is "".
func (l lab) hiveset(ctx context.Context, database string, args ...string) (string, error) {
	const exitFindings = 1
	if database != "" {
		args = append(args, "-u", l.URL(database), "-n", bench.User)
	}
	out, err := l.Hiveset(ctx, args...)
	if err == nil && out.Status != 0 && out.Status != exitFindings {
		err = fmt.Errorf("hiveset %s: exit status %d: %s", strings.Join(args, " "), out.Status, out.Stderr)
	}
	return out.Stdout, err
}

// setupOf returns the statements that make a job's tables.
func (l lab) setupOf(job draw.Job, database string) string {
	var scripts []string
	for _, source := range job.Sources {
		scripts = append(scripts, source.Draw().After...)
	}
	return l.Fill(strings.Join(append(scripts, job.Tables.After...), ""), database)
}
