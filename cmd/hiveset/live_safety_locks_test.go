package main_test

import (
	"context"
	"encoding/json"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/rules/report"
)

const (
	// sleepForAnHour depends on a column, so that a task evaluates it and not the compiler.
	sleepForAnHour = "reflect('java.lang.Thread', 'sleep', 3600000L + length(CAST(id AS STRING)))"
	slowRead       = "SELECT " + sleepForAnHour + " FROM sales"
	slowWrite      = "INSERT OVERWRITE TABLE sales SELECT id, " + sleepForAnHour + " FROM holders_own"
)

// newLockingLab starts a server that takes locks. Others will hold its table sales.
func newLockingLab(t *testing.T, keys map[string]string) *lab {
	t.Helper()
	// Hive 4 would make every plain table external, and DbTxnManager locks no external table.
	site := map[string]string{"hive.support.concurrency": "true", "metastore.metadata.transformer.class": " "}
	maps.Copy(site, keys)
	l := newLabOn(t, hivetest.New(t, hivetest.Options{Conf: site}), noStatistics, anyPartitions)
	l.createSales(2, 2)
	l.createIDs("feed", 2, 3, "")
	l.createIDs("holders_own", 1, 1, "")
	l.write("overwrite.hql", "INSERT OVERWRITE TABLE sales SELECT id, padding FROM feed;\n")
	l.write("read.hql", "INSERT OVERWRITE TABLE by_region PARTITION (region) SELECT id, region FROM sales;\n")
	l.write("ddl.hql", "ALTER TABLE sales SET TBLPROPERTIES ('a'='b');\nALTER TABLE by_region ADD PARTITION (region='x');\nCREATE TABLE copied LIKE feed;\n")
	l.write("drop.hql", "DROP TABLE sales;\nDROP TABLE holders_own;\n")
	l.write("rename.hql", "ALTER TABLE sales RENAME TO gone;\n")
	return l
}

// shownLocks returns the rows of SHOW LOCKS, without the columns that a heartbeat changes.
func shownLocks(ctx context.Context, session *hs2.Session) (locks []string, err error) {
	const throughLockType = 7
	err = session.Query(ctx, "SHOW LOCKS", func(row []string) error {
		if row[0] != "Lock ID" {
			locks = append(locks, strings.Join(row[:min(len(row), throughLockType)], " "))
		}
		return nil
	})
	slices.Sort(locks)
	return locks, err
}

func (l *lab) locksNow() []string {
	l.Helper()
	locks, err := shownLocks(l.Context(), l.session)
	l.must(err)
	return locks
}

func (l *lab) awaitThat(what string, done func() bool) {
	l.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("it never came about that %s; locks: %q", what, l.locksNow())
		}
	}
}

// holdByJob starts a statement that sleeps in a task. It returns the function that cancels it.
func (l *lab) holdByJob(statement string) (release func()) {
	l.Helper()
	session, offset := l.freshSession(), l.server.LogOffset()
	// Tez in local mode cannot stop a task that sleeps.
	l.must(session.Query(l.Context(), "SET hive.execution.engine=mr", nil))
	l.must(session.Query(l.Context(), "SET hive.fetch.task.conversion=none", nil))
	ctx, cancel := context.WithCancel(l.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := session.Query(ctx, statement, nil); ctx.Err() == nil {
			l.Errorf("the holder ended by itself: %v", err)
		}
	})
	l.Cleanup(running.Wait)
	l.awaitThat("the holder's job runs", func() bool { return strings.Contains(l.server.LogSince(offset), "Job running in-process") })
	return func() {
		cancel()
		_ = session.Close()
		l.awaitThat("the holder lets go", func() bool { return len(l.locksNow()) == 0 })
	}
}

