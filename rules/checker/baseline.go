package checker

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/hive/script"
	"github.com/hiveset/hiveset/rules/report"
)

// Baseline holds the findings that a repository has accepted, so that only others fail it.
type Baseline struct {
	// dir is where the entries' paths start.
	dir    string
	counts map[baselineKey]int64
}

// isPath is false for a script's name that stands for no file, such as <stdin>.
func isPath(name string) bool { return !strings.HasPrefix(name, "<") || !strings.HasSuffix(name, ">") }

// pathOf returns a script's name in the entries.
func (b *Baseline) pathOf(name string) string {
	if isPath(name) {
		name = script.RelativePath(b.dir, name)
	}
	return strings.ToValidUTF8(name, "\uFFFD") // JSON holds no other bytes.
}

func (b *Baseline) isGone(file string) bool {
	_, err := os.Lstat(pathList{filepath.FromSlash(file)}.from(b.dir)[0])
	return errors.Is(err, fs.ErrNotExist)
}

// keyed is a finding that a baseline can hold, with the key that it would have there.
type keyed struct {
	*report.Finding
	key baselineKey
}

// findingsOf also tells, by path, whether each script of a report was checked to its end.
func (b *Baseline) findingsOf(result report.Report) (findings []keyed, finished map[string]bool) {
	paths, finished := map[string]string{}, map[string]bool{}
	for _, checked := range result.Scripts {
		paths[checked.File] = b.pathOf(checked.File)
		finished[paths[checked.File]] = true
	}
	for _, s := range result.Statements {
		for i := range s.Findings {
			f, path := &s.Findings[i], paths[s.File]
			if f.Fault != "" {
				finished[path] = false
			}
			if f.Fault != "" || f.Severity.AtLeast(report.Info) {
				findings = append(findings, keyed{f, baselineKey{path, f.Rule, f.Digest, f.Severity}})
			}
		}
	}
	return findings, finished
}

// Update replaces the entries of a report's scripts with their findings. It keeps those
// of other files that still exist, and those of a script that a fault cut short.
func (b *Baseline) Update(result report.Report) {
	findings, finished := b.findingsOf(result)
	maps.DeleteFunc(b.counts, func(key baselineKey, _ int64) bool { return finished[key.File] || b.isGone(key.File) })
	found := map[baselineKey]int64{}
	for _, f := range findings {
		found[f.key]++
	}
	maps.Copy(b.counts, found)
}

// Apply marks the findings of a report that the baseline holds, and brings the report's sums up to date.
func (b *Baseline) Apply(result *report.Report) {
	used, finished, matched := b.mark(result)
	result.Baseline = &report.BaselineUse{Matched: matched}
	for key, count := range b.counts {
		done, checked := finished[key.File]
		if done && used[key] < count || !checked && b.isGone(key.File) {
			result.Baseline.Stale++
		}
	}
}

// mark returns how much of each entry the findings have used.
func (b *Baseline) mark(result *report.Report) (used map[baselineKey]int64, finished map[string]bool, matched int64) {
	findings, finished := b.findingsOf(*result)
	// The worst choose first, so that a lesser finding does not take the entry of a worse one.
	slices.SortStableFunc(findings, func(x, y keyed) int { return y.Severity.Compare(x.Severity) })
	used = map[baselineKey]int64{}
	for _, f := range findings {
		f.Baselined = false
		for _, f.key.Severity = range []report.Severity{report.None, report.Info, report.Warning, report.Error} {
			if f.key.Severity.AtLeast(f.Severity) && used[f.key] < b.counts[f.key] {
				used[f.key]++
				f.Baselined, matched = true, matched+1
				break
			}
		}
	}
	byFile := map[string][]report.Statement{}
	for _, s := range result.Statements {
		byFile[s.File] = append(byFile[s.File], s)
	}
	for i := range result.Scripts {
		tally(&result.Scripts[i], byFile[result.Scripts[i].File])
	}
	return used, finished, matched
}
