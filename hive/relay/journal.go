package relay

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/natefinch/atomic"

	"github.com/hiveset/hiveset/hive"
)

const (
	format = 1
	// mostRunBytes holds a statement of a dozen writes. A run with more is kept without their sizes.
	mostRunBytes = 64 << 10
	timeLayout   = "20060102T150405.000000000Z"
)

// Only what is named like this is read or removed, since the user may have chosen a directory with other things in it.
var (
	jobName = regexp.MustCompile(`^job-[0-9a-f]{24}$`)
	runName = regexp.MustCompile(`^\d{8}T\d{6}\.\d{9}Z-[A-Z2-7]{8}\.json$`)
)

// stored is a run's file.
type stored struct {
	Format int `json:"hiveset_run"`
	hive.Run
}

// Journal is a directory of runs, which need not exist yet. Each is a file of its own, which
// appears whole or not at all, so writers need no lock and a kill loses only the run in hand.
type Journal struct {
	Dir string
	// Skipped, if not nil, is told of each file that cannot be used.
	Skipped func(error)
}

func (j Journal) dirOf(server, job string) string {
	return filepath.Join(j.Dir, "job-"+hive.Digest(server, job))
}

// Add keeps a run, and removes the oldest that are past the bounds.
func (j Journal) Add(run hive.Run) error {
	text, err := json.Marshal(stored{format, run})
	if len(text) > mostRunBytes {
		run.Writes = nil
		text, err = json.Marshal(stored{format, run})
	}
	if err != nil {
		return err
	}
	dir := j.dirOf(run.Server, run.Job)
	_, err = os.Stat(dir)
	isNew := err != nil
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	name := run.Started.UTC().Format(timeLayout) + "-" + rand.Text()[:8] + ".json"
	if err := atomic.WriteFile(filepath.Join(dir, name), bytes.NewReader(text)); err != nil {
		return err
	}
	if trim(dir, mostRuns); isNew {
		j.trimJobs(dir)
	}
	return nil
}

// Of returns a job's runs on a server, the oldest first.
func (j Journal) Of(server, job string) []hive.Run { return j.runsIn(j.dirOf(server, job)) }

// All returns every run, the oldest first.
func (j Journal) All() (runs []hive.Run, _ error) {
	jobs, err := names(j.Dir, jobName)
	for _, job := range jobs {
		runs = append(runs, j.runsIn(filepath.Join(j.Dir, job))...)
	}
	slices.SortStableFunc(runs, func(a, b hive.Run) int { return a.Started.Compare(b.Started) })
	return runs, err
}

// names returns, in order, the entries of a directory that match. One that does not exist has none.
func names(dir string, pattern *regexp.Regexp) (found []string, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if pattern.MatchString(entry.Name()) {
			found = append(found, entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return found, err
}

func (j Journal) runsIn(dir string) (runs []hive.Run) {
	files, err := names(dir, runName)
	j.skip(err)
	for _, name := range files {
		run, err := read(filepath.Join(dir, name))
		if j.skip(err); err == nil {
			runs = append(runs, run)
		}
	}
	return runs
}

func (j Journal) skip(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && j.Skipped != nil { // Another writer may have trimmed it.
		j.Skipped(err)
	}
}

func read(path string) (hive.Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return hive.Run{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 4*mostRunBytes)) // An editor may have indented it.
	var found stored
	err = cmp.Or(err, json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &found))
	switch {
	case found.Format > format:
		return hive.Run{}, fmt.Errorf("%s has format %d, and this hiveset reads up to %d: upgrade hiveset", path, found.Format, format)
	case err != nil || found.Format < 1 || !found.Consistent():
		return hive.Run{}, fmt.Errorf("%s is damaged: remove it", path)
	}
	return found.Run, nil
}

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
