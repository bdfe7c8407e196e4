package main_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

var recurring = flag.Bool("recurring", false, "run the recurring jobs over five days, which takes minutes")

// thousandth makes a table of megabytes split, shuffle and merge as one of gigabytes does.
var thousandth = []string{
	"mapred.max.split.size=256000", "tez.grouping.min-size=52428", "tez.grouping.max-size=1073741",
	"hive.exec.reducers.bytes.per.reducer=256000", "hive.merge.size.per.task=256000", "hive.merge.smallfiles.avgsize=16000",
}

const scaledTarget, defaultTarget = 256_000, 256_000_000

// score counts the runs from the second day on.
type score struct{ runs, predicted, inRange, nearIdeal, files, ideal int64 }

func (l *lab) history(args ...string) (history report.History) {
	l.Helper()
	l.must(json.Unmarshal([]byte(l.finish(l.command("hiveset", append([]string{"history", "--format", "json"}, args...)...), 0).stdout), &history))
	return history
}

// leftOnDisk counts a day's files in a target, and how many there would be if each partition had only full ones but for its last.
func (l *lab) leftOnDisk(job recurringJob, date string, targetBytes int64) (left hive.Contents, ideal int64) {
	root, bytes := l.stored(job.target), map[string]int64{}
	if strings.Contains(job.definition, "PARTITIONED") {
		root = filepath.Join(root, "dt="+date)
	}
	l.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || hive.Hidden(strings.TrimPrefix(path, root+"/")) {
			return err
		}
		info, err := os.Stat(path)
		if err == nil {
			left.Files, left.Bytes = left.Files+1, left.Bytes+info.Size()
			bytes[filepath.Dir(path)] += info.Size()
		}
		return err
	}))
	for _, n := range bytes {
		ideal += max((n+targetBytes-1)/targetBytes, 1)
	}
	return left, ideal
}

// runDaily runs the jobs through the relay for some days, with a probe on the first and no flag after that.
func (l *lab) runDaily(jobs []recurringJob, days int, seed uint64, usualRows float64, targetBytes int64) (s score) {
	l.createEvents()
	var script strings.Builder
	for _, job := range jobs {
		l.sql("CREATE TABLE " + job.target + " " + job.definition)
		fmt.Fprintf(&script, job.insert+";\n", job.target)
	}
	l.write("daily.hql", script.String())
	l.write(".hiveset.yaml", fmt.Sprintf("target-file-size: %d\nmax-split-size: %d\n", targetBytes, 4*targetBytes))
	random := rand.New(rand.NewPCG(seed, 0))
	for day := range days {
		date := l.addEvents(random, day, usualRows)
		args := []string{"-f", "daily.hql", "--hivevar", "day=" + date}
		if day == 0 {
			args = append(args, "--probe")
		}
		l.hiveset(0, "beeline", append(args, "--", "--silent=true")...)
		runs := l.history().Runs
		l.same("runs kept", len(runs), (day+1)*len(jobs))
		for i, run := range runs[day*len(jobs):] {
			left, ideal := l.leftOnDisk(jobs[i], date, targetBytes)
			l.same(run.Target+": files and bytes observed", []*int64{run.Observed.FilesLeft, run.Observed.Bytes}, []*int64{&left.Files, &left.Bytes})
			predicted := run.Predicted.FilesLeft
			l.Logf("day %d %-16s files %3d, ideal %3d, predicted %v; bytes %d, predicted %v; %v",
				day+1, jobs[i].target, left.Files, ideal, predicted, left.Bytes, run.Predicted.Bytes, run.Settings)
			if day > 0 {
				s.add(predicted, left.Files, ideal)
			}
		}
	}
	l.Logf("%d runs: %d predicted within 10%% or one file, %d in range, %d at most 1.25 times the ideal; %d files for an ideal of %d",
		s.runs, s.predicted, s.inRange, s.nearIdeal, s.files, s.ideal)
	return s
}

func (s *score) add(predicted *hive.Range, files, ideal int64) {
	s.runs, s.files, s.ideal = s.runs+1, s.files+files, s.ideal+ideal
	if predicted != nil && max(predicted.Expected-files, files-predicted.Expected) <= max(files/10, 1) {
		s.predicted++
	}
	if predicted != nil && predicted.Holds(files) {
		s.inRange++
	}
	if 4*files <= 5*ideal {
		s.nearIdeal++
	}
}

// On Tez in local mode, nothing but a run tells how many slots there are.
func TestLiveSecondDayNeedsNoProbe(t *testing.T) {
	l := newStandInLab(t, append(thousandth, "hive.execution.engine=tez")...)
	if s := l.runDaily(fittedJobs[:2], 2, 0, 50_000, scaledTarget); s.predicted < s.runs || s.nearIdeal < s.runs {
		t.Errorf("want every run predicted, and near the ideal: %+v", s)
	}
}

func TestRecurringJobs(t *testing.T) {
	if !*recurring {
		t.Skip("this needs -recurring")
	}
	for seed, jobs := range [][]recurringJob{fittedJobs, heldOutJobs} {
		for _, engine := range []string{"mr", "tez"} {
			for size, targetBytes := range map[string]int64{"small": defaultTarget, "scaled": scaledTarget} {
				t.Run(fmt.Sprintf("%s/%s/%s", []string{"fitted", "held-out"}[seed], engine, size), func(t *testing.T) {
					l := newLab(t, "hive.execution.engine="+engine)
					if targetBytes == scaledTarget {
						l.defaults = append(l.defaults, thousandth...)
					}
					s := l.runDaily(jobs, 5, uint64(seed), 100_000, targetBytes)
					if 10*s.predicted < 9*s.runs || s.nearIdeal < s.runs {
						t.Errorf("want nine runs in ten predicted, and all near the ideal: %+v", s)
					}
				})
			}
		}
	}
}
