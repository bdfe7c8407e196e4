package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/rules/report"
)

// Each form of the settings must get through Beeline, and leave every value in force.
func TestOnHiveEveryOutputRunsInBeeline(t *testing.T) {
	for _, engine := range []string{"mr", "tez"} {
		t.Run(engine, func(t *testing.T) {
			l := newLab(t)
			l.createSales(salesFiles, salesRegions)
			job := []string{"sales", "--into", "by_region", "--partitions", "8", "--engine", engine, "--target-mappers", "4"}
			if engine == "tez" {
				job = append(job, "--key-names", "modern")
			}
			suggest := func(format string) string { return l.hiveset(0, "suggest", append(job, "--format", format)...).stdout }
			var suggestion struct{ Block report.Block }
			l.must(json.Unmarshal([]byte(suggest("json")), &suggestion))
			settings := suggestion.Block.Settings
			if len(settings) < 8 {
				t.Fatalf("too few settings for a dynamic insert: %+v", settings)
			}
			var readBack string
			for _, setting := range settings {
				readBack += "SET " + setting.Key + ";\n"
			}
			wantInForce := func(format, url, block string, args ...string) {
				l.write("read.hql", block+readBack)
				printed := l.beelineAt(url, 0, append(args, "-f", "read.hql")...).stdout
				for _, setting := range settings {
					if !strings.Contains(printed, "\n"+setting.Key+"="+setting.Value+"\n") {
						t.Fatalf("%s: %s is not %s:\n%s", format, setting.Key, setting.Value, printed)
					}
				}
			}

			wantInForce("hql", l.url(), suggest("hql"))
			wantInForce("bare", l.url(), suggest("bare"))
			wantInForce("hiveconf", l.url(), "", strings.Fields(suggest("hiveconf"))...)
			wantInForce("jdbc", l.url()+strings.TrimSpace(suggest("jdbc")), "")

			var hiveconfs map[string]string
			l.must(json.Unmarshal([]byte(suggest("airflow")), &hiveconfs))
			var args []string
			for key, value := range hiveconfs {
				args = append(args, "-hiveconf", key+"="+value)
			}
			wantInForce("airflow", l.url(), "", args...)
		})
	}
}

func TestLiveBlocksWithoutCommentsAndFromNumbersRunInBeeline(t *testing.T) {
	l := newLab(t, unsorted())
	rows := l.createSales(2, salesRegions)
	// Without the block, strict mode would refuse this insert.
	l.defaults = append(l.defaults, "hive.exec.dynamic.partition.mode=strict")
	l.write("load.hql", "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n")
	l.beeline(2, "-f", "load.hql")
	l.runTuned("load.hql", "--partitions", "8", "--format", "bare")
	l.same("rows", l.rows("SELECT * FROM by_region"), rows)

	l.write("script.hql", l.hiveset(0, "suggest", "-f", "load.hql", "--partitions", "8").stdout)
	l.beeline(0, "-f", "script.hql")

	numbers := l.command("hiveset", "suggest", "--files", "2500000", "--bytes", "4GB", "--partitions", "60", "--hive-version", string(l.server.Version))
	l.write("numbers.hql", l.finish(numbers, 0).stdout)
	l.beeline(0, "-f", "numbers.hql")
}
