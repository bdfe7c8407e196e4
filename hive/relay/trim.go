package relay

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	mostRuns = 60
	mostJobs = 1000
	// oneOffAge is added to the age of a job that has run once, so that queries typed today do not push out a monthly load.
	oneOffAge = 45 * 24 * time.Hour
	// abandonedAge is far longer than any write takes.
	abandonedAge = time.Hour
)

// unfinishedName matches what a writer that was killed has left.
var unfinishedName = regexp.MustCompile(`^\d{8}T\d{6}\.\d{9}Z-[A-Z2-7]{8}\.json\d+$`)

// trim leaves a job its latest runs. What it fails to remove, the next run will.
func trim(dir string, keep int) {
	runs, _ := names(dir, runName)
	for _, name := range runs[:max(len(runs)-keep, 0)] {
		_ = os.Remove(filepath.Join(dir, name))
	}
	unfinished, _ := names(dir, unfinishedName)
	for _, name := range unfinished {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && time.Since(info.ModTime()) > abandonedAge {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

// trimJobs removes the jobs that have not run for longest, but never the one in spared.
func (j Journal) trimJobs(spared string) {
	jobs, _ := names(j.Dir, jobName)
	excess := len(jobs) - mostJobs
	if excess <= 0 {
		return
	}
	jobs = slices.DeleteFunc(jobs, func(job string) bool { return job == filepath.Base(spared) })
	lastRun := map[string]time.Time{}
	for _, job := range jobs {
		runs, _ := names(filepath.Join(j.Dir, job), runName)
		if len(runs) > 0 {
			lastRun[job], _ = time.Parse(timeLayout, runs[len(runs)-1][:len(timeLayout)])
		} else if info, err := os.Stat(filepath.Join(j.Dir, job)); err == nil {
			lastRun[job] = info.ModTime() // Another writer may be about to fill it.
		}
		if len(runs) == 1 {
			lastRun[job] = lastRun[job].Add(-oneOffAge)
		}
	}
	slices.SortFunc(jobs, func(a, b string) int { return lastRun[a].Compare(lastRun[b]) })
	for _, job := range jobs[:excess] {
		trim(filepath.Join(j.Dir, job), 0)
		_ = os.Remove(filepath.Join(j.Dir, job))
	}
}
