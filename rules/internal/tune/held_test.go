package tune_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/internal/tune"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	mapMerge     = "hive.merge.mapfiles=true"
	reducerMerge = "hive.merge.mapredfiles=true"
	sorting      = "hive.optimize.sort.dynamic.partition=true"
	perTaskLimit = "hive.exec.max.dynamic.partitions.pernode"
	unionAll     = " UNION ALL SELECT id, url, region FROM orders"
)

func into(table string) string {
	return "INSERT INTO " + table + " PARTITION (region) SELECT id, url, region FROM orders"
}

func intoOne(table string) string {
	return "INSERT INTO " + table + " PARTITION (region='a') SELECT id, url FROM orders"
}

func sketched(s *hive.Statement)    { s.Job.Sketched = true }
func toDirectory(s *hive.Statement) { s.Inserts[0].Table = nil }

func anyDatabase(s *hive.Statement) { s.Rerun.Database = true }

func relying(on hql.Reliance) edit {
	return func(s *hive.Statement) { s.Traits = s.Traits.Relying(on, "f()") }
}

func lastShuffle(s *hive.Statement) *hive.Shuffle {
	return s.Job.Plan.Stages[len(s.Job.Plan.Stages)-1].Shuffle
}

// heldKinds returns which kinds of key a full block holds. Where it holds only some keys of a kind, it names those.
func heldKinds(block report.Block) string {
	kinds := map[string]string{
		"input-format": "format", "split-size": "splits", "split-minimums": "splits", "reducers": "reducers", "sorted-partitions": "sort", "merge": "merge",
	}
	var found []string
	for _, kept := range block.Kept {
		switch kind := kinds[kept.Rule]; {
		case kind == "":
		case slices.ContainsFunc(block.Settings, func(set report.Setting) bool { return kinds[set.Rule] == kind }):
			found = append(found, kept.Key)
		default:
			found = append(found, kind)
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(found))), " ")
}

