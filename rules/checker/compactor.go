package checker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts"
	"github.com/hiveset/hiveset/hive/hs2"
	"github.com/hiveset/hiveset/hive/relay"
	"github.com/hiveset/hiveset/hive/script/hql"
	"github.com/hiveset/hiveset/hive/warehouse"
	"github.com/hiveset/hiveset/rules/internal/audit"
)

// compactor joins the small files that writes have left. It works in sessions of its own, and no fault of its reaches the client.
type compactor struct {
	*Relay
	// settings put its jobs on the engine and in the queue of the client's.
	settings []conf.Pair
}

// carriedKeys are those that a compaction takes from the client's session.
var carriedKeys = []string{conf.ExecutionEngine.Name, conf.TezQueue, conf.MapReduceQueue}

// mostCompacted bounds the partitions that a user waits for after one write. The next write takes up the rest.
const mostCompacted = 100

// after compacts the partitions of a write that have passed the threshold.
// Own is the most files that the statement can have made itself: more are another writer's.
func (c compactor) after(ctx context.Context, written facts.Written, own int64) (done hive.Compacted) {
	table := written.Table
	if table == nil {
		return done
	}
	claim := c.claims.Of(table.Name)
	var due [][]string
	var made []string
	for _, p := range written.Partitions {
		if len(due) < mostCompacted && len(audit.Joinable(p.Holds, table.Buckets, c.goals)) > 0 {
			due = append(due, p.Values)
		}
		for name, bytes := range p.New {
			made = append(made, fileDigest(table, p.Values, name, bytes))
		}
	}
	var err error
	if table.Format != hive.Text && len(made) > 0 && int64(len(made)) <= own {
		err = claim.Vouch(made...)
	}
	if err == nil && due != nil {
		err = c.holding(ctx, claim, func() error { return c.compact(ctx, claim, table, due, &done) })
	}
	if err != nil {
		c.note("%s is not compacted: %v", table.Name, err)
	}
	return done
}

// fileDigest names a file together with the definition under which it was written.
func fileDigest(table *hive.Table, partition []string, name string, bytes int64) string {
	return hive.Digest(fmt.Sprint(table.Location, table.Columns, table.Types, table.Storage), fmt.Sprintf("%q", partition), name, strconv.FormatInt(bytes, 10))
}

// holding does some work under a claim, once what was begun under it has been ended. It does nothing if another relay has the claim.
func (c compactor) holding(ctx context.Context, claim relay.Claim, work func() error) error {
	release, err := claim.Take()
	if release == nil {
		return err
	}
	defer release()
	if err := c.resume(ctx, claim); err != nil {
		return err
	}
	return work()
}

// resumeAll ends the compactions that killed relays have left, since until then a table may hold rows twice.
func (c compactor) resumeAll(ctx context.Context) {
	open, err := c.claims.Open()
	for _, claim := range open {
		err = errors.Join(err, c.holding(ctx, claim, func() error { return nil }))
	}
	if err != nil {
		c.note("%v", err)
	}
}

func (c compactor) compact(ctx context.Context, claim relay.Claim, table *hive.Table, due [][]string, done *hive.Compacted) error {
	w, unserved, err := c.read(ctx, facts.Selecting(table, due))
	if err != nil {
		return err
	}
	if w.Tables[0].Location != table.Location {
		return nil // What was written is a temporary table of the same name.
	}
	vouched := claim.Vouched()
	steps, skipped := audit.Compactions(w, c.goals, c.checker.config.Audit, rand.Text(), func(partition []string, name string, bytes int64, step string) bool {
		return vouched[fileDigest(table, partition, name, bytes)] || step != "" && vouched[fileDigest(table, nil, step, 0)]
	})
	for _, reason := range skipped {
		c.note("%s is not compacted: %s", table.Name, reason)
	}
	if unserved > 0 {
		c.note("%s has %s queued, and no worker has taken any (see hive.compactor.worker.threads)", table.Name, english.Plural(int(unserved), "compaction", ""))
	}
	for _, step := range steps {
		if step.ID == "" {
			err = c.run(ctx, step.Statements)
		} else if err = cmp.Or(claim.Vouch(fileDigest(table, nil, step.ID, 0)), claim.Begin(step.ID, step.Deletes)); err == nil {
			err = c.rewrite(ctx, claim, step)
		}
		if err != nil {
			return err
		}
		c.note("%s: %s", table.Name, told(table.Name, step))
		*done = done.Plus(step.Result)
	}
	return nil
}

