// Package hivetest starts real Apache servers on loopback for tests: HiveServer2 with
// MapReduce and Tez in local mode or on YARN, HDFS, and Beeline. Maven resolves them on first use.
//
// Hive's defaults for planning, splits, merging, reducers, limits and statistics are untouched.
// The servers differ from a cluster in these ways:
//
//   - Except on YARN, tasks run one at a time in the server's JVM, and the metastore is an embedded Derby.
//   - There, a MapReduce task that has read enough, as under LIMIT or without FROM, stops the reading of any other job.
//   - Tez sees four slots: a heap of 3,072 MB over a hive.tez.container.size of 700.
//   - The local warehouse has sorted listings, no .crc files, and renames that never replace a file.
//   - HDFS has four DataNodes in two racks, 1 MiB blocks, two replicas and no permission checks.
//   - YARN has two NodeManagers of three 1 GB containers and 128 MiB blocks, and neither speculates nor waits
//     for a local container.
//   - Tez 0.10's TezLocalCacheManager does nothing here, since it would copy Hive's jar for every task.
//   - Cancelling a Tez job does not stop a task that sleeps, so tests of Ctrl-C use MapReduce.
//   - Hive 4 deletes staging directories before it answers. In local mode, a Tez job straight after the
//     MapReduce job that filled its source has read no rows.
//   - Hive 4 makes a plain table external, which ARCHIVE refuses, unless metastore.metadata.transformer.class
//     is one space.
//   - Hive 4.1 starts on MapReduce, as the others do, and has 4.0's Hadoop, Tez and LLAP server.
//   - Hive 4 compresses HTTP replies, so a [Fault] matches one only under http.header.Accept-Encoding=identity.
package hivetest

import (
	"sync"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

var shared struct {
	sync.Mutex
	server *Server
	err    error
}

// Shared returns the default server, started on the first call in this process.
// Tests that share it should each work in a database of their own.
func Shared(t testing.TB) *Server {
	t.Helper()
	jvm.SkipIfShort(t)
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil && shared.err == nil {
		shared.server, shared.err = Start(Options{})
	}
	jvm.Require(t, shared.err)
	return shared.server
}

// Main runs the tests, stops the shared server and returns the exit status for TestMain.
func Main(m *testing.M) int {
	status := m.Run()
	if shared.server != nil {
		shared.server.Stop()
	}
	return status
}

// New starts a server that is stopped when the test ends.
func New(t testing.TB, options Options) *Server {
	t.Helper()
	jvm.SkipIfShort(t)
	server, err := Start(options)
	jvm.Require(t, err)
	t.Cleanup(server.Stop)
	return server
}
