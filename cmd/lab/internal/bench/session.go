package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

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
