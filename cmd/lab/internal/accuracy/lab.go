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
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/rules/checker"
)

// lab is a server, scaled down or on YARN with Hive's own sizes.
type lab struct {
	*bench.Bench
	store       bench.Store
	alwaysProbe bool
}

func (s *Survey) startLab(version hivetest.Version, store bench.Store) (lab, error) {
	setup := bench.Setup{Version: version, Store: store, Attach: s.Server}
	if store != bench.YARN {
		setup.Conf, setup.BlockBytes = scaledSiteOf(version, store), blockBytes
		setup.LogTasks, setup.Spark = true, slices.Contains(s.Engines, conf.Spark)
	}
	b, err := bench.Start(setup)
	return lab{b, store, s.Probe}, err
}

func (l lab) onYARN() bool { return l.store == bench.YARN }
func (l lab) major() int   { return hive.Version(l.Version).Major() }

// noShortcut returns what it takes for Hive to keep every row on S3.
func (l lab) noShortcut() []conf.Pair {
	if l.store != bench.S3 {
		return nil
	}
	return []conf.Pair{{Key: conf.StoreShortcut.Name, Value: "false"}}
}

// setup returns the SETs under which sources and earlier runs are made.
func (l lab) setup() string {
	if l.onYARN() {
		return sets(engineIs(conf.Tez), conf.Pair{Key: conf.DynamicMode.Name, Value: "nonstrict"})
	}
	return sets(append(l.noShortcut(), unsorted(l.major()))...)
}

func (l lab) goals() goals {
	if l.onYARN() {
		return goals{TargetFileBytes: yarnTargetBytes}
	}
	racks := map[string]bool{}
	for _, node := range l.DataNodes {
		racks[node.Rack] = true
	}
	return goals{targetBytes, maxSplitBytes, max(len(l.DataNodes), 1), max(len(racks), 1), l.Slots}
}

// prepare gives a job's targets what they hold before today's run, and returns their database once no container runs.
func (l lab) prepare(ctx context.Context, j job) (string, error) {
	drawn := draw.Job{Sources: sourcesOf(j.script, l.setup()), Tables: draw.InNewDatabase("", sets(j.site...)+j.tables)}
	if !l.onYARN() {
		return l.Prepare(ctx, drawn)
	}
	// Sources and earlier runs take minutes to make, so those of a server that was running are used again.
	made := l.show(ctx, "TABLES IN src")
	drawn.Sources = table.Where(drawn.Sources, func(s draw.Source) bool { return !slices.Contains(made, s.Name) })
	database := strings.ReplaceAll(j.name, "-", "_")
	script := "DROP TABLE IF EXISTS t;\n" + j.tables + ";\n" + l.setup()
	for past := 0; past < today() && j.recurs(); past++ {
		script += j.scriptOn(past)
	}
	if j.recurs() && strings.Contains(fmt.Sprint(l.show(ctx, "PARTITIONS "+database+".t")), dateOf(today()-1)) {
		script = "ALTER TABLE t DROP IF EXISTS PARTITION (dt='" + dateOf(today()) + "')"
	}
	drawn.Tables.After = []string{"CREATE DATABASE IF NOT EXISTS " + database, "USE " + database, script}
	_, err := l.Prepare(ctx, drawn)
	for err == nil && l.Containers() > 0 {
		time.Sleep(200 * time.Millisecond)
		err = ctx.Err()
	}
	return database, err
}

// show returns the names that a SHOW lists, of which there are none before their database or table is made.
func (l lab) show(ctx context.Context, what string) (names []string) {
	_ = l.Execute(ctx, "", "SHOW "+what, func(row []string) error {
		names = append(names, row[0])
		return nil
	})
	return names
}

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
