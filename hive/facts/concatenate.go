package facts

import (
	"context"

	"github.com/hiveset/hiveset/hive/script/hql"
)

// concatenates reports whether a command joins files in place. From Hive 3 on, CONCATENATE of a transactional table is a compaction.
func (r *dryRun) concatenates(ctx context.Context, command hql.Command) (bool, error) {
	if !command.Concatenates || r.version.Major() < 3 {
		return command.Concatenates, nil
	}
	table, err := r.table(ctx, r.qualify(command.Table))
	return table == nil || table.Transactions == "", unlessUnrecorded(err)
}
