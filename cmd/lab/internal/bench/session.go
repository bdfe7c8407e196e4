package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// User signs in to every server.
const User = "lab"

// Dial opens a session in a database, or in the default one for "".
func (b *Bench) Dial(ctx context.Context, database string) (*hs2.Session, error) {
	url, err := hs2.ParseURL(b.URL(""))
	if err != nil {
		return nil, err
	}
	session, err := hs2.Dial(ctx, hs2.Config{URL: url, User: User, Timeout: time.Hour})
	if err != nil || database == "" {
		return session, err
	}
	if err := session.Query(ctx, "USE "+database, nil); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return session, nil
}

// Execute is Run in a session of its own.
func (b *Bench) Execute(ctx context.Context, database, script string, row func([]string) error) error {
	session, err := b.Dial(ctx, database)
	if err != nil {
		return err
	}
	return errors.Join(Run(ctx, session, script, row), session.Close())
}

// Run runs a script up to its first error, as Beeline does. It gives row, if not nil, the rows of each SELECT or SHOW.
func Run(ctx context.Context, session *hs2.Session, script string, row func([]string) error) error {
	statements, err := Statements(script)
	for _, statement := range statements {
		visit := row
		if !strings.HasPrefix(statement, "SELECT") && !strings.HasPrefix(statement, "SHOW") {
			visit = nil
		}
		if err := session.Query(ctx, statement, visit); err != nil {
			return fmt.Errorf("%.60q: %w", statement, err)
		}
	}
	return err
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
