package facts

import (
	"context"
	"maps"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// withDefaults returns a CREATE TABLE statement with what the session's settings add to it.
func (r *dryRun) withDefaults(ctx context.Context, written *hql.Definition) *hql.Definition {
	if written.Like != nil || written.StoredBy != "" {
		return written
	}
	d := *written
	on := func(names ...string) bool { return strings.EqualFold(r.setting(ctx, names...), "true") }
	if d.StoredAs == "" {
		format := strings.ToLower(r.setting(ctx, "hive.default.fileformat"))
		if managed := strings.ToLower(r.setting(ctx, "hive.default.fileformat.managed")); !d.External && managed != "" && managed != "none" {
			format = managed
		}
		if format != "textfile" {
			d.StoredAs = format
		}
	}
	if _, decided := d.Properties["transactional"]; decided || d.External || d.Temporary || r.version.Major() < 3 || on("hive.create.as.external.legacy") {
		return &d
	}
	acid := on(conf.CreateAsACID, "metastore.create.as.acid") && on(conf.Concurrency) &&
		strings.HasSuffix(r.setting(ctx, conf.TransactionManager), ".DbTxnManager")
	d.Properties = map[string]string{}
	maps.Copy(d.Properties, written.Properties)
	switch {
	case acid && hive.FormatOf(d.StoredAs) == hive.ORC && !d.Sorted:
		d.Properties["transactional"] = "true"
	case on("hive.create.as.insert.only"):
		d.Properties["transactional"], d.Properties["transactional_properties"] = "true", "insert_only"
	}
	return &d
}
