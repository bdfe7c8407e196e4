package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/rules/report"
)

//go:embed log4j2.properties
var logSettings []byte

//go:embed log4j.properties
var hive1LogSettings []byte

// store is where a scaled-down lab keeps its warehouse.
type store int

const (
	localDisk store = iota
	inHDFS
	inS3
)

// lab is a server, scaled down or on YARN, that runs one statement at a time.
type lab struct {
	server    *hivetest.Server
	hdfs      *hivetest.Cluster
	s3        *hivetest.S3
	yarn      *hivetest.YARN
	dir       string
	provided  map[string]bool
	databases int
	// alwaysProbe uses --probe even where statistics give a count of partitions.
	alwaysProbe bool
}

func startLab(ctx context.Context, version hivetest.Version, where store, spark bool) (*lab, error) {
	l := &lab{provided: map[string]bool{}}
	if err := l.start(ctx, version, where, spark); err != nil {
		l.stop()
		return nil, err
	}
	return l, nil
}

func (l *lab) start(ctx context.Context, version hivetest.Version, where store, spark bool) (err error) {
	if l.dir, err = os.MkdirTemp("", "hiveset-accuracy-"); err != nil {
		return err
	}
	logFile := filepath.Join(l.dir, "log4j2.properties")
	settings, logFlag, site := logSettings, "-Dlog4j.configurationFile=", maps.Clone(scaledSite)
	if version == hivetest.Hive1 {
		settings, logFlag = hive1LogSettings, "-Dlog4j.configuration=file:"
		site["hive.enforce.bucketing"], site["hive.enforce.sorting"] = "true", "true"
		site[conf.SupportsSubdirectories] = "true"
		delete(site, autogatherKey)
	}
	if err := os.WriteFile(logFile, settings, 0o600); err != nil {
		return err
	}
	switch where {
	case inHDFS:
		l.hdfs, err = hivetest.StartCluster(hivetest.HDFSOptions{BlockBytes: blockBytes})
	case inS3:
		site[conf.S3BlockSize.Name] = strconv.Itoa(blockBytes)
		l.s3, err = hivetest.StartS3()
	}
	if err != nil {
		return err
	}
	l.server, err = hivetest.Start(hivetest.Options{
		Version: version, Conf: site, HDFS: l.hdfs, S3: l.s3, Spark: spark,
		JVMArgs: []string{logFlag + logFile},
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
	if l.s3 != nil {
		l.s3.Stop()
	}
	if l.yarn != nil {
		l.yarn.Stop()
	}
	_ = os.RemoveAll(l.dir)
}

// noShortcut returns what it takes for Hive to keep every row on S3.
func (l *lab) noShortcut() []conf.Pair {
	if l.s3 == nil {
		return nil
	}
	return []conf.Pair{{Key: conf.StoreShortcut.Name, Value: "false"}}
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
