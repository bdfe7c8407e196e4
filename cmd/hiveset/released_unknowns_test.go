package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// The first release did not ask how tables are stored, what a view's text is,
// which files a partition has or how they are compressed, and read no sourced file.
func TestFirstSnapshotsLeaveNewerQuestionsUnknown(t *testing.T) {
	t.Chdir(filepath.Join(releasedDir, "c9210eb"))
	const storageUnknown = "dw.raw is stored in a way that is not known"
	for name, test := range map[string]struct {
		line   string
		status int
		// says is in stdout or stderr, and never is not in stdout.
		says, never string
	}{
		"check, storage": {
			"check load.hql --partitions 4 --snapshot snapshots/load.json",
			exitFindings, storageUnknown, "mapred.max.split.size",
		},
		"check, sourced file": {
			"check newer_questions.hql --probe --snapshot snapshots/newer_questions.json",
			exitFine, "settings.hql was not read (the snapshot was made without it)", " -> ",
		},
		"prepend, storage": {
			"prepend load.hql --partitions 4 --snapshot snapshots/load.json",
			exitFindings, storageUnknown, "SET mapred.max.split.size",
		},
		"suggest, view": {
			"suggest dw.recent --into dw.by_day --engine tez --snapshot snapshots/suggest.json",
			exitFine, "the view dw.recent, whose text is not known", "SET tez.grouping",
		},
		// Two partitions of 41 files. The report needs none of the newer answers.
		"stats, view": {
			"stats dw.recent --format json --snapshot snapshots/stats.json",
			exitFine, `"files": 82,`, `"origin": "unknown"`,
		},
		"audit, file names and codecs": {
			"audit dw --skip-newer-than 0 --format hql --snapshot snapshots/audit.json",
			exitFine, "the snapshot does not tell which files it has: make a new one with --record", "OVERWRITE",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := hiveset(t, strings.Fields(test.line)...)
			if strings.Contains(got.want(t, test.status), test.never) || !strings.Contains(got.stdout+got.stderr, test.says) {
				t.Errorf("want %q and no %q\nstdout:\n%s\nstderr:\n%s", test.says, test.never, got.stdout, got.stderr)
			}
		})
	}
}
