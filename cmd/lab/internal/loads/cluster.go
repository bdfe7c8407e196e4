package loads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// cluster is one release of Hive on YARN.
type cluster struct {
	*bench.Bench
	// sourceDir keeps the sources' files from one cluster to the next.
	sourceDir string
	staged    map[string]bool
}

// warmUp has the server load the classes of a job, so that no measured run pays for that.
const warmUp = `CREATE DATABASE src;
CREATE TABLE warm (id int) PARTITIONED BY (engine string) STORED AS ORC;
SET hive.execution.engine=mr;
INSERT INTO warm PARTITION (engine='mr') VALUES (1);
SET hive.execution.engine=tez;
INSERT INTO warm PARTITION (engine='tez') VALUES (1);`

func startCluster(ctx context.Context, version hivetest.Version, sourceDir string) (*cluster, error) {
	b, err := bench.Start(bench.Setup{Options: hivetest.Options{Version: version}, Store: bench.YARN})
	if err != nil {
		return nil, err
	}
	if _, err = b.IdleCPU(ctx); err == nil {
		_, err = b.Execute(ctx, "", warmUp)
	}
	if err != nil {
		b.Stop()
		return nil, err
	}
	return &cluster{b, sourceDir, map[string]bool{}}, nil
}

var sourceName = regexp.MustCompile(`\bsrc\.(\w+)`)

// provide makes the sources that a script reads.
func (c *cluster) provide(ctx context.Context, script string) error {
	for _, match := range sourceName.FindAllStringSubmatch(script, -1) {
		if name := match[1]; !c.staged[name] {
			if err := c.stage(ctx, draw.Named(sources, name)); err != nil {
				return fmt.Errorf("making %s: %w", match[0], err)
			}
			c.staged[name] = true
		}
	}
	return nil
}

func (c *cluster) stage(ctx context.Context, source draw.Card) error {
	kept, location := filepath.Join(c.sourceDir, source.Name), c.Warehouse+"/src.db/"+source.Name
	run := func(script string) error {
		_, err := c.Execute(ctx, "", strings.NewReplacer(
			"{hits}", hitColumns, "{text}", `ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'`, "{location}", location).Replace(script))
		return err
	}
	if _, missing := os.Stat(kept); missing != nil {
		unfinished := kept + ".unfinished"
		err := cmp.Or(os.RemoveAll(unfinished), os.MkdirAll(c.sourceDir, 0o750), c.provide(ctx, source.Setup))
		if err == nil && source.Setup == "" {
			err = generate(source.Name, unfinished)
		} else if err == nil {
			err = run(source.Setup + "dfs -get {location} " + unfinished + ";\ndfs -rm -r {location};")
		}
		if err != nil {
			return err
		}
		if err := os.Rename(unfinished, kept); err != nil {
			return err
		}
	}
	if err := c.upload(ctx, kept, location); err != nil {
		return err
	}
	return run(source.Script)
}

// upload copies a directory to HDFS in several sessions, since one spends its time waiting for each file's replicas.
func (c *cluster) upload(ctx context.Context, dir, location string) error {
	const sessions = 16
	entries, err := os.ReadDir(dir)
	if err == nil {
		_, err = c.Execute(ctx, "", "dfs -mkdir -p "+location)
	}
	if err != nil {
		return err
	}
	shares := make([][]string, min(sessions, len(entries)))
	for i, entry := range entries {
		shares[i%sessions] = append(shares[i%sessions], filepath.Join(dir, entry.Name()))
	}
	faults := make([]error, len(shares))
	var uploads sync.WaitGroup
	for i, paths := range shares {
		uploads.Go(func() { _, faults[i] = c.Execute(ctx, "", "dfs -put -d "+strings.Join(paths, " ")+" "+location) })
	}
	uploads.Wait()
	return errors.Join(faults...)
}

// database is where each load writes its target.
const database = "dw"

// prepare gives a load its sources and an empty target.
func (c *cluster) prepare(ctx context.Context, l load) error {
	if err := c.provide(ctx, l.Script); err != nil {
		return err
	}
	_, err := c.Execute(ctx, "", strings.ReplaceAll(
		"DROP DATABASE IF EXISTS {db} CASCADE;\nCREATE DATABASE {db};\nUSE {db};\n", "{db}", database)+l.Setup)
	return err
}

