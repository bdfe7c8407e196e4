package catalog

import (
	"context"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// DatabaseLocation returns where a database keeps its tables, or "" if the server or the snapshot does not tell.
func (t *Tables) DatabaseLocation(ctx context.Context, name string) (string, error) {
	if askable := t.session != nil && hql.CheckName(name) == nil; !askable {
		return t.known.Databases[name].Value, nil
	}
	location, err := remember(t.asker, t.known.Databases, name, "the database "+name, func() (location string, err error) {
		const column = 2
		err = t.session.Query(ctx, build.DescribeDatabase(name), func(row []string) error {
			if len(row) > column {
				location = row[column]
			}
			return nil
		})
		return location, err
	})
	if failed(err) {
		return "", err
	}
	return location, nil
}
