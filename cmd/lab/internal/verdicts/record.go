package verdicts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/checker"
	"github.com/hiveset/hiveset/rules/report"
)

// A script's record is its outcome and the snapshot that check took. The script itself is drawn again.
func outcomeOf(dir string, s script) string  { return recordOf(dir, s) + ".json" }
func snapshotOf(dir string, s script) string { return recordOf(dir, s) + ".snapshot.json" }

// recordOf is absolute, since hiveset runs in another directory.
func recordOf(dir string, s script) string {
	path, _ := filepath.Abs(filepath.Join(dir, fmt.Sprintf("%s-%d-%d", s.version, s.seed, s.index)))
	return path
}

func (s *Survey) save(r result) error {
	if s.Save == "" {
		return nil
	}
	text, err := json.Marshal(r.outcome)
	return errors.Join(err, bench.WriteFile(outcomeOf(s.Save, r.script), string(text)+"\n"))
}

// replay checks the scripts that have a record against their snapshots. The relay's outcome is the recorded one.
func (s *Survey) replay(ctx context.Context, o bench.Options, version hivetest.Version) (results []result, _ error) {
	for _, drawn := range s.draw(o, version) {
		r := result{script: drawn}
		text, err := os.ReadFile(outcomeOf(s.Replay, drawn))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = json.Unmarshal(text, &r.outcome)
		}
		if err == nil {
			r.report, err = checkAgainst(ctx, snapshotOf(s.Replay, drawn), drawn)
		}
		if err != nil {
			return results, fmt.Errorf("%s: %w", drawn, err)
		}
		if r.report.FailsAsWritten(report.Error) {
			r.status = 1
		}
		results = append(results, r)
	}
	if len(results) == 0 {
		return nil, fmt.Errorf("%s has no record of Hive %s and seed %d", s.Replay, version, o.Seed)
	}
	return results, nil
}

func checkAgainst(ctx context.Context, snapshot string, drawn script) (report.Report, error) {
	noVariable := func(string) (string, bool) { return "", false }
	c, err := checker.Open(ctx, checker.Config{Snapshot: snapshot, Project: &checker.Project{}, LookupEnv: noVariable})
	if err != nil {
		return report.Report{}, err
	}
	defer c.Close()
	return c.Check(ctx, bench.ScriptName, []byte(drawn.Script))
}
