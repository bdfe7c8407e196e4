package catalog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/explain"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/internal/build"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// The server has SQL-standard authorization, and gives out at most 45 partitions at once.
func TestOnHiveLockedDown(t *testing.T) {
	options := hivetest.Options{SQLStandardAuth: true, Conf: map[string]string{"hive.metastore.limit.partition.request": "45"}}
	hasSys := hivetest.Default() == hivetest.Hive3
	if hasSys && !testing.Short() {
		options.Conf["hive.aux.jars.path"] = hivetest.JDBCHandler(t)
	}
	server := hivetest.Transcribed(t, &options)
	admin := connect(t, server.URL(""), hivetest.AdminUser)
	execute(t, admin, "SET ROLE ADMIN")
	// The order decides the metastore's ids, which the transcript's queries of sys hold.
	partitions := map[string]int{"db.t_1": 3, "db.tx1": 4, "db.forty": 40, "db.fifty": 50}
	for _, name := range slices.Sorted(maps.Keys(partitions)) {
		ladder(t, server, admin, name, partitions[name], name == "db.forty")
		execute(t, admin, "GRANT SELECT ON "+name+" TO USER etl")
	}
	asUser := func(t *testing.T) (*Catalog, *wiretap) {
		c := open(t, server.URL(""), "etl")
		return c, tap(c)
	}

	t.Run("refused keys", func(t *testing.T) {
		c, _ := asUser(t)
		got, err := c.Settings.Server(t.Context())
		must(t, err)
		for key, want := range map[*conf.Key]hive.Refusal{
			conf.InputFormat: hive.NotAllowed, conf.MaxSplit: hive.NotAllowed, conf.GroupMaxSize: hive.NotAllowed,
			conf.MergeSize: "", conf.MaxCreatedFiles: "",
		} {
			_, refusal := got.Spelling(key, false)
			check(t, key.Name, refusal, want)
		}
		spelling, _ := got.Spelling(conf.Reducers, true)
		check(t, "the spelling that is allowed", spelling, "mapred.reduce.tasks")
	})

	t.Run("a few partitions are measured one by one", func(t *testing.T) {
		c, w := asUser(t)
		check(t, "t_1", totalsOf(inputOf(t, c, "db.t_1")), "3 partitions, 6 files, 42 bytes, show-table-extended")
		check(t, "tx1", totalsOf(inputOf(t, c, "db.tx1")), "4 partitions, 8 files, 60 bytes, show-table-extended")
		check(t, "dfs commands tried", w.count("dfs"), 1)
		whole, _, err := c.Files.showExtended(t.Context(), &hive.Table{Name: "db.t_1"}, nil)
		must(t, err)
		check(t, "bytes of t_1, whose name as a pattern also matches tx1", whole.bytes, 42)
	})

	t.Run("a whole table has true totals from a sample", func(t *testing.T) {
		c, w := asUser(t)
		// 2 + 4 + ... + 80 = 1640, and ten bytes more in each partition.
		check(t, "totals", totalsOf(inputOf(t, c, "db.forty")), "40 partitions, 80 files, 2040 bytes, show-table-extended-sample")
		check(t, "SHOW TABLE EXTENDED", w.count("SHOW TABLE"), 33)
	})

	t.Run("the metastore is believed where the sample agrees with it", func(t *testing.T) {
		if server.Version == hivetest.Hive4 {
			t.Skip("Hive 4 leaves the metastore's sizes out of its plans")
		}
		c, _ := asUser(t)
		check(t, "fresh", totalsOf(inputOf(t, c, "db.forty WHERE p > 1")), "39 partitions, 78 files, 2028 bytes, metastore")
	})

	t.Run("a table past the partition limit", func(t *testing.T) {
		c, _ := asUser(t)
		_, err := c.Plans.Plan(t.Context(), asJob, "SELECT * FROM db.fifty WHERE p > 1", "", explain.Options{})
		if refusal := Refused(err); !refusal.Cites(TooManyPartitions) {
			t.Errorf("error = %v, want the limit", err)
		}
		table, err := c.Tables.Describe(t.Context(), "db.fifty")
		must(t, err)
		check(t, "description", []any{table.Format, table.Columns, table.PartitionColumns}, []any{hive.Text, []string{"id"}, []string{"p"}})
		partitions, err := c.Tables.NamedPartitions(t.Context(), table)
		must(t, err)
		input := &hive.Input{Partitions: partitions}
		input.Directories, err = c.Files.Directories(t.Context(), hive.Scan{Table: table, Partitions: partitions}, true)
		must(t, err)
		// The truth is 2550 + 500 bytes.
		if files, bytes, origin := input.Totals(); files != 100 || bytes < 2750 || bytes > 3350 || origin != hive.FromSample {
			t.Errorf("got %s, want 100 files and a sample within a tenth of 3050 bytes", totalsOf(input))
		}
	})

	t.Run("a stand-in directory needs no privilege and is not created", func(t *testing.T) {
		c, _ := asUser(t)
		sql := build.WithoutTargets(hql.Parse("FROM db.t_1 INSERT INTO a SELECT id INSERT INTO b SELECT p"), func(int) bool { return true })
		plan, err := c.Plans.Plan(t.Context(), asJob, sql, "", explain.Options{Targets: make([]explain.Target, 2)})
		must(t, err)
		check(t, "feeds", []int{len(plan.Feeds(0)), len(plan.Feeds(1))}, []int{1, 1})
		if _, err := os.Stat(filepath.Dir(build.BranchDirectory(0))); err == nil {
			t.Errorf("EXPLAIN created %s", build.BranchDirectory(0))
		}
	})

	t.Run("the sys database", func(t *testing.T) {
		if !hasSys {
			t.Skip("its storage handler is at hand for Hive 3 only")
		}
		installSys(t, admin)
		c, _ := asUser(t)
		table, err := c.Tables.Describe(t.Context(), "db.forty")
		must(t, err)
		// Partitions known by name alone have no sizes, as in Hive 4's plans.
		partitions, err := c.Tables.NamedPartitions(t.Context(), table)
		must(t, err)
		logged, input := server.LogOffset(), &hive.Input{Partitions: partitions}
		input.Directories, err = c.Files.Directories(t.Context(), hive.Scan{Table: table, Partitions: partitions}, false)
		must(t, err)
		check(t, "totals", totalsOf(input), "40 partitions, 80 files, 2040 bytes, sys")
		check(t, "jobs run", len(server.Jobs(logged)), 0)
	})

	t.Run("stale sizes are scaled by the sample", func(t *testing.T) {
		for p := 1; p <= 40; p++ { // Everything doubles behind the metastore's back.
			writeFile(t, fmt.Sprintf("%s/db.db/forty/p=%d/c", server.Warehouse, p), 2*p)
			writeFile(t, fmt.Sprintf("%s/db.db/forty/p=%d/d", server.Warehouse, p), 10)
		}
		c, _ := asUser(t)
		input := inputOf(t, c, "db.forty WHERE p > 1")
		files, bytes, origin := input.Totals()
		// Hive 4 has only the sample's mean to go by.
		near := bytes == 4056 || server.Version == hivetest.Hive4 && bytes > 3650 && bytes < 4460
		if files != 156 || !near || origin != hive.FromSample {
			t.Errorf("got %s, want 156 files and 4056 bytes from a sample", totalsOf(input))
		}
	})
}

// installSys makes the columns of the sys database that hiveset reads, over the real metastore.
func installSys(t *testing.T, admin querier) {
	execute(t, admin, "CREATE DATABASE sys")
	for table, columns := range map[string][]string{
		"dbs":              {"db_id bigint", "name string"},
		"tbls":             {"tbl_id bigint", "db_id bigint", "tbl_name string"},
		"partitions":       {"part_id bigint", "part_name string", "tbl_id bigint"},
		"partition_params": {"part_id bigint", "param_key string", "param_value string"},
	} {
		var names []string
		for _, column := range columns {
			names = append(names, strings.Fields(column)[0])
		}
		query := strings.ToUpper(`SELECT "` + strings.Join(names, `", "`) + `" FROM "` + table + `"`)
		execute(t, admin, fmt.Sprintf("CREATE EXTERNAL TABLE sys.`%s` (%s) STORED BY 'org.apache.hive.storage.jdbc.JdbcStorageHandler' "+
			"TBLPROPERTIES ('hive.sql.database.type'='METASTORE', 'hive.sql.query'='%s')", table, strings.Join(columns, ", "), query),
			"GRANT SELECT ON sys.`"+table+"` TO USER etl")
	}
}
