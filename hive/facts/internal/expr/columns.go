package expr

import "github.com/hiveset/hiveset/hive"

// Plain returns the column that the value is a copy of, if it is one.
func Plain(e hive.Expr) (hive.Column, bool) {
	if len(e.Columns) == 1 && e.Text == e.Columns[0].Expr().Text {
		return e.Columns[0], true
	}
	return hive.Column{}, false
}

// OfPartitionColumns reports whether a value depends on the partition columns
// of one scan and on nothing else.
func OfPartitionColumns(p *hive.Plan, e hive.Expr) bool {
	for _, column := range e.Columns {
		table := p.Scans[column.Scan].Table
		if column.Scan != e.Columns[0].Scan || table == nil || !table.IsPartitionColumn(column.Name) {
			return false
		}
	}
	return !e.Opaque
}

// OfFeed returns a feed's partition values, filters and keys.
func OfFeed(feed hive.Feed) (values []*hive.Expr) {
	for _, list := range [][]hive.Expr{feed.Columns, feed.Filters} {
		for i := range list {
			values = append(values, &list[i])
		}
	}
	for i := range feed.Matches {
		values = append(values, &feed.Matches[i].Key, &feed.Matches[i].Among)
	}
	return values
}
