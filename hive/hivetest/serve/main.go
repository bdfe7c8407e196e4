// Command serve runs a test HiveServer2 until it is interrupted, for trying hiveset by hand.
//
//	go run ./hive/hivetest/serve [-hive 1|2|3|4] [-port N] [-sqlauth] [-compactor] [-spark] [-hdfs | -yarn | -s3] [key=value...]
//	go run ./hive/hivetest/serve [-hive 1|2|3|4] -prepare
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/hiveset/hiveset/hive/hivetest"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "serve:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	options := hivetest.Options{Conf: map[string]string{}}
	version := flag.String("hive", string(hivetest.Default()), "Hive `version`: 1, 2, 3 or 4")
	hdfs := flag.Bool("hdfs", false, "keep the warehouse on an HDFS of four DataNodes")
	yarn := flag.Bool("yarn", false, "also run jobs in containers, on a YARN of two NodeManagers")
	s3 := flag.Bool("s3", false, "keep the warehouse on an S3 server")
	flag.BoolVar(&options.Spark, "spark", false, "offer the engine spark, on Hive 2")
	prepare := flag.Bool("prepare", false, "fill the cache and exit")
	flag.IntVar(&options.Port, "port", 0, "loopback port (default: a free one)")
	flag.BoolVar(&options.SQLStandardAuth, "sqlauth", false, "use SQL-standard authorization")
	flag.BoolVar(&options.Compactor, "compactor", false, "carry out ACID compactions")
	flag.Parse()

	if options.Version, err = hivetest.ParseVersion(*version); err != nil {
		return err
	}
	for _, pair := range flag.Args() {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return fmt.Errorf("argument %q: want key=value", pair)
		}
		options.Conf[key] = value
	}
	if *prepare {
		return hivetest.Prepare(options.Version)
	}
	if *yarn {
		if options.YARN, err = hivetest.StartYARN(hivetest.YARNOptions{Version: options.Version}); err != nil {
			return err
		}
		defer options.YARN.Stop()
		fmt.Printf("yarn       http://%s\nyarn logs  %s\nname node  http://%s\n", options.YARN.Web, options.YARN.Dir, options.YARN.HDFS.Web)
	}
	if *s3 {
		if options.S3, err = hivetest.StartS3(); err != nil {
			return err
		}
		defer options.S3.Stop()
		fmt.Println("s3        ", options.S3.Endpoint)
	}
	return serve(options, *hdfs && !*yarn)
}

func serve(options hivetest.Options, hdfs bool) (err error) {
	if hdfs {
		if options.HDFS, err = hivetest.StartCluster(hivetest.HDFSOptions{}); err != nil {
			return err
		}
		defer options.HDFS.Stop()
		fmt.Printf("hdfs       %s\nhdfs conf  %s\n", options.HDFS.URI, options.HDFS.ConfDir)
	}
	server, err := hivetest.Start(options)
	if err != nil {
		return err
	}
	defer server.Stop()
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Printf("url        %s\ndirectory  %s\nwarehouse  %s\n", server.URL("default"), server.Dir, server.Warehouse)
	if beeline, err := hivetest.InstallBeeline(options.Version); err != nil {
		fmt.Fprintln(os.Stderr, "serve: no Beeline:", err)
	} else {
		fmt.Println("beeline   ", beeline)
	}
	<-interrupted.Done()
	return nil
}
