package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
)

const (
	hours      = 24
	collectors = 100 // each writes one file an hour
	countries  = 60
	rowBytes   = 200
)

// The day that load.hql loads.
var (
	midnight = time.Date(2024, time.November, 29, 0, 0, 0, 0, time.Local)
	day      = midnight.Format(time.DateOnly)
)

// startServer starts Hive 3, which unlike Hive 4 does not sort dynamic partitions by itself.
// A viewfs mount keeps the local directory's name out of the recording.
func startServer(root string) (*hivetest.Server, error) {
	return hivetest.Start(hivetest.Options{
		Version:  hivetest.Hive3,
		CoreConf: map[string]string{"fs.viewfs.mounttable.demo.link./warehouse": "file://" + root},
		Conf:     map[string]string{"hive.metastore.warehouse.dir": "viewfs://demo/warehouse"},
	})
}

// startCluster starts a YARN and an HDFS of four nodes. They only answer for their size.
func startCluster() (*hivetest.YARN, error) {
	return hivetest.StartYARN(hivetest.YARNOptions{
		Version: hivetest.Hive4, Nodes: 4, Conf: map[string]string{"yarn.nodemanager.resource.memory-mb": "65536"},
	})
}

// fillWarehouse makes the demo's tables. Hive takes its column statistics from a few real
// rows. The files then grow to their sizes as sparse files, which take no room on the disk.
func fillWarehouse(ctx context.Context, server *hivetest.Server, root string) error {
	url, err := hs2.ParseURL(server.URL("default"))
	if err != nil {
		return err
	}
	session, err := hs2.Dial(ctx, hs2.Config{URL: url, User: user})
	if err != nil {
		return err
	}
	defer session.Close()
	run := func(statements ...string) error {
		for _, statement := range statements {
			if err := session.Query(ctx, statement, nil); err != nil {
				return fmt.Errorf("%s: %w", statement, err)
			}
		}
		return nil
	}

	const columns = "user_id BIGINT, url STRING, referrer STRING, clicked_at TIMESTAMP"
	source := filepath.Join(root, "ods.db", "clicks", "dt="+day)
	if err := errors.Join(
		run("CREATE DATABASE ods", "CREATE DATABASE dw",
			"CREATE EXTERNAL TABLE ods.clicks ("+columns+", country STRING) PARTITIONED BY (dt STRING, hr STRING)"+
				` ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'`,
			"CREATE TABLE dw.clicks ("+columns+") PARTITIONED BY (dt STRING, country STRING) STORED AS ORC"),
		writeRows(source),
	); err != nil {
		return err
	}
	const analyze = "ANALYZE TABLE ods.clicks PARTITION (dt, hr) COMPUTE STATISTICS"
	if err := run("MSCK REPAIR TABLE ods.clicks", analyze+" FOR COLUMNS country"); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for hour := range hours {
		bytes, err := growClicks(source, hour, random)
		if err != nil {
			return err
		}
		err = run(fmt.Sprintf("ALTER TABLE ods.clicks PARTITION (dt='%s', hr='%02d') UPDATE STATISTICS SET ('numRows'='%d', 'rawDataSize'='%d')",
			day, hour, bytes/rowBytes, bytes))
		if err != nil {
			return err
		}
	}
	if err := errors.Join(
		writeOrders(filepath.Join(root, "dw.db", "orders"), random), writeEarlierRuns(filepath.Join(root, "dw.db", "clicks"), random),
	); err != nil {
		return err
	}
	return run(analyze+" NOSCAN", "MSCK REPAIR TABLE dw.clicks",
		"CREATE TABLE dw.orders (order_id BIGINT, user_id BIGINT, total DECIMAL(12,2)) PARTITIONED BY (dt STRING) STORED AS PARQUET",
		"MSCK REPAIR TABLE dw.orders")
}

func logFile(source string, hour, collector int) string {
	return filepath.Join(source, fmt.Sprintf("hr=%02d", hour), fmt.Sprintf("collector-%03d.log", collector))
}

func country(rank int) string { return fmt.Sprintf("%c%c", 'A'+rank/26, 'A'+rank%26) }

func writeRows(source string) error {
	var rows strings.Builder
	for i := range countries {
		fmt.Fprintf(&rows, "%d\t/\t-\t%s 00:00:00\t%s\n", i, day, country(i))
	}
	for hour := range hours {
		path := logFile(source, hour, 0)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(rows.String()), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// growClicks gives an hour's files their sizes, which peak in the evening, and returns their sum.
func growClicks(source string, hour int, random *rand.Rand) (total int64, err error) {
	const medianBytes, peakHour = 185e6, 20
	traffic := 1 + 0.7*math.Cos(2*math.Pi*float64(hour-peakHour)/hours)
	for collector := range collectors {
		bytes := logNormal(random, medianBytes*traffic)
		if err := sparseFile(logFile(source, hour, collector), bytes, midnight.Add(time.Duration(hour+1)*time.Hour)); err != nil {
			return 0, err
		}
		total += bytes
	}
	return total, nil
}

// writeEarlierRuns leaves what three nights' loads would, in which each of a few writers saw every country.
func writeEarlierRuns(table string, random *rand.Rand) (err error) {
	const nights, writers, largestCountry = 3, 12, 12e9
	for night := range nights {
		loaded, traffic := midnight.AddDate(0, 0, night-nights), 0.9+0.2*random.Float64()
		for rank := range countries {
			partition := filepath.Join(table, "dt="+loaded.Format(time.DateOnly), "country="+country(rank))
			for writer := range writers {
				bytes := int64(largestCountry * traffic * (0.9 + 0.2*random.Float64()) / float64(rank+1) / writers)
				err = errors.Join(err, sparseFile(filepath.Join(partition, fmt.Sprintf("%06d_0", writer)), bytes, loaded.AddDate(0, 0, 1)))
			}
		}
	}
	return err
}

// writeOrders leaves what a week of inserts, one every five minutes, would: small files for the audit.
func writeOrders(table string, random *rand.Rand) error {
	const medianBytes, interval, week = 400e3, 5 * time.Minute, 7 * hours * time.Hour
	for i := range int(week / interval) {
		written := midnight.Add(time.Duration(i)*interval - week)
		path := filepath.Join(table, "dt="+written.Format(time.DateOnly), fmt.Sprintf("000000_0_copy_%d", i))
		if err := sparseFile(path, logNormal(random, medianBytes), written); err != nil {
			return err
		}
	}
	return nil
}

func logNormal(random *rand.Rand, median float64) int64 {
	return int64(median * math.Exp(0.8*random.NormFloat64()))
}

func sparseFile(path string, bytes int64, written time.Time) error {
	return errors.Join(
		os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, nil, 0o600), os.Truncate(path, bytes), os.Chtimes(path, written, written),
	)
}
