package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/hiveset/hiveset/hive/facts/internal/schema"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// View returns what a view's text tells, which its plan does not: TABLESAMPLE
// leaves no trace there. It returns nil where the text cannot be had.
func (t *Tables) View(ctx context.Context, name string) (*schema.View, error) {
	stored, err := optional(remember(t.asker, &t.known.Views, name, "view "+name, func() (*storedView, error) {
		text, err := t.viewText(ctx, name)
		command := hql.Parse(text)
		if err != nil || command.Kind != hql.Query {
			return nil, err
		}
		database, _, _ := strings.Cut(name, ".")
		view := &storedView{Functions: command.Functions}
		view.Traits.Traits = command.Traits
		for _, read := range command.Reads {
			view.Reads = append(view.Reads, cmp.Or(read.Database, database)+"."+read.Name)
		}
		return view, nil
	}))
	if stored == nil {
		return nil, err
	}
	return &schema.View{Traits: stored.Traits.Traits, Reads: stored.Reads, Functions: stored.Functions}, err
}

// viewText avoids DESCRIBE FORMATTED and SHOW CREATE TABLE, which cut each line of the text at a tab.
func (t *Tables) viewText(ctx context.Context, name string) (string, error) {
	sql := build.DescribeRecord(name)
	if t.major() < 3 {
		return t.viewTextFromJSON(ctx, sql)
	}
	var text string
	err := t.session.Query(ctx, sql, func(row []string) error {
		// The last row is the metastore's record, with Java's escapes.
		_, rest, found := strings.Cut(strings.Join(row, ""), ", viewExpandedText:")
		if end := strings.LastIndex(rest, ", tableType:"); found && end >= 0 {
			_ = json.Unmarshal([]byte(`"`+rest[:end]+`"`), &text) // Those are JSON's too.
		}
		return nil
	})
	return text, err
}

func (t *Tables) viewTextFromJSON(ctx context.Context, sql string) (string, error) {
	if err := t.session.Query(ctx, hql.SetStatement(describeFormat, "json"), nil); err != nil {
		return "", err
	}
	lines, err := t.session.lines(ctx, sql)
	var described struct {
		TableInfo struct{ ViewExpandedText string }
	}
	_ = json.Unmarshal([]byte(strings.Join(lines, "")), &described) // No text is an unknown view.
	return described.TableInfo.ViewExpandedText, cmp.Or(t.session.Query(ctx, hql.SetStatement(describeFormat, "text"), nil), err)
}

// DatabaseLocation returns where a database keeps its tables, or "" if the server or the snapshot does not tell.
func (t *Tables) DatabaseLocation(ctx context.Context, name string) (string, error) {
	if hql.CheckName(name) != nil {
		return "", nil //nolint:nilerr // Such a name is not sent.
	}
	return optional(remember(t.asker, &t.known.Databases, name, "the database "+name, func() (location string, err error) {
		const column = 2
		err = t.session.Query(ctx, build.DescribeDatabase(name), func(row []string) error {
			if len(row) > column {
				location = row[column]
			}
			return nil
		})
		return location, err
	}))
}
