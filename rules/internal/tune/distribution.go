package tune

import (
	"slices"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/build"
)

// distributionsFor returns, by write, the keys of a DISTRIBUTE BY clause under
// which a tuned statement meets goals that no settings reach.
func distributionsFor(f *forecast, reached score) map[int]string {
	s, found := f.statement, map[int]string{}
	// Many short-lived files alone are no reason to edit a statement, unless they pass the cap.
	if !reached.breaksGoal() && (f.outcome == nil || f.outcome.Counter.Expected <= f.settings.Int(conf.MaxCreatedFiles)) {
		return found
	}
	for i, write := range f.writes {
		if !takesDistribution(s, i) {
			continue
		}
		best, files := reached, (write.LargestPartition.Expected-1)/s.basis.goals.TargetFileBytes+1
		evenedOut := int64(s.basis.assumed.SaltsPerFile.Expected)*(files-1) + 1
		for _, salts := range slices.Compact([]int64{1, files, evenedOut}) {
			keys := distributionKeys(s, i, salts)
			if keys == "" || s.Secrets.In(keys) {
				continue
			}
			if score := climb(newSearch(s.basis, distributed(s, i, salts))).score; score.meetsMore(best) {
				best, found[i] = score, keys
			}
		}
	}
	return found
}

func takesDistribution(s *statement, write int) bool {
	clause, in := s.clause(write), s.Inserts[write]
	if clause == nil || !in.Dynamic() || s.Unsorted == nil {
		return false
	}
	ordered := clause.DistributeBy || clause.OrderBy || clause.SortBy || clause.Limit || clause.Values
	held := s.holds.fixed(conf.Reducers) != "" || s.holds.fixed(conf.SortThreshold) != "" // The clause moves the writers.
	return !held && s.Traits.FollowsFiles() == "" && !ordered && (in.Table == nil || in.Table.Buckets == 0) && !drawsPartitions(s, write)
}

// drawsPartitions reports whether a retried task may give a row another partition, and so another reducer.
func drawsPartitions(s *statement, write int) bool {
	return s.Traits.Random && (s.Job.Sketched || slices.ContainsFunc(s.Job.Plan.Feeds(write), func(feed hive.Feed) bool {
		return slices.ContainsFunc(feed.Columns, func(value hive.Expr) bool { return value.Opaque })
	}))
}

// distributed returns the statement as it would be with the clause.
func distributed(s *statement, write int, salts int64) *statement {
	job, out := *s.Unsorted, *s
	job.Plan = job.Plan.Redistributed(write, salts, false, s.Untuned.Engine() == conf.MR)
	out.Job, out.Unsorted, out.Sorted = &job, &job, nil
	return &out
}

// distributionKeys returns the partition columns, after a hash of other
// columns where one partition needs several writers, or "" if they have no names.
func distributionKeys(s *statement, write int, salts int64) string {
	items, dynamic := selectList(s, write), len(s.Inserts[write].DynamicColumns)
	if len(items) < dynamic {
		return ""
	}
	var keys, stable []string
	for i, item := range items {
		switch {
		case i >= len(items)-dynamic && item.name != "":
			keys = append(keys, build.BareName(item.name))
		case i >= len(items)-dynamic:
			keys = append(keys, item.text)
		case hql.PlainColumn(item.text) != "" && item.name != "" && len(stable) < int(s.basis.assumed.SaltColumns.Expected):
			stable = append(stable, build.BareName(item.name))
		}
	}
	if salts > 1 && (len(stable) == 0 || s.Traits.Random) { // A plain name may stand for a random value of a subquery.
		return ""
	}
	return build.DistributionKeys(keys, stable, salts)
}
