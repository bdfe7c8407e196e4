// Package catalog asks HiveServer2 for facts, each once, without changing
// anything that outlasts the session. What it has learnt can be saved as a
// snapshot, which then answers in the server's place.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/hs2"
)

// Options adjust a live catalog.
type Options struct {
	// Progress, if not nil, is told what is being asked.
	Progress func(string)
	// Deadline is how long a statement may run before it is cancelled, and
	// ProbeDeadline the same for a probe. Zero is the default.
	Deadline, ProbeDeadline time.Duration
	// Secrets, if not nil, is told of each secret that the catalog meets.
	Secrets *conf.Secrets
	// Runs, if not nil, returns the runs of a job that hiveset has watched.
	Runs func(job string) []hive.Run
}

// Catalog answers questions about one server. For concurrent use, see [Catalog.Sibling].
type Catalog struct {
	known snapshot
	// session is nil for a catalog that was loaded from a snapshot.
	session  *session
	progress func(string)
	secrets  *conf.Secrets
	journal  func(job string) []hive.Run
	// host is nil unless the catalog is a guest.
	host *Host
	// listLimit is MostListedFiles and planLimit mostPartitionsPerPlan, except in tests.
	listLimit int64
	planLimit int
	// storeTime bounds the listing of one table in an object store.
	storeTime time.Duration
	// auditing is true once listings must serve a repair too.
	auditing bool
	// untotalled holds the tables that were described without their partitions' sizes.
	untotalled map[string]bool
	// names holds the names of each table's partitions.
	names map[string][]string
	// figures holds what DESCRIBE has said of each column, from which several answers come.
	figures map[string]map[string]string
	later   *[]func(context.Context, *Catalog) error
	// discovered, unless nil, waits for what Discover has asked.
	discovered func()
}

// Open reads the server's version and settings.
func Open(ctx context.Context, connection *hs2.Session, options Options) (*Catalog, error) {
	_, version := connection.Product()
	if !hive.Version(version).Supported() {
		return nil, fmt.Errorf("the server is Hive %q: hiveset needs Hive 1.1 or later", version)
	}
	return openOver(ctx, connection, hive.Version(version), options)
}

func openOver(ctx context.Context, connection querier, version hive.Version, options Options) (*Catalog, error) {
	c := &Catalog{
		journal: options.Runs, known: emptySnapshot(), progress: options.Progress, secrets: cmp.Or(options.Secrets, &conf.Secrets{}),
		storeTime: deadlinesPerTable * cmp.Or(options.Deadline, DefaultDeadline), listLimit: MostListedFiles, planLimit: mostPartitionsPerPlan, untotalled: map[string]bool{},
		names: map[string][]string{}, figures: map[string]map[string]string{}, later: new([]func(context.Context, *Catalog) error),
	}
	if c.progress == nil {
		c.progress = func(string) {}
	}
	c.known.Server.Version, c.known.Revision = version, snapshotRevision
	var err error
	if c.session, err = openSession(ctx, connection, options); err == nil {
		c.known.Locking, err = c.session.quieten(ctx)
	}
	if err == nil {
		c.known.Server.Keys, err = c.session.unusualKeys(ctx, version.Major())
	}
	if err != nil {
		return nil, fmt.Errorf("reading the server's settings: %w", err)
	}
	c.known.Server.Settings = c.session.knownSettings(c.known.Server.Version.Major())
	return c, nil
}

// RequestError is a question that has no answer, through no fault of the
// connection: Hive rejects it, or the snapshot does not hold it.
type RequestError struct {
	// Code is Hive's error number, if it gave one.
	Code    int    `json:"code,omitempty"`
	Message string `json:"message"`
	// Unrecorded is true where a snapshot lacks the answer.
	Unrecorded bool `json:"-"`
	// Setting is the key, where the server would open no session with it.
	Setting string `json:"-"`
}

func (e *RequestError) Error() string { return e.Message }

// RefusedSetting is the error for a setting that a session should start with.
func RefusedSetting(key, objection string) error {
	return &RequestError{Setting: key, Message: "the server refuses the setting " + key + ": " + objection}
}

// TableNotFound reports whether the error is about a missing table or database.
func (e *RequestError) TableNotFound() bool {
	return e.Code == 10001 || e.Code == 10072 || strings.Contains(e.Message, "Table not found")
}

// TooManyPartitions reports whether hive.metastore.limit.partition.request struck.
func (e *RequestError) TooManyPartitions() bool {
	return strings.Contains(e.Message, "limit.partition.request")
}

// Rejection returns err if it is Hive's refusal of a statement, and otherwise nil.
func Rejection(err error) *RequestError {
	if refused, ok := errors.AsType[*hs2.StatementError](err); ok {
		message := strings.TrimPrefix(refused.Message, "Error while compiling statement: FAILED: ")
		return &RequestError{Code: refused.Code, Message: strings.TrimPrefix(message, "Error while processing statement: ")}
	}
	if request, ok := errors.AsType[*RequestError](err); ok && !request.Unrecorded {
		return request
	}
	return nil
}

// answer is a value, or Hive's refusal to give it.
type answer[T any] struct {
	Value    T             `json:"value,omitzero"`
	Rejected *RequestError `json:"rejected,omitempty"`
}

// remember returns the answer kept under key, asking the server if there is none.
func remember[T any](c *Catalog, answers map[string]answer[T], key, what string, ask func() (T, error)) (T, error) {
	defer c.claim(answers, key)()
	known, ok := answers[key]
	if !ok {
		if c.session == nil {
			return known.Value, unrecorded(what)
		}
		c.progress("reading " + what)
		value, err := ask()
		if known.Rejected = Rejection(err); err != nil && known.Rejected == nil {
			return known.Value, fmt.Errorf("reading %s: %w", what, err)
		}
		if err == nil {
			known.Value = value
		} else {
			known.Rejected.Message = c.secrets.MaskPieces(known.Rejected.Message)
		}
		answers[key] = known
	}
	if known.Rejected != nil {
		return known.Value, known.Rejected
	}
	return known.Value, nil
}

func unrecorded(what string) error {
	return &RequestError{Unrecorded: true, Message: "the snapshot does not hold " + what + ": make a new one with --record"}
}

// digest keys an answer by text that may hold a secret, and so is not stored.
func digest(parts ...string) string { return hive.Digest(parts...) }
