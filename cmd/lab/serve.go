package main

import (
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/hive/hivetest"
)

var stores = map[string]bench.Store{"disk": bench.Disk, "hdfs": bench.HDFS, "yarn": bench.YARN, "s3": bench.S3}

func serveFlags(flags *flag.FlagSet, options *bench.Options) run {
	setup := bench.Setup{Options: hivetest.Options{Conf: map[string]string{}}}
	hiveFlag(flags, options, hivetest.Default())
	prepare := flags.Bool("prepare", false, "fill the cache and exit")
	store := flags.String("store", "disk", "keep the warehouse on disk, hdfs or s3; yarn is an HDFS that also runs the jobs")
	flags.IntVar(&setup.Port, "port", 0, "loopback port (default: a free one)")
	flags.BoolVar(&setup.Spark, "spark", false, "offer the engine spark, on Hive 2")
	flags.BoolVar(&setup.SQLStandardAuth, "sqlauth", false, "use SQL-standard authorization")
	flags.BoolVar(&setup.Compactor, "compactor", false, "carry out ACID compactions")
	flags.Func("conf", "add `key=value` to hive-site.xml", func(pair string) error {
		key, value, _ := strings.Cut(pair, "=")
		setup.Conf[key] = value
		return nil
	})
	return func(ctx context.Context, options bench.Options) error {
		var known bool
		if setup.Version = options.Versions[0]; *prepare {
			return hivetest.Prepare(setup.Version)
		}
		if setup.Store, known = stores[*store]; !known {
			return fmt.Errorf("unknown store %q: want disk, hdfs, yarn or s3", *store)
		}
		server, err := bench.Start(setup)
		if err != nil {
			return err
		}
		defer server.Stop()
		beeline, err := hivetest.InstallBeeline(setup.Version)
		fmt.Fprintf(options.Stdout, "url        %s\nwarehouse  %s\nbeeline    %s\n", server.URL("default"), server.Warehouse, beeline)
		<-ctx.Done()
		return err
	}
}