// The cases are the lists of docs/safety.md, each with its nearest neighbours that hold nothing.
func TestEachHoldHasItsOwnConditions(t *testing.T) {
	const (
		reads, tasks, all = "format splits", "format reducers sort splits", "format merge reducers sort splits"
		count             = "hive.exec.reducers.max mapred.reduce.tasks"
		lakeAndT          = "FROM orders INSERT INTO lake PARTITION (region) SELECT id, url, region INSERT INTO t SELECT id, url"
		byID              = " DISTRIBUTE BY id"
	)
	for _, c := range []struct {
		site, script, want string
		edit               edit
	}{
		{site: "hive=1.2", script: into("narrow_parquet")},
		{site: "hive=2.3", script: into("narrow_parquet"), want: "merge"},
		{site: "hive=2.3 tez", script: into("narrow_parquet"), want: "merge"},
		{site: "hive=2.3", script: into("narrow_orc")},
		{site: "hive=3.1", script: into("narrow_parquet")},
		{site: "hive=4.0", script: into("narrow_parquet")},

		{script: into("insert_only")},
		{script: into("t"), edit: toDirectory, want: "merge"},
		{script: into("headed"), want: all},
		{site: "tez", script: into("headed"), want: all},
		{script: "FROM orders INSERT INTO t SELECT id, url INSERT INTO csv SELECT id, url", want: "merge"},
		{script: "FROM orders INSERT INTO csv SELECT id, url INSERT INTO t SELECT id, url", want: "merge"},
		{script: "FROM orders INSERT INTO t SELECT id, url INSERT INTO acid SELECT id, url", edit: func(s *hive.Statement) { s.Inserts[1].Table.Storage.ListBucketed = true }},
		{site: "hive=1.2", script: into("bucketed"), want: "reducers sort"},
		{site: "hive=2.3", script: into("bucketed"), want: count},
		{site: "hive=3.1 tez", script: into("bucketed"), want: count + " sort"},
		{site: "hive=4.0 tez", script: into("bucketed"), want: count},

		// The tasks stay too where a merge that may change the rows is on for the writers.
		{site: mapMerge, script: into("csv"), want: all},
		{site: mapMerge, script: into("csv") + byID, want: "merge"},
		{site: mapMerge, script: into("csv") + byID, edit: sketched, want: all},
		{site: mapMerge, script: into("csv") + byID, edit: func(s *hive.Statement) { lastShuffle(s).Optional = true }, want: all},
		{site: mapMerge, script: into("csv") + byID, edit: func(s *hive.Statement) { s.Command.HasUnionAll = true }, want: all},
		{site: reducerMerge, script: into("csv") + byID, want: all},
		{site: mapMerge + " " + sorting, script: into("csv"), want: "merge sort"},
		{site: sorting, script: into("csv"), want: "merge"},
		{site: "tez " + mapMerge + " " + sorting, script: into("csv"), want: "merge"},
		{site: "tez hive.merge.tezfiles=true", script: into("csv"), want: all},
		{site: "hive.merge.tezfiles=true", script: into("csv"), want: "merge"},
		{site: "spark " + mapMerge, script: into("csv"), want: "merge"},
		{site: "spark hive.merge.sparkfiles=true", script: into("csv"), want: all},

		{script: into("t") + " ORDER BY id", want: "merge sort"},
		{site: "hive=4.0", script: into("t") + " SORT BY id", want: "merge sort"},
		{site: reducerMerge, script: into("t") + " ORDER BY id", want: "mapred.reduce.tasks merge sort"},
		{site: reducerMerge, script: into("acid") + " ORDER BY id", want: "sort"},
		{script: "SELECT id FROM orders ORDER BY id"},
		{script: "INSERT INTO acid SELECT id, url FROM orders CLUSTER BY id", edit: relying(hql.OnOrder), want: "mapred.reduce.tasks"},
		{script: "INSERT INTO acid SELECT id, url FROM clicks CLUSTER BY id", edit: relying(hql.OnOrder)},
		{script: "INSERT INTO acid SELECT id, url FROM orders" + byID, edit: relying(hql.OnOrder)},
		{script: "INSERT INTO t SELECT max(id), url FROM orders GROUP BY url", edit: func(s *hive.Statement) { s.Traits.Sorted = true }},

		{site: "tez", script: into("t") + unionAll},

		{site: "tez", script: load("headed", "region"), want: "format"},
		{site: "hive=4.0", script: load("headed", "region"), want: "format"},
		{script: load("headed", "region")},
		{site: "tez", script: load("footed", "region"), want: "format"},
		{script: load("footed", "region"), want: reads},
		{site: "hive.input.format=com.example.Own", script: into("t"), want: reads},
		{site: "tez hive.input.format=com.example.Own", script: into("t")},
		{site: "tez hive.tez.input.format=com.example.Own", script: into("t"), want: "format"},
		{script: into("t"), edit: func(s *hive.Statement) { s.Job.Inputs[0].Table = &hive.Table{} }}, // Pruned away.
		{script: "SELECT sum(id), variance(id) FROM orders"},
		{script: into("t") + " LIMIT 5"},
		{site: "tez hive=4.0", script: into("t") + " TABLESAMPLE (5 ROWS)", want: reads},
		{script: into("t") + " TABLESAMPLE (5 ROWS)" + byID, want: reads},
		{script: into("t"), edit: relying(hql.OnFiles)},
		{script: into("t"), edit: relying(hql.OnState), want: reads},
		{script: into("t"), edit: relying(hql.OnUnknown), want: reads},
		{script: into("t") + byID, edit: relying(hql.OnScript), want: tasks},
		{script: into("t") + " WHERE rand(7) < 0.5" + byID, want: tasks},
		{script: into("t") + " WHERE rand(7) < 0.5" + byID, edit: func(s *hive.Statement) { s.Job.Plan.StateInMappers = true }, want: reads},

		{site: "keep=" + perTaskLimit, script: load("orders", "agent"), want: tasks},
		{site: "refuses=" + perTaskLimit, script: load("orders", "hinted"), want: tasks},
		{site: "keep=" + perTaskLimit, script: load("orders", "region")},
		{script: load("orders", "agent")},

		// A merge stays off where its guard cannot be set.
		{site: "refuses=" + stripeGuard, script: into("narrow_orc"), want: "merge"},
		{site: "keep=" + stripeGuard + " " + mapMerge, script: into("narrow_orc"), want: "mapred.reduce.tasks merge"},
		{site: "refuses=" + stripeGuard + " " + stripeGuard + "=false", script: into("narrow_orc")},
		{site: "refuses=" + stripeGuard + " hive=2.3", script: into("narrow_orc")},
		{site: "refuses=" + stripeGuard + " hive=4.0", script: into("narrow_orc")},
		{site: "refuses=" + stripeGuard, script: into("rc")},
		{site: "refuses=" + blockGuard, script: into("rc"), want: "merge"},
		{site: "refuses=" + storeGuard + " hive=4.0", script: into("lake"), want: "merge"},
		{site: "refuses=" + storeGuard + " hive=4.0", script: into("t"), edit: anyDatabase, want: "merge"},
		{site: "refuses=" + storeGuard + " hive=4.0", script: into("t")},
		{site: "refuses=" + storeGuard + " hive=4.0", script: intoOne("lake")},
		{site: "refuses=" + storeGuard + " hive=4.0 tez", script: into("lake")},
		{site: "refuses=" + storeGuard + " hive=4.0", script: lakeAndT, want: "merge"},
		{site: "refuses=" + storeGuard, script: into("t"), edit: anyDatabase},
		{site: "refuses=" + storeGuard + " spark", script: into("lake")},

		{script: into("t"), edit: func(s *hive.Statement) { s.Command.Kind = hql.Modify }, want: "reducers sort"},
		{script: into("t"), edit: func(s *hive.Statement) { s.Unread.File = "common.hql" }, want: all},
		{script: into("t"), edit: func(s *hive.Statement) { s.Later.Files = "line 9 samples them" }, want: all},
		{script: into("t"), edit: func(s *hive.Statement) { s.Rerun.KeepsLayout = "a variable holds a clause" }, want: all},
		{script: into("t"), edit: func(s *hive.Statement) { s.Rerun.Target = "t" }, want: all},
		{script: into("t"), edit: func(s *hive.Statement) { s.Rerun.Source = "orders" }, want: reads},
		{script: into("t"), edit: func(s *hive.Statement) { s.Rerun.Held = map[*conf.Key]string{conf.Reducers: "a branch sets it"} }, want: "mapred.reduce.tasks"},
		{site: "offline", script: into("t"), want: "merge"},
	} {
		verdict := newSite(strings.Fields("nonstrict "+noMapMerge+" "+c.site)...).first(t, c.script, c.edit)
		if got := heldKinds(verdict.Block); got != c.want {
			t.Errorf("%s (%s, edited: %t)\nholds %q, want %q", c.script, c.site, c.edit != nil, got, c.want)
		}
	}
}

