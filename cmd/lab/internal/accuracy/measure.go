package accuracy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/checker"
)

// measure asks hiveset about a job, and then runs it under each set of settings.
func (l lab) measure(ctx context.Context, j job, chosen []SettingSet) (*record, error) {
	r := &record{
		Job: j.name, Version: l.Version, Engine: j.engine, HeldOut: j.heldOut(), OnYARN: l.onYARN(), OnS3: l.store == bench.S3,
		Script: j.scriptOn(today()), Goals: l.goals(), Runs: map[SettingSet]*run{},
	}
	start := j.start(l.major())
	scripts, err := l.consult(ctx, j, start, r)
	if err != nil {
		return nil, err
	}
	for _, set := range chosen {
		if set == recipe && l.onYARN() && !j.smallFiles {
			continue // The recipe is advice for small files, and a run takes minutes.
		}
		if r.Runs[set], err = l.observe(ctx, j, start, scripts[set]); err != nil {
			return nil, fmt.Errorf("%s: %w", set, err)
		}
	}
	if run := r.Runs[defaults]; run != nil && run.KilledBy != "" {
		r.Runs[lifted], err = l.observe(ctx, j, slices.Concat(start, liftedLimits, l.noShortcut()), r.Script)
	}
	return r, err
}

// consult returns the script of each set of settings, and records what hiveset asked of the server.
func (l lab) consult(ctx context.Context, j job, start []conf.Pair, r *record) (map[SettingSet]string, error) {
	database, err := l.prepare(ctx, j)
	if err != nil {
		return nil, err
	}
	open := func() (*checker.Checker, error) {
		config := r.config()
		config.URL, config.User, config.HiveConf = l.URL(database), bench.User, start
		return checker.Open(ctx, config)
	}
	first, err := open()
	if err != nil {
		return nil, err
	}
	verdict, err := check(ctx, first, r.Script)
	if err := cmp.Or(err, first.Close()); err != nil {
		return nil, err
	}
	r.Probe = l.alwaysProbe || needsProbe(verdict) && !l.onYARN()
	c, err := open()
	if err != nil {
		return nil, err
	}
	defer c.Close()

	scripts := map[SettingSet]string{defaults: r.Script}
	if scripts[recipe], err = withRecipe(r.Script, verdict, l.recipe()); err != nil {
		return nil, err
	}
	if scripts[ours], _, err = tune(ctx, c, r.Script); err != nil {
		return nil, err
	}
	// A later model may choose other settings, and must still be able to judge these.
	if _, err := check(ctx, c, scripts[ours]); err != nil {
		return nil, err
	}
	var snapshot bytes.Buffer
	err = c.Record(ctx, &snapshot)
	// Records are shared, and a temporary directory's name is of no use to others.
	r.Snapshot = bytes.ReplaceAll(snapshot.Bytes(), []byte(l.Dir), nil)
	r.Snapshot = bytes.ReplaceAll(r.Snapshot, []byte("/"+filepath.Base(l.Dir)), nil) // On HDFS it stands alone.
	return scripts, err
}
