package catalog

import (
	"context"

	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// DatabaseLocation returns where a database keeps its tables, or "" if the server or the snapshot does not tell.
func (c *Catalog) DatabaseLocation(ctx context.Context, name string) (string, error) {
	if askable := c.session != nil && hql.CheckName(name) == nil; !askable {
		return c.known.Databases[name].Value, nil
	}
	location, err := remember(c, c.known.Databases, name, "the database "+name, func() (location string, err error) {
		const column = 2
		err = c.session.Query(ctx, build.DescribeDatabase(name), func(row []string) error {
			if len(row) > column {
				location = row[column]
			}
			return nil
		})
		return location, err
	})
	if err != nil && Rejection(err) == nil {
		return "", err
	}
	return location, nil
}
