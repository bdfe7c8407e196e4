package main_test

import (
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// Parquet fixes its pool when a JVM first writes, so the test has a server of its own.
func TestLiveParquetFailsPastItsPool(t *testing.T) {
	// That is 12 MiB of the server's 3,072.
	server := hivetest.New(t, hivetest.Options{Conf: map[string]string{"parquet.memory.pool.ratio": "0.004"}})
	l := openLab(t, server, standIn, []string{unsorted(), "hive.stats.autogather=false"})
	l.sql("CREATE TABLE readings (id INT, site INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
		"CREATE TABLE by_site (id INT) PARTITIONED BY (site INT) STORED AS PARQUET")
	l.write(l.stored("readings", "part"), "1,1\n2,2\n3,3\n4,4\n5,5\n6,6\n7,7\n8,8\n9,9\n10,10\n11,11\n12,12\n13,13\n")
	const insert = dynamicOnMapReduce + "INSERT OVERWRITE TABLE by_site PARTITION (site) SELECT id, site FROM readings"
	l.write("fits.hql", insert+" WHERE id < 13;\n")
	l.write("over.hql", insert+";\n")

	l.wantErrors(l.check(0, "--probe", "fits.hql"))
	l.wantErrors(l.check(1, "--probe", "over.hql"), "writer-memory")
	l.beeline(0, "-f", "fits.hql")
	l.runTuned("--probe", "over.hql")
	l.same("partitions", len(l.filesPerPartition("by_site")), 13)
	// It comes last, since the writers of a task that fails stay in the pool.
	l.beeline(2, "-f", "over.hql")
}
