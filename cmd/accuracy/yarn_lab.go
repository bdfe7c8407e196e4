package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// startYARNLab starts a cluster with Hive's own sizes, unless dir names a server that runs on one.
func startYARNLab(ctx context.Context, version hivetest.Version, dir string) (_ *lab, err error) {
	l := &lab{provided: map[string]bool{}}
	if dir != "" {
		l.server, err = hivetest.Attach(dir)
	} else if l.yarn, err = hivetest.StartYARN(hivetest.YARNOptions{Version: version}); err == nil {
		l.server, err = hivetest.Start(hivetest.Options{YARN: l.yarn})
	}
	if err == nil && !l.onYARN() {
		err = fmt.Errorf("the server in %s does not run on YARN", dir)
	}
	if err == nil {
		err = l.findSources(ctx)
	}
	if err != nil {
		l.stop()
		return nil, err
	}
	return l, nil
}

func (l *lab) onYARN() bool { return l.server.YARNDir != "" }

func (l *lab) findSources(ctx context.Context) error {
	if err := l.execute(ctx, "CREATE DATABASE IF NOT EXISTS src"); err != nil {
		return err
	}
	tables, err := l.column(ctx, "SHOW TABLES IN src")
	for _, table := range tables {
		l.provided[table] = true
	}
	return err
}

func (l *lab) column(ctx context.Context, query string) (values []string, err error) {
	session, err := l.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	err = session.Query(ctx, query, func(row []string) error {
		values = append(values, row[0])
		return nil
	})
	return values, err
}

// setup returns the settings under which sources and earlier runs are made.
func (l *lab) setup() []conf.Pair {
	if l.onYARN() {
		return []conf.Pair{{Key: conf.ExecutionEngine.Name, Value: string(conf.Tez)}, {Key: conf.DynamicMode.Name, Value: "nonstrict"}}
	}
	return append(l.noShortcut(), unsorted(l.major()))
}

// resetDatabase gives a job's target what it holds before today's run: nothing,
// or a recurring job's earlier runs, which are made once.
func (l *lab) resetDatabase(ctx context.Context, j job) (string, error) {
	name := strings.ReplaceAll(j.name, "-", "_")
	script := fmt.Sprintf("CREATE DATABASE IF NOT EXISTS %s; USE %[1]s;\n", name)
	if j.recurs() {
		made, _ := l.column(ctx, "SHOW PARTITIONS "+name+".t") // At first there is no table.
		if slices.ContainsFunc(made, func(p string) bool { return strings.Contains(p, dateOf(today()-1)) }) {
			return name, l.execute(ctx, script+fmt.Sprintf("ALTER TABLE t DROP IF EXISTS PARTITION (dt='%s')", dateOf(today())))
		}
	}
	script += "DROP TABLE IF EXISTS t;\n" + j.tables + ";\n" + sets(l.setup())
	for past := 0; past < today() && j.recurs(); past++ {
		script += j.scriptOn(past)
	}
	return name, l.execute(ctx, script)
}

// scan reads all of today's output back, and returns a checksum of the rows and the time
// that took. It runs inside the server, since starting containers would take longer than the reading.
func (l *lab) scan(ctx context.Context, j job, database string) (checksum string, millis int64, err error) {
	// Hive's hash is linear, so a plain sum would miss values swapped between rows.
	query := "SELECT concat(count(*), ' rows ', sum(crc32(CAST(hash(*) AS STRING)))) FROM " + database + ".t"
	if j.recurs() {
		query += " WHERE dt = '" + dateOf(today()) + "'"
	}
	session, err := l.dial(ctx)
	if err != nil {
		return "", 0, err
	}
	defer session.Close()
	if err := runScript(ctx, session, "SET hive.execution.engine=mr; SET mapreduce.framework.name=local; SET mapreduce.task.io.sort.mb=8"); err != nil {
		return "", 0, err
	}
	began := time.Now()
	err = session.Query(ctx, query, func(row []string) error {
		checksum = row[0]
		return nil
	})
	return checksum, time.Since(began).Milliseconds(), err
}

// awaitIdle returns once no container runs, so that each job finds all slots free.
func (l *lab) awaitIdle(ctx context.Context) error {
	for l.onYARN() && l.server.Containers() > 0 && ctx.Err() == nil {
		time.Sleep(200 * time.Millisecond)
	}
	return ctx.Err()
}