func TestOnlyAnUnreadFileHoldsTheModeAndTheLimits(t *testing.T) {
	script := load("orders", "city")
	wantChanges(t, newSite().first(t, script, func(s *hive.Statement) { s.Unread.File = "common.hql" }))
	wantChanges(t, newSite().first(t, script, func(s *hive.Statement) { s.Rerun.Target = "t" }),
		"hive.exec.dynamic.partition.mode=nonstrict", "hive.exec.max.dynamic.partitions=2400", perTaskLimit+"=2400")
	wantSettings(t, newSite("hive.exec.dynamic.partition=false").last(t, script).Settings, "hive.exec.dynamic.partition=true")
}

func TestStrictModeStaysWhereLiftingItWouldSortLaterInserts(t *testing.T) {
	// 25 mappers with 2,000 cities each call for sorting, which acts only in nonstrict mode.
	const cities, regions = "INSERT INTO t PARTITION (dt='1', city) SELECT id, url, city FROM visits;", "INSERT INTO t PARTITION (dt='1', region) SELECT id, url, region FROM orders;"
	for _, c := range []struct{ site, script, want string }{
		{sorting, cities + regions, ""},
		{sorting, cities + intoOne("t") + ";" + regions, ""},
		{sorting, cities + intoOne("t"), "nonstrict"},
		{sorting, load("visits", "city") + regions, "nonstrict"},
		{"hive=3.1", cities + regions, "nonstrict"},
	} {
		verdict := newSite(c.site, "hive.exec.max.created.files=5000").first(t, c.script, nil)
		if got := find(verdict.Settings, "hive.exec.dynamic.partition.mode").Value; got != c.want {
			t.Errorf("%s (%s)\nsets the mode to %q, want %q", c.script, c.site, got, c.want)
		}
	}
}

func TestFilesAreKeptAllTheWayBackFromAStatementThatDependsOnThem(t *testing.T) {
	for last, want := range map[string]bool{
		"SELECT id FROM forty TABLESAMPLE (5 ROWS)":             true,
		"INSERT INTO t SELECT id, INPUT__FILE__NAME FROM forty": true,
		"SELECT INPUT__FILE__NAME FROM forty":                   false,
		"SELECT id FROM forty LIMIT 5":                          false,
	} {
		statements := newSite().statements(t, "INSERT INTO orders SELECT id, url FROM visits;"+copyVisits+"INSERT INTO forty SELECT id, url FROM orders;"+last)
		statements[2].Job.Inputs[0].Fills, statements[3].Job.Inputs[0].Fills = []hive.Fill{{Statement: 0}}, []hive.Fill{{Statement: 2}}
		tune.NoteNeeds(statements)
		for i, feeds := range []bool{true, false, true, false} {
			if reason := statements[i].Later.Files; (reason != "") != (want && feeds) {
				t.Errorf("before %s, statement %d keeps its files for %q", last, i, reason)
			}
		}
	}
}

