// Package bench runs the jobs of every comparison: it starts a real server, stages a job's tables on it,
// and runs scripts there in a session, in Beeline or through hiveset.
package bench

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
)

//go:embed log4j2.properties
var taskLog []byte

//go:embed log4j.properties
var hive1TaskLog []byte

// Store is where a server keeps its warehouse.
type Store int

// The stores. YARN brings an HDFS, and runs the jobs.
const (
	Disk Store = iota
	// Mounted is the local disk under viewfs, which keeps the directory's name out of Hive's answers.
	Mounted
	// DiskAndS3 is the local disk, on a server that can reach S3 too.
	DiskAndS3
	S3
	HDFS
	YARN
)

// Setup says what server to start.
type Setup struct {
	hivetest.Options
	Store Store
	// BlockBytes is the block size of the store HDFS.
	BlockBytes int64
	// LogTasks logs each split that a task reads, and each file that it opens.
	LogTasks bool
}

// Bench is a server that runs one job at a time.
type Bench struct {
	*hivetest.Server
	// DataNodes are those of the store HDFS.
	DataNodes []hivetest.DataNode

	scratch string
	stops   []func()
	// staged holds the outcome of each attempt to make a source.
	staged    map[string]error
	databases int
}

// Start returns a running server, which the caller must stop.
func Start(setup Setup) (*Bench, error) {
	scratch, err := os.MkdirTemp("", "hiveset-lab-")
	if err != nil {
		return nil, err
	}
	b := &Bench{scratch: scratch, staged: map[string]error{}}
	if err := b.start(setup); err != nil {
		b.Stop()
		return nil, err
	}
	return b, nil
}

func (b *Bench) start(setup Setup) (err error) {
	options := setup.Options
	options.Conf = maps.Clone(setup.Conf)
	if setup.LogTasks {
		settings, flag, file := taskLog, "-Dlog4j.configurationFile=", filepath.Join(b.scratch, "log4j2.properties")
		if setup.Version == hivetest.Hive1 {
			settings, flag = hive1TaskLog, "-Dlog4j.configuration=file:"
		}
		if err := os.WriteFile(file, settings, 0o600); err != nil {
			return err
		}
		options.JVMArgs = []string{flag + file}
	}
	var warehouse string
	switch setup.Store {
	case Mounted:
		warehouse = filepath.Join(b.scratch, "warehouse")
		options.Conf["hive.metastore.warehouse.dir"] = "viewfs://demo/warehouse"
		options.CoreConf = map[string]string{"fs.viewfs.mounttable.demo.link./warehouse": "file://" + warehouse}
		err = os.Mkdir(warehouse, 0o750)
	case DiskAndS3:
		warehouse = filepath.Join(b.scratch, "warehouse")
		options.Conf["hive.metastore.warehouse.dir"] = "file:" + warehouse
		fallthrough
	case S3:
		if options.S3, err = hivetest.StartS3(); err == nil {
			b.stops = append(b.stops, options.S3.Stop)
		}
	case HDFS:
		if options.HDFS, err = hivetest.StartCluster(hivetest.HDFSOptions{BlockBytes: setup.BlockBytes}); err == nil {
			b.stops, b.DataNodes = append(b.stops, options.HDFS.Stop), options.HDFS.Nodes
		}
	case YARN:
		if options.YARN, err = hivetest.StartYARN(hivetest.YARNOptions{Version: setup.Version}); err == nil {
			b.stops = append(b.stops, options.YARN.Stop)
		}
	}
	if err != nil {
		return err
	}
	if b.Server, err = hivetest.Start(options); err == nil {
		b.stops, b.Warehouse = append(b.stops, b.Server.Stop), cmp.Or(warehouse, b.Warehouse)
	}
	return err
}

// Stop ends what Start started, and removes its files.
func (b *Bench) Stop() {
	for _, stop := range slices.Backward(b.stops) {
		stop()
	}
	_ = os.RemoveAll(b.scratch)
}

// Options are what the comparisons share of their flags and streams.
type Options struct {
	Versions []hivetest.Version
	Seed     uint64
	// Only, unless empty, holds the numbers of the only cases to run.
	Only           []int
	Stdout, Stderr io.Writer
}

const (
	// caseDeadline is several times what the slowest case takes.
	caseDeadline = time.Hour
	// mostFaults in a row end a run, since the server is then likely to be gone.
	mostFaults = 10
)

// Each runs cases in turn on a server of their own, and prints a line of progress for each.
// One fault fails the run, but costs no other case.
func Each[C, R fmt.Stringer](
	ctx context.Context, progress io.Writer, setup Setup, cases iter.Seq[C], run func(context.Context, *Bench, C) (R, error),
) (results []R, faults error) {
	var b *Bench
	inARow := 0
	for c := range cases {
		if ctx.Err() != nil || inARow == mostFaults {
			break
		}
		if b == nil {
			if b, faults = Start(setup); faults != nil {
				break
			}
			defer b.Stop()
		}
		began := time.Now()
		limited, cancel := context.WithTimeout(ctx, caseDeadline)
		result, err := run(limited, b, c)
		cancel()
		if err == nil {
			results, inARow = append(results, result), 0
			fmt.Fprintf(progress, "%s, %.1f s: %s\n", c, time.Since(began).Seconds(), result)
		} else {
			faults, inARow = errors.Join(faults, fmt.Errorf("%s: %w", c, err)), inARow+1
			fmt.Fprintf(progress, "%s: %s\n", c, err)
		}
	}
	return results, errors.Join(faults, ctx.Err())
}
