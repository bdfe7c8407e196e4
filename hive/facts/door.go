package facts

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/catalog"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/warehouse"
)

// Asking says how a server is asked.
type Asking struct {
	// Progress, if not nil, is told what is being asked.
	Progress func(string)
	// Timeout is how long a statement may run before it is cancelled; 0 is the default.
	Timeout time.Duration
	// Runs, if not nil, returns the runs of a job that hiveset has watched.
	Runs func(job string) []hive.Run
}

// Offline returns a source that knows only what the text says.
func Offline(options Options) *Source { return over(nil, options) }

// Connect returns a source that asks a server.
func Connect(ctx context.Context, session *hs2.Session, asking Asking, options Options) (*Source, error) {
	c, err := catalog.Open(ctx, session, catalog.Options{
		Progress: asking.Progress, Deadline: asking.Timeout, ProbeDeadline: asking.Timeout, Secrets: options.Secrets, Runs: asking.Runs,
	})
	if err != nil {
		return nil, err
	}
	return over(c, options), nil
}

// Load returns a source that answers from what [Source.Save] wrote, with or without the runs in it.
func Load(snapshot io.Reader, withRuns bool, options Options) (*Source, error) {
	c, err := catalog.Load(snapshot)
	if err != nil {
		return nil, err
	}
	if !withRuns {
		c.ForgetRuns()
	}
	return over(c, options), nil
}

// Save writes what has been learnt as a snapshot.
func (in *Source) Save(ctx context.Context, w io.Writer) error {
	if _, err := in.catalog.Server(ctx); err != nil {
		return err
	}
	if err := in.catalog.AskTheRest(ctx); err != nil {
		return err
	}
	return in.catalog.Save(w)
}

// Version returns the server's, or the one that is assumed.
func (in *Source) Version() hive.Version { return in.version }

// Discovery says which of the cluster's own services may be asked for its size.
type Discovery = catalog.Discovery

// Discover begins to ask those services, once. [Source.Server] waits for their answers.
func (in *Source) Discover(ctx context.Context, d Discovery) error {
	return in.catalog.Discover(ctx, d)
}

// Warehouse returns every table of the databases, or of all, under these settings.
// Done, if not nil, is told of each database that has been read.
func (in *Source) Warehouse(ctx context.Context, databases []string, settings []conf.Pair, done func(database string, tables int)) (*warehouse.Warehouse, error) {
	return in.catalog.Warehouse(ctx, databases, settings, done)
}

// Sibling returns a source that asks over another connection to the same server, and shares what is learnt.
// Call [Source.Server] first. Siblings may work side by side, each inside [Source.InTurn].
func (in *Source) Sibling(ctx context.Context, session *hs2.Session) (*Source, error) {
	sibling := *in
	var err error
	sibling.catalog, err = in.catalog.Sibling(ctx, session)
	return &sibling, err
}

// InTurn runs work, which may use the source and its facts. A sibling's work goes on only while this one waits for the server.
func (in *Source) InTurn(work func()) { in.catalog.InTurn(work) }

// BadRequest reports whether an error is the asker's: a name that Hive refuses, a limit that is passed,
// or a question that the snapshot cannot answer. Setting is the key, where the server would open no session with it.
func BadRequest(err error) (setting string, is bool) {
	if request, ok := errors.AsType[*catalog.RequestError](err); ok {
		return request.Setting, true
	}
	return "", false
}

// Redact returns a statement that was sent, in a form that is safe to show once [conf.Secrets] has masked it too.
func Redact(statement string) string { return catalog.Redact(statement) }

// Guest is a source that asks in a client's session, and changes nothing there.
type Guest struct{ *Source }

// Guest returns a source for the next statement of a client. It knows nothing yet, since the last may have changed the facts.
func (in *Source) Guest(ctx context.Context, connection *hs2.Session, session *Session) (*Guest, error) {
	c, err := in.catalog.Guest(ctx, connection, &session.host)
	if err != nil {
		return nil, err
	}
	o := in.options
	return &Guest{over(c, Options{
		session: session, Database: c.Database(), PlainLiterals: true, Secrets: o.Secrets,
		Partitions: o.Partitions, PartitionsOf: o.PartitionsOf, Probe: o.Probe, LargeBytes: o.LargeBytes,
	})}, nil
}

// Settings returns those of the client's session.
func (g *Guest) Settings() conf.Values { return g.catalog.Settings() }

// MayTurnOn reports whether a switch is off, not by the user's wish, and the server would take it on.
func (g *Guest) MayTurnOn(ctx context.Context, key string) (bool, error) {
	if value, _, _ := g.catalog.Variable(ctx, key); value != "false" || g.options.session.Sets(key) {
		return false, nil
	}
	objection, err := g.catalog.TrySetting(ctx, conf.Pair{Key: key, Value: "true"})
	return objection == "" && err == nil, err
}

// Watch is a target as it was before a write.
type Watch = catalog.Watch

// Written is what a write has left.
type Written = catalog.Written

// Watch notes what it takes to tell afterwards which files one of a statement's writes has made.
func (g *Guest) Watch(ctx context.Context, s *hive.Statement, write int) (*Watch, error) {
	return g.catalog.Watch(ctx, writeOf(s, write))
}

// Written returns what has been written since a watch began. It asks over a new connection to the client's session.
func (g *Guest) Written(ctx context.Context, connection *hs2.Session, w *Watch) (Written, error) {
	g.catalog.Rejoin(connection)
	return g.catalog.Written(ctx, w)
}

func writeOf(s *hive.Statement, i int) catalog.Write {
	insert := s.Inserts[i]
	var groups *hive.Groups
	if s.Job != nil && s.Command.Kind != hql.Modify && len(s.Job.Plan.Feeds(i)) > 0 {
		groups = s.Job.Groups(i, len(insert.DynamicColumns))
	}
	at, spelled := s.Clause(i)
	return catalog.Write{
		Table: insert.Table.Name, Dynamic: insert.Dynamic(), Appends: !spelled || !s.Command.Inserts[at].Overwrite,
		Fits: func(values []string) bool {
			n := len(insert.Static)
			if len(values) != n+len(insert.DynamicColumns) || !slices.EqualFunc(values[:n], insert.Static, sameValue) {
				return false
			}
			if groups == nil || !slices.Contains(groups.Fixed, true) {
				return true
			}
			_, found := groups.Find(values[n:])
			return found
		},
	}
}

// sameValue allows for Hive writing the hour 07 of an INT column as 7.
func sameValue(stored, given string) bool {
	n, err := strconv.ParseInt(given, 10, 64)
	return stored == given || err == nil && stored == strconv.FormatInt(n, 10)
}