func TestABlockIsUndoneBeforeWhateverIsNotKnown(t *testing.T) {
	for i, c := range []struct {
		next   edit
		undone bool
	}{
		{func(*hive.Statement) {}, false},
		{func(s *hive.Statement) { s.Index = hive.NoIndex }, true},
		{func(s *hive.Statement) { s.Unread.File = "common.hql" }, true},
		{func(s *hive.Statement) { s.Command.Kind = hql.Source }, true},
		{func(s *hive.Statement) { s.Command.Kind = hql.Beeline }, true},
	} {
		s := newSite("least", plainFormat)
		statements := s.statements(t, "SELECT id FROM forty; SELECT id FROM orders")
		c.next(&statements[1])
		if undo := tune.Assess(s.server(), statements, s.goals)[0].Undo; (len(undo) > 0) != c.undone {
			t.Errorf("case %d: %q is set back", i, changes(undo))
		}
	}
	// The server would refuse the script's own value.
	wantSettings(t, newSite("override").last(t, "SET mapred.max.split.size=256MB;"+copyVisits).Undo, "mapred.max.split.size=")
}

func TestOnlyAJobThatWritesRowsHoldsTheBlockOfOthers(t *testing.T) {
	for other, want := range map[string]string{
		"ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS": "", "ALTER TABLE t CONCATENATE": "format merge reducers splits", "DELETE FROM acid": "format merge reducers splits",
	} {
		s := newSite()
		if _, block := tune.AssessTogether(s.server(), s.statements(t, intoOne("t")+";"+other), s.goals); heldKinds(block) != want {
			t.Errorf("%s holds %q, want %q", other, heldKinds(block), want)
		}
	}
}

func TestEachGuardGoesWithItsOwnWrites(t *testing.T) {
	for _, c := range []struct {
		site, script, want string
		edit               edit
	}{
		{script: into("rc"), want: blockGuard},
		{script: into("t")},
		{script: "FROM orders INSERT INTO t SELECT id, url INSERT INTO acid SELECT id, url"},
		{script: "FROM orders INSERT INTO rc SELECT id, url INSERT INTO narrow_orc SELECT id, url", want: stripeGuard + " " + blockGuard},
		// A table that the script makes may get ORC from the server.
		{script: into("t"), edit: func(s *hive.Statement) { s.Inserts[0].Table.InputFormat = "textfile" }, want: stripeGuard},
		{script: into("lake"), edit: func(s *hive.Statement) { s.Inserts[0].Table.InputFormat = "textfile" }},
		{site: "hive=4.0", script: into("t"), edit: anyDatabase, want: storeGuard},
		{site: "hive=3.1", script: into("t"), edit: anyDatabase},
		{site: "hive=4.0 " + noMapMerge, script: into("csv"), edit: anyDatabase},
		{site: "hive=4.0 " + reducerMerge, script: into("headed"), edit: anyDatabase},
		{site: "hive=4.0", script: into("rc")},
		{site: "hive=4.0", script: intoOne("lake")},
		{site: "hive=4.0", script: intoOne("lake"), edit: func(s *hive.Statement) { s.Command.Kind = hql.CreateTable }, want: storeGuard},
		{site: "hive=4.0", script: intoOne("lake"), edit: func(s *hive.Statement) { s.Inserts[0].UnknownSpec = true }, want: storeGuard},
		{site: "hive=4.0", script: into("lake"), edit: func(s *hive.Statement) { s.Inserts[0].Table.Transactions = hive.FullACID }},
		{site: "hive=4.0 hive.blobstore.supported.schemes=gs", script: into("lake")},
		{site: "hive=4.0 tez", script: into("lake")},
		{site: "hive=2.3 spark", script: into("lake") + unionAll, want: storeGuard},
		{site: "hive=2.3 spark", script: into("lake")},
	} {
		settings := newSite(strings.Fields(c.site)...).first(t, c.script, c.edit).Settings
		off := slices.DeleteFunc(keysOf(settings), func(key string) bool {
			return !slices.Contains([]string{stripeGuard, blockGuard, storeGuard}, key) || find(settings, key).Value != "false"
		})
		if got := strings.Join(off, " "); got != c.want {
			t.Errorf("%s (%s, edited: %t)\nturns off %q, want %q", c.script, c.site, c.edit != nil, got, c.want)
		}
	}
}
