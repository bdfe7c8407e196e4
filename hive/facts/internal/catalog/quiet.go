package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// The deadlines of statements whose Options name none.
const (
	defaultDeadline      = hs2.DefaultTimeout
	defaultProbeDeadline = time.Hour
)

// Concurrency says whether a session takes locks.
const Concurrency = "hive.support.concurrency"

const (
	// With locksOnlyForJobs, EXPLAIN, DESCRIBE and SHOW take no lock under either lock manager.
	locksOnlyForJobs = "hive.lock.mapred.only.operation"
	lockRetries      = "hive.lock.numretries"
	// Without describeLightly, DESCRIBE fetches every partition to add up their sizes.
	describeLightly = "hive.describe.partitionedtable.ignore.stats"

	acidManager  = "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"
	plainManager = "org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager"
)

// locking is what decides the locks of a server that keeps us from turning them off.
type locking struct {
	Concurrency string `json:"concurrency"`
}

// quieten keeps the session from taking locks and from loading the metastore.
// It returns nil if no statement but a probe will take a lock.
func (s *session) quieten(ctx context.Context) (*locking, error) {
	var err error
	if hasKey(s.fresh, describeLightly) {
		if s.describesLightly, err = s.pin(ctx, describeLightly, "true"); err != nil {
			return nil, err
		}
	}
	quiet, err := s.pin(ctx, locksOnlyForJobs, "true")
	if err == nil && !quiet && s.fresh[conf.TransactionManager] != acidManager { // That one does not start without concurrency.
		quiet, err = s.pin(ctx, Concurrency, "false")
	}
	if quiet {
		return nil, err
	}
	return &locking{s.fresh[Concurrency]}, err
}

// pin sets a key for the rest of the session, and reports whether the server took it.
func (s *session) pin(ctx context.Context, name, value string) (bool, error) {
	err := s.Query(ctx, hql.SetStatement(name, value), nil)
	if Refused(err) != nil {
		return false, nil //nolint:nilerr // The refusal is the answer.
	}
	s.pinned[name] = true
	return err == nil, err
}

// LocksTargets reports whether explaining an insert would ask for a write lock
// on its target. Explain the bare query then.
func (p *Plans) LocksTargets(scope Scope) bool {
	if p.known.Locking == nil {
		return false
	}
	concurrent := strings.EqualFold(p.known.Locking.Concurrency, "true") || strings.EqualFold(scope.Settings[Concurrency], "true")
	return concurrent && p.major() < 4 // Hive 4 takes no lock for an EXPLAIN.
}

// unlock readies the session for a job of ours. Only the reader of a
// transactional table needs a lock, and it fails at once instead of queueing.
func (s *session) unlock(ctx context.Context, transactional bool) error {
	name, value := Concurrency, "false"
	if transactional {
		name, value = lockRetries, "0"
	}
	if err := s.set(ctx, name, value); Refused(err) == nil {
		return err
	}
	return nil
}

// Query runs a statement, and cancels it if its first row has not come by the deadline.
func (s *session) Query(ctx context.Context, sql string, row func([]string) error) error {
	return s.queryWithin(ctx, s.deadline, sql, row)
}

// silenceMargin lets the connection report a silent server as such, at the same timeout.
const silenceMargin = time.Second

func (s *session) queryWithin(ctx context.Context, deadline time.Duration, sql string, row func([]string) error) error {
	defer s.yield(sql)()
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	timer := time.AfterFunc(deadline+silenceMargin, cancel)
	defer timer.Stop()
	each, answering := row, false
	if row != nil {
		each = func(columns []string) error {
			if !answering {
				answering = true
				timer.Stop()
			}
			return row(columns)
		}
	}
	err := s.connection.Query(limited, sql, each)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		verb, _, _ := strings.Cut(strings.TrimSpace(sql), " ")
		return fmt.Errorf("the server did not finish %s within %s, so it was cancelled: it may be busy, or waiting for a lock (see --timeout)", verb, deadline)
	}
	return err
}