// url starts a session on the load's engine.
func (c *cluster) url(l load) string {
	return c.URL(database) + "?hive.execution.engine=" + string(l.Engine)
}

// flags are all that hiveset is told. It could ask for the cluster's size, but a busy machine answers too late.
func (c *cluster) flags(l load) []string {
	flags := []string{"--no-history", "--slots", strconv.Itoa(c.Slots), "--nodes", "4", "--racks", "2"}
	if l.Partitions > 0 {
		flags = append(flags, "--partitions", strconv.Itoa(l.Partitions))
	}
	return flags
}

// tuned returns the way that hiveset chooses for a load.
func (c *cluster) tuned(ctx context.Context, l load) (way, error) {
	if err := cmp.Or(c.prepare(ctx, l), c.Save(bench.ScriptName, l.Script)); err != nil {
		return way{}, err
	}
	script, err := c.Ask(ctx, c.url(l), "prepend", append(c.flags(l), bench.ScriptName)...)
	if err != nil {
		return way{}, err
	}
	return l.asPrepended(script)
}

// fullRead returns a query that reads every value of the target, and gives one answer for the same rows in any order.
func (c *cluster) fullRead(ctx context.Context) (string, error) {
	// Hive 3 takes hash(*) for 0 here. A plain sum of hashes would miss values swapped between rows.
	columns, err := c.Execute(ctx, database, "SHOW COLUMNS IN t")
	return "SELECT count(*), sum(hash(" + strings.Join(slices.Concat(columns...), ", ") + ") % 1000003) FROM t", err
}

// measure runs a load one way, and then reads its target in another session, under Hive's defaults.
func (c *cluster) measure(ctx context.Context, l load, w way) (r run, err error) {
	if err := c.prepare(ctx, l); err != nil {
		return r, err
	}
	fullRead, err := c.fullRead(ctx)
	if err != nil {
		return r, err
	}
	engine := "SET hive.execution.engine=" + string(l.Engine) + ";\n"
	r.Load, err = c.meter(ctx, func() error {
		if w.Relay {
			out, err := c.Beeline(ctx, c.url(l), l.Script, c.flags(l)...)
			r.Relayed = relayLine.FindAllString(out.Stderr, -1)
			return err
		}
		_, err := c.Execute(ctx, database, engine+w.script(l))
		return err
	})
	if bench.Refused(err) {
		r.Failure = fmt.Sprintf("%.2000s", err)
		return r, nil
	}
	if err != nil {
		return r, err
	}
	r.Read, err = c.meter(ctx, func() error {
		rows, err := c.Execute(ctx, database, engine+fullRead)
		r.Rows = strings.Join(slices.Concat(rows...), " ")
		return err
	})
	if err != nil {
		return r, err
	}
	counts, err := c.Execute(ctx, "", "dfs -ls -R "+c.Warehouse+"/"+database+".db/t")
	for _, line := range counts {
		if fields := strings.Fields(line[0]); strings.HasPrefix(line[0], "-") {
			size, _ := strconv.ParseInt(fields[4], 10, 64)
			r.Files, r.Bytes = r.Files+1, r.Bytes+size
		}
	}
	return r, err
}

var relayLine = regexp.MustCompile(`(?m)hiveset: .*`)

// meter returns what the cluster uses from before an action until its last container has ended.
func (c *cluster) meter(ctx context.Context, action func() error) (usage, error) {
	before, err := c.IdleCPU(ctx)
	if err != nil {
		return usage{}, err
	}
	began, offset := time.Now(), c.LogOffset()
	failure := action()
	used := usage{WallSeconds: time.Since(began).Seconds()}
	after, err := c.IdleCPU(ctx)
	used.CPU = after.Since(before)
	for _, ran := range c.Jobs(offset) {
		used.Jobs = append(used.Jobs, job{ran.Mappers, ran.Reducers, ran.Merge, ran.CPUMillis, ran.Vertices})
	}
	return used, cmp.Or(err, failure)
}
