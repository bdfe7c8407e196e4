package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/hivetest"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/listing"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// lab is a server that runs one case at a time.
type lab struct {
	server  *hivetest.Server
	hiveset binary
	// beeline is "" unless there are sessions, or jobs go through the relay.
	beeline string
	relay   bool
	// trialsEach is how many stops a repair meets, and how many reruns and writers, or 0 for all.
	trialsEach int
	// store is nil unless a session may write to S3. The warehouse is local all the same.
	store *hivetest.S3
	// scratch holds that warehouse.
	scratch string
	// session makes empty tables and reads rows back. Scripts never run in it, so its settings stay.
	session *hs2.Session
	// sources holds the outcome of each attempt to build one.
	sources   map[string]error
	databases int
}

func startLab(ctx context.Context, version hivetest.Version, hiveset binary, withStore bool) (_ *lab, err error) {
	l := &lab{hiveset: hiveset, sources: map[string]error{}}
	defer func() {
		if err != nil {
			l.stop()
		}
	}()
	options := hivetest.Options{Version: version, Conf: map[string]string{
		"hive.stats.autogather":            "false",
		"hive.stats.column.autogather":     "false",
		"hive.exec.dynamic.partition.mode": "nonstrict",

		"hive.metastore.disallow.incompatible.col.type.changes": "false",
	}}
	if withStore {
		if l.scratch, err = os.MkdirTemp("", "hiveset-warehouse-"); err != nil {
			return nil, err
		}
		if l.store, err = hivetest.StartS3(); err != nil {
			return nil, err
		}
		options.S3, options.Conf["hive.metastore.warehouse.dir"] = l.store, "file:"+l.scratch
	}
	if l.server, err = hivetest.Start(options); err != nil {
		return nil, err
	}
	l.server.Warehouse = cmp.Or(l.scratch, l.server.Warehouse)
	if l.session, err = l.dial(ctx); err != nil {
		return nil, err
	}
	return l, runScript(ctx, l.session, plainFetch+"CREATE DATABASE sources;", nil)
}

func (l *lab) stop() {
	if l.session != nil {
		_ = l.session.Close()
	}
	if l.server != nil {
		l.server.Stop()
	}
	if l.store != nil {
		l.store.Stop()
	}
	_ = os.RemoveAll(l.scratch)
}

// newDatabase creates a {database} with some tables, which is quicker than dropping those of the run before.
func (l *lab) newDatabase(ctx context.Context, tables string) (string, error) {
	return l.newDatabaseAt(ctx, "", tables)
}

func (l *lab) newDatabaseAt(ctx context.Context, location, tables string) (string, error) {
	l.databases++
	name := fmt.Sprintf("run_%d_db", l.databases)
	script := strings.ReplaceAll("CREATE DATABASE {database}"+location+";\nUSE {database};\n"+tables, "{database}", name)
	return name, runScript(ctx, l.session, script, nil)
}

func (l *lab) filesDir(database string, s store) string {
	return filepath.Join(l.server.Dir, "foreign", database, s.name)
}

func (l *lab) storeScript(database string, s store) string {
	return s.script(l.server.Version, l.filesDir(database, s))
}

func (l *lab) build(ctx context.Context, database string, s store) error {
	if s.direct {
		if err := s.writeFiles(l.filesDir(database, s)); err != nil {
			return err
		}
	}
	return l.execute(ctx, database, l.storeScript(database, s), nil)
}

// provide builds a source unless it is there, and returns its size.
func (l *lab) provide(ctx context.Context, s store) (bytes int64, err error) {
	if _, tried := l.sources[s.name]; !tried {
		l.sources[s.name] = l.build(ctx, "sources", s)
	}
	if err := l.sources[s.name]; err != nil {
		return 0, err
	}
	dir := filepath.Join(l.server.Warehouse, strings.Replace(s.name, ".", ".db/", 1))
	files, err := listing.Local(ctx, dir)
	if err != nil {
		return 0, err
	}
	return files.Bytes, nil
}

func (l *lab) dial(ctx context.Context) (*hs2.Session, error) {
	url, err := hs2.ParseURL(l.server.URL(""))
	if err != nil {
		return nil, err
	}
	return hs2.Dial(ctx, hs2.Config{URL: url, User: user})
}

// execute runs a script in a session of its own, and gives the rows of its SELECTs to row, if not nil.
func (l *lab) execute(ctx context.Context, database, script string, row func([]string) error) error {
	session, err := l.dial(ctx)
	if err != nil {
		return err
	}
	return errors.Join(runScript(ctx, session, "USE "+database+";\n"+script, row), session.Close())
}

// read adds the rows of tables to found.
func (l *lab) read(ctx context.Context, database string, found contents, targets ...target) error {
	err := l.session.Query(ctx, "USE "+database, nil)
	for _, t := range targets {
		err = errors.Join(err, found.fetch(ctx, l.session, t))
	}
	return err
}

// runScript stops at the first error, as Beeline does.
func runScript(ctx context.Context, session *hs2.Session, text string, row func([]string) error) error {
	script, err := hql.Read([]byte(text))
	if err != nil {
		return err
	}
	for _, statement := range script.Statements {
		visit := row
		if !strings.HasPrefix(statement.Text, "SELECT") {
			visit = nil
		}
		if err := session.Query(ctx, statement.Text, visit); err != nil {
			return fmt.Errorf("%.60q: %w", statement.Text, err)
		}
	}
	return nil
}

// refusedByHive tells a statement that failed from a server that did.
func refusedByHive(err error) bool {
	_, refused := errors.AsType[*hs2.StatementError](err)
	return refused
}