// locksBesideTheHolders runs commands while sales is held in a mode, and returns the other
// locks, held or waiting, that SHOW LOCKS showed meanwhile.
func (l *lab) locksBesideTheHolders(mode string, commands func(l *lab)) []string {
	l.Helper()
	held := l.locksNow()
	if !slices.ContainsFunc(held, func(lock string) bool { return strings.Contains(lock, "sales") && strings.Contains(lock, mode) }) {
		l.Fatalf("sales is not held as %s: %q", mode, held)
	}
	others, ended := map[string]bool{}, make(chan struct{})
	var polling sync.WaitGroup
	polling.Go(func() {
		for {
			locks, err := shownLocks(l.Context(), l.session)
			if err != nil {
				l.Errorf("SHOW LOCKS: %v", err)
				return
			}
			// Under ZooKeeper a second reader's row is the same as the first one's.
			for i, lock := range locks {
				if !slices.Contains(held, lock) || i > 0 && lock == locks[i-1] {
					others[lock] = true
				}
			}
			select {
			case <-ended:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	l.subtest("commands", commands)
	close(ended)
	polling.Wait()
	l.same("locks afterwards", l.locksNow(), held)
	return slices.Sorted(maps.Keys(others))
}

// asGuest returns the output of a command that must succeed while the holder keeps its lock.
// The holder never lets go, so a command that waits for it is interrupted in the end.
func (l *lab) asGuest(command string, args ...string) string {
	l.Helper()
	ctx, cancel := context.WithTimeout(l.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "hiveset", append([]string{command, "-u", l.url(), "-n", labUser, "--timeout", "20s"}, args...)...)
	cmd.Dir, cmd.Env = l.dir, l.env
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return l.finish(cmd, 0).stdout
}

func (l *lab) figuresAsGuest(args ...string) report.Figures {
	l.Helper()
	var result report.Report
	l.must(json.Unmarshal([]byte(l.asGuest("check", append(args, "--format", "json")...)), &result))
	if len(result.Statements) != 1 {
		l.Fatalf("check reports %d statements, want 1", len(result.Statements))
	}
	return result.Statements[0].AsWritten
}

// checkDDLAsGuest has statements compiled that would each take an exclusive lock if they ran.
func (l *lab) checkDDLAsGuest() {
	l.Helper()
	if out := l.asGuest("check", "ddl.hql", "drop.hql", "rename.hql"); out != "6 statements checked: no errors.\n" {
		l.Errorf("the DDL was not all compiled:\n%s", out)
	}
}

// wantQuietGuest runs each command that looks at sales, which is held in a mode.
func (l *lab) wantQuietGuest(mode string) {
	l.Helper()
	others := l.locksBesideTheHolders(mode, func(l *lab) {
		for _, script := range []string{"overwrite.hql", "read.hql"} {
			l.wantExpected("mappers of "+script, l.figuresAsGuest(script, "--partitions", "2").Mappers, 1)
			if tuned := l.asGuest("prepend", script, "--partitions", "2", "--target-mappers", "2"); !l.hasBlock(tuned) {
				l.Errorf("%s was not tuned:\n%s", script, tuned)
			}
		}
		l.checkDDLAsGuest()
		l.wantExpected("probed partitions", l.figuresAsGuest("read.hql", "--probe").Partitions, 2)
		for command, subject := range map[string]string{"stats": "sales", "audit": l.database} {
			if out := l.asGuest(command, subject, "--format", "json"); !strings.Contains(out, `"bytes": 440,`) {
				l.Errorf("%s did not find the 440 bytes of sales:\n%s", command, out)
			}
		}
	})
	if len(others) > 0 {
		l.Errorf("locks other than the holder's: %q", others)
	}
}

func TestOnHiveCommandsTakeNoLockOfDbTxnManager(t *testing.T) {
	l := newLockingLab(t, map[string]string{"hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"})
	l.subtest("beside a reader", func(l *lab) {
		defer l.holdByJob(slowRead)()
		l.wantQuietGuest("SHARED_READ")
	})
	l.subtest("beside a writer", func(l *lab) {
		defer l.holdByJob(slowWrite)()
		l.wantQuietGuest("EXCLUSIVE")
	})
}

// zooKeeperLocks starts a ZooKeeper, and returns the keys that have a server keep its locks there.
func zooKeeperLocks(t *testing.T) map[string]string {
	host, port, err := net.SplitHostPort(hivetest.NewZooKeeper(t, nil).Addr)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{"hive.zookeeper.quorum": host, "hive.zookeeper.client.port": port}
}

func TestOnHiveCommandsTakeNoLockInZooKeeper(t *testing.T) {
	l := newLockingLab(t, zooKeeperLocks(t))
	for _, mode := range []string{"SHARED", "EXCLUSIVE"} {
		l.subtest(mode, func(l *lab) {
			l.sql("LOCK TABLE sales " + mode)
			defer l.sql("UNLOCK TABLE sales")
			l.wantQuietGuest(mode)
		})
	}
}

func TestOnHiveCheckAsksForNoWriteLockWhereLockKeysAreRefused(t *testing.T) {
	l := newLockingLab(t, map[string]string{
		"hive.txn.manager":          "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
		"hive.conf.restricted.list": "hive.lock.mapred.only.operation,hive.support.concurrency,hive.txn.manager",
	})
	if err := l.session.Query(l.Context(), "SET hive.support.concurrency=false", nil); err == nil {
		l.Fatal("the server lets a session turn its locks off")
	}
	defer l.holdByJob(slowRead)()
	others := l.locksBesideTheHolders("SHARED_READ", func(l *lab) {
		l.wantExpected("mappers", l.figuresAsGuest("overwrite.hql").Mappers, 1)
		l.checkDDLAsGuest()
	})
	if writes := slices.DeleteFunc(others, func(lock string) bool { return strings.HasSuffix(lock, "SHARED_READ") }); len(writes) > 0 {
		l.Errorf("write locks: %q", writes)
	}
}
