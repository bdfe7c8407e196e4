package facts

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// identityOf names the job that a statement is a run of. Its text has its variables filled in.
func (r *dryRun) identityOf(command hql.Command, text string) hive.Identity {
	var tables []string
	for _, name := range slices.Concat(command.Targets(), command.Reads) {
		tables = append(tables, r.Session.Qualify(name))
	}
	shape := hql.Masked(text)
	return hive.Identity{Job: hive.Digest(shape, hql.MaskSerials(strings.Join(tables, " "))), Shape: shape}
}

// planDigest sums up what may change a statement's output while its text stays: a view, a table's format, the engine.
func planDigest(s *hive.Statement) string {
	if s.Job.Sketched || s.Gap.Kind != hive.NoGap {
		return ""
	}
	parts := []string{string(s.Untuned.Engine()), fmt.Sprint(s.Untuned.Bool(conf.CompressOutput))}
	for i, insert := range s.Inserts {
		if t := insert.Table; t != nil {
			parts = append(parts, fmt.Sprint(t.Format, t.Columns, t.PartitionColumns, t.Buckets))
		}
		var streams []string
		for _, feed := range s.Job.Plan.Feeds(i) {
			streams = append(streams, fmt.Sprint(feed.Shrinks, feed.Grows, feed.Lineage != nil && feed.Lineage.Grouped))
			for _, scan := range feed.Scans {
				table := s.Job.Inputs[scan].Table
				streams = append(streams, hql.MaskSerials(table.Name)+" "+string(table.Format))
			}
		}
		parts = append(parts, slices.Compact(slices.Sorted(slices.Values(streams)))...)
	}
	return hive.Digest(parts...)
}
