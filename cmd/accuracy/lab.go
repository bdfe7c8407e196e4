package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hql"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

//go:embed log4j2.properties
var logSettings []byte

// lab is a server, scaled down or on YARN, that runs one statement at a time.
type lab struct {
	server    *hivetest.Server
	hdfs      *hivetest.Cluster
	yarn      *hivetest.YARN
	dir       string
	provided  map[string]bool
	databases int
	// alwaysProbe uses --probe even where statistics give a count of partitions.
	alwaysProbe bool
}

func startLab(ctx context.Context, version hivetest.Version, onHDFS bool) (*lab, error) {
	l := &lab{provided: map[string]bool{}}
	if err := l.start(ctx, version, onHDFS); err != nil {
		l.stop()
		return nil, err
	}
	return l, nil
}

func (l *lab) start(ctx context.Context, version hivetest.Version, onHDFS bool) (err error) {
	if l.dir, err = os.MkdirTemp("", "hiveset-accuracy-"); err != nil {
		return err
	}
	logFile := filepath.Join(l.dir, "log4j2.properties")
	if err := os.WriteFile(logFile, logSettings, 0o600); err != nil {
		return err
	}
	if onHDFS {
		if l.hdfs, err = hivetest.StartCluster(hivetest.HDFSOptions{BlockBytes: blockBytes}); err != nil {
			return err
		}
	}
	l.server, err = hivetest.Start(hivetest.Options{
		Version: version, Conf: scaledSite, HDFS: l.hdfs,
		JVMArgs: []string{"-Dlog4j.configurationFile=" + logFile},
	})
	if err != nil {
		return err
	}
	return l.execute(ctx, "CREATE DATABASE src")
}

func (l *lab) stop() {
	if l.server != nil {
		l.server.Stop()
	}
	if l.hdfs != nil {
		l.hdfs.Stop()
	}
	if l.yarn != nil {
		l.yarn.Stop()
	}
	_ = os.RemoveAll(l.dir)
}

func (l *lab) major() int { return hive.Version(l.server.Version).Major() }

func (l *lab) goals() report.Goals {
	if l.onYARN() {
		return report.Goals{TargetFileBytes: yarnTargetBytes}
	}
	if l.hdfs == nil {
		return scaledGoals(1, 1, l.server.Slots)
	}
	racks := map[string]bool{}
	for _, node := range l.hdfs.Nodes {
		racks[node.Rack] = true
	}
	return scaledGoals(len(l.hdfs.Nodes), len(racks), l.server.Slots)
}

func (l *lab) databaseDir(name string) string { return l.server.Warehouse + "/" + name + ".db" }

// newDatabase creates a database with a job's targets. Dropping the last run's
// partitions instead would take longer than the job.
func (l *lab) newDatabase(ctx context.Context, j job) (string, error) {
	if l.onYARN() {
		return l.resetDatabase(ctx, j)
	}
	l.databases++
	name := fmt.Sprintf("run%d", l.databases)
	return name, l.execute(ctx, fmt.Sprintf("CREATE DATABASE %s; USE %[1]s;\n%s%s", name, sets(j.site), j.tables))
}

const labUser = "accuracy"

func (l *lab) dial(ctx context.Context) (*hs2.Session, error) {
	url, err := hs2.ParseURL(l.server.URL(""))
	if err != nil {
		return nil, err
	}
	return hs2.Dial(ctx, hs2.Config{URL: url, User: labUser, Timeout: time.Hour})
}

// execute runs a script in a session of its own.
func (l *lab) execute(ctx context.Context, script string) error {
	session, err := l.dial(ctx)
	if err != nil {
		return err
	}
	return errors.Join(runScript(ctx, session, script), session.Close())
}

func runScript(ctx context.Context, session *hs2.Session, text string) error {
	script, err := hql.Read([]byte(text))
	if err != nil {
		return err
	}
	for _, statement := range script.Statements {
		if err := session.Query(ctx, statement.Text, nil); err != nil {
			return fmt.Errorf("%.60q: %w", statement.Text, err)
		}
	}
	return nil
}
