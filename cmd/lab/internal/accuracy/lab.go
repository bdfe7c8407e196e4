package accuracy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/checker"
)

// lab is a server at one of the scales.
type lab struct {
	*bench.Bench
	store bench.Store
	// saved is a directory of records, or "". A job that has one there keeps its runs, and gets only a new snapshot.
	saved string
	// alwaysProbe gives hiveset --probe even where statistics give a count of partitions.
	alwaysProbe bool
}

func serverOf(version hivetest.Version, store bench.Store, engines []conf.Engine) bench.Setup {
	site := scaledDown.site
	switch {
	case store == bench.YARN:
		return bench.Setup{Options: hivetest.Options{Version: version}, Store: store}
	case store == bench.S3:
		site += settings("S3")
	case version == hivetest.Hive1:
		site += settings("Hive 1")
	}
	setup := bench.Setup{
		Options: hivetest.Options{Version: version, Conf: map[string]string{}, Spark: slices.Contains(engines, conf.Spark)},
		Store:   store, BlockBytes: scaledBlockBytes, LogTasks: true,
	}
	for _, pair := range pairsOf(site) {
		setup.Conf[pair.Key] = pair.Value
	}
	if version == hivetest.Hive1 {
		delete(setup.Conf, "hive.stats.column.autogather") // It has no such key.
	}
	return setup
}

func (l lab) onYARN() bool { return l.store == bench.YARN }

// unsorted returns the SET that turns off sorted dynamic partitioning.
func (l lab) unsorted() string {
	key, _, off := hive.Server{Version: hive.Version(l.Version)}.SortKey()
	return set(key.Name, off)
}

// noShortcut returns what it takes for Hive to keep every row on S3.
func (l lab) noShortcut() string {
	if l.store != bench.S3 {
		return ""
	}
	return set(conf.StoreShortcut.Name, "false")
}

func (l lab) goals() goals {
	if l.onYARN() {
		return goals{TargetFileBytes: yarnTargetBytes}
	}
	racks := map[string]bool{}
	for _, node := range l.DataNodes {
		racks[node.Rack] = true
	}
	return goals{scaledTargetBytes, scaledMaxSplitBytes, max(len(l.DataNodes), 1), max(len(racks), 1), l.Slots}
}

// prepare gives a job's targets what they hold before today's run, and returns their database once no container runs.
func (l lab) prepare(ctx context.Context, j job) (string, error) {
	if !l.onYARN() {
		sources := sourcesOf(j.Script, l.noShortcut()+l.unsorted())
		return l.Prepare(ctx, draw.Job{Sources: sources, Tables: draw.InNewDatabase("", j.Setup)})
	}
	// These targets are too large to leave one behind for each run, so a job keeps its database.
	database, loading := strings.ReplaceAll(j.Name, "-", "_"), settings("loading on YARN")
	fresh := draw.Fixture{Before: []string{"CREATE DATABASE IF NOT EXISTS " + database, "USE " + database}}
	fresh.After = []string{"DROP TABLE IF EXISTS t", j.Setup}
	drawn := draw.Job{Sources: sourcesOf(j.Script, loading), Tables: fresh}
	if j.recurs() {
		// Earlier runs take minutes, so they are made once, as a source is.
		for past := range today() {
			fresh.After = append(fresh.After, loading+j.scriptOn(past))
		}
		drawn.Sources = append(drawn.Sources, draw.Source{Name: database, Draw: func() draw.Fixture { return fresh }})
		dropToday := "ALTER TABLE t DROP IF EXISTS PARTITION (dt='" + dateOf(today()) + "')"
		drawn.Tables = draw.Fixture{Before: []string{"USE " + database, dropToday}}
	}
	_, err := l.Prepare(ctx, drawn)
	for err == nil && l.Containers() > 0 {
		time.Sleep(200 * time.Millisecond)
		err = ctx.Err()
	}
	return database, err
}

// measure asks hiveset about a job, and then runs it under each set of settings.
func (l lab) measure(ctx context.Context, j job, chosen []settingSet) (*record, error) {
	r := &record{
		Job: j.Name, Version: l.Version, Engine: j.Engine, HeldOut: j.HeldOut, OnYARN: l.onYARN(), OnS3: l.store == bench.S3,
		Script: j.scriptOn(today()), Goals: l.goals(), Runs: map[settingSet]*run{},
	}
	start := set(conf.ExecutionEngine.Name, string(j.Engine)) + j.site()
	if j.Unsorted {
		start += l.unsorted()
	}
	scripts, err := l.consult(ctx, j, start, r)
	if err != nil {
		return nil, err
	}
	if earlier, err := loadRecord(r.path(l.saved)); l.saved != "" && err == nil && earlier.Script == r.Script {
		r.Runs = earlier.Runs
		return r, nil
	}
	for _, set := range chosen {
		if set == recipe && l.onYARN() && !j.SmallFiles {
			continue // The recipe is advice for small files, and a run takes minutes.
		}
		if r.Runs[set], err = l.observe(ctx, j, start, scripts[set]); err != nil {
			return nil, fmt.Errorf("%s: %w", set, err)
		}
	}
	if run := r.Runs[defaults]; run != nil && run.KilledBy != "" {
		r.Runs[lifted], err = l.observe(ctx, j, start+settings("lifted limits")+l.noShortcut(), r.Script)
	}
	return r, err
}

// consult returns the script of each set of settings, and records what hiveset asked of the server.
func (l lab) consult(ctx context.Context, j job, start string, r *record) (map[settingSet]string, error) {
	database, err := l.prepare(ctx, j)
	if err != nil {
		return nil, err
	}
	open := func() (*checker.Checker, error) {
		config := r.config()
		config.URL, config.User, config.HiveConf = l.URL(database), bench.User, pairsOf(start)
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

	scripts := map[settingSet]string{defaults: r.Script}
	if scripts[recipe], err = withRecipe(r.Script, verdict, scaleOf(r.OnYARN).recipe); err != nil {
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
