package explain

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

// Consistent reports whether every index in a stored plan points to something.
func Consistent(p *hive.Plan) bool {
	for _, scan := range p.Scans {
		for _, partition := range scan.Partitions {
			if scan.Table == nil || len(partition.Values) != len(scan.Table.PartitionColumns) {
				return false
			}
		}
	}
	for i, stage := range p.Stages {
		scans, flows := slices.Clone(stage.Scans), []hive.Flow(nil)
		if stage.Shuffle != nil {
			flows = slices.Clone(stage.Shuffle.Flows)
			if n := len(stage.Shuffle.Routes); n > 0 && n != len(flows) {
				return false
			}
			for _, route := range stage.Shuffle.Routes {
				scans = append(scans, scansOf(route.Keys)...)
			}
		}
		for _, spill := range stage.Spills {
			if flows = append(flows, spill.Flows...); spill.Stage < 0 || spill.Stage >= i {
				return false
			}
		}
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				flows = append(flows, feed.Flow)
				var values []hive.Expr
				for _, value := range expr.OfFeed(feed) {
					values = append(values, *value)
				}
				if l := feed.Lineage; l != nil {
					values = slices.Concat(values, l.GroupKeys, []hive.Expr{{Columns: l.Lookups}, {Columns: slices.DeleteFunc(slices.Clone(l.Stored), func(c hive.Column) bool { return c == hive.Column{} })}})
				}
				scans = append(scans, scansOf(values)...)
			}
		}
		for _, flow := range flows {
			scans = append(scans, flow.Scans...)
		}
		if slices.ContainsFunc(scans, func(scan int) bool { return scan < 0 || scan >= len(p.Scans) }) {
			return false
		}
	}
	return true
}

func scansOf(values []hive.Expr) (scans []int) {
	for _, value := range values {
		for _, column := range value.Columns {
			scans = append(scans, column.Scan)
		}
	}
	return scans
}