func told(table string, step audit.Compaction) string {
	if step.ID == "" {
		return "asked Hive for a compaction"
	}
	r := step.Result
	text := fmt.Sprintf("compacted %s files of %s in all into %d", humanize.Comma(r.Files), humanize.Bytes(uint64(r.Bytes)), r.FilesAfter)
	if step.Kept != "" {
		text += fmt.Sprintf(". Files that hiveset did not see written may hold more than the table shows, so it keeps %s in %s: `hiveset audit %s` says how to remove them",
			humanize.Comma(r.Kept), step.Kept, table)
	}
	return text
}

// rewrite runs a step that has been begun, and takes it back if it fails or the user gives up on it.
func (c compactor) rewrite(ctx context.Context, claim relay.Claim, step audit.Compaction) error {
	err := c.run(ctx, step.Statements)
	if err == nil {
		return claim.End()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.timeout())
	defer cancel()
	return errors.Join(err, c.resume(ctx, claim))
}

// mostUndoings allows for a table that changes between a look at it and the moves.
const mostUndoings = 3

// resume ends what was begun under a claim: it takes back moves that were not proved, and removes what is left.
func (c compactor) resume(ctx context.Context, claim relay.Claim) error {
	begun, err := claim.Begun()
	if begun == nil {
		return err
	}
	for range mostUndoings + 1 {
		var w *warehouse.Warehouse
		w, _, err = c.read(ctx, warehouse.Selection{Names: []string{claim.Table}})
		if facts.Missing(err) {
			return claim.End()
		} else if err != nil {
			break
		}
		next := audit.Resume(w, begun.ID, begun.Deletes)
		if next.Stuck {
			break
		}
		if err = c.run(ctx, next.Statements); err == nil && !next.Undoes {
			c.note("%s: cleared up after a compaction that did not finish; no row is lost", claim.Table)
			return claim.End()
		}
	}
	stuck := fmt.Errorf("a compaction of %s did not finish. No row is lost, but some may be there twice or set aside: see `hiveset audit %[1]s`", claim.Table)
	return errors.Join(stuck, err)
}

// read audits one table. Unserved counts the compactions of it that wait for a worker.
func (c compactor) read(ctx context.Context, selected warehouse.Selection) (w *warehouse.Warehouse, unserved int64, _ error) {
	session, err := hs2.Dial(ctx, c.checker.address)
	if err != nil {
		return nil, 0, err
	}
	defer session.Close()
	source, err := facts.Connect(ctx, session, facts.Asking{Timeout: c.timeout()}, facts.Options{HiveConf: c.checker.start.HiveConf, Secrets: c.checker.config.Secrets})
	if err == nil {
		w, err = source.Warehouse(ctx, selected, nil, audit.Switches, nil)
	}
	switch {
	case err != nil:
	case len(w.Tables) == 0:
		err = fmt.Errorf("%s cannot be read: see `hiveset audit %[1]s`", selected.Names[0])
	case w.Tables[0].Transactions != "":
		unserved, err = source.Unserved(ctx, w.Tables[0].Name)
	}
	return w, unserved, err
}

// run sends statements in a new session, up to the first that fails.
func (c compactor) run(ctx context.Context, statements []string) error {
	session, err := hs2.Dial(ctx, c.checker.address)
	if err != nil {
		return err
	}
	defer session.Close()
	for _, setting := range slices.Concat(withEngine(c.checker.start), c.settings) {
		// A key that the server refuses has the same value in the client's session.
		if err := session.Query(ctx, hql.SetStatement(setting.Key, setting.Value), nil); err != nil && !errors.As(err, new(*hs2.StatementError)) {
			return err
		}
	}
	for _, statement := range statements {
		if err := session.Query(ctx, statement, nil); err != nil {
			return fmt.Errorf("%.40q failed: %.300w", statement, err)
		}
	}
	return nil
}
