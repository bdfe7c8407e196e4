package safety

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/rules/report"
)

// repairCase is a table with the script that its audit printed.
type repairCase struct {
	lab
	smallTable
	database, dir string
	statements    []string
	// start is the table's directory before the repair, and before what Hive read there.
	start  disk
	before contents
	// states holds that directory after each statement that changed it, and in the middle of each move.
	states      []diskState
	differences []string
}

type diskState struct {
	disk
	when string
}

// compareTable audits and repairs a table, and then disturbs that repair in trials.
func (l lab) compareTable(ctx context.Context, t smallTable, trials int) (r result, err error) {
	job := draw.Job{Tables: t.fixture(l.Version, "foreign/{database}")}
	job.Tables.Before, job.Tables.After = draw.InNewDatabase("", "").After, append(job.Tables.After, t.narrow())
	c := &repairCase{lab: l, smallTable: t}
	if c.database, err = l.Prepare(ctx, job); err == nil {
		c.before, err = c.rowsNow(ctx)
	}
	if err != nil {
		return setAside(err)
	}
	if len(c.before.rows) == 0 {
		return result{verdict: unrunnable, note: "Hive reads no row from the table"}, nil
	}
	c.dir = filepath.Join(l.Warehouse, c.database+".db", t.name)
	if c.start, err = readDisk(c.dir); err != nil {
		return r, err
	}
	r = result{verdict: untouched, setup: l.setupOf(job, c.database)}
	if r.script, err = c.audit(ctx, "hql", "--hiveconf", "hive.execution.engine="+t.engine); err != nil {
		return r, err
	}
	if c.statements, err = bench.Statements(r.script); err != nil || len(c.statements) == 0 {
		return r, err
	}
	if err = c.repairOnce(ctx, &r); err == nil && r.verdict == improved {
		err = c.tryStopsAndWriters(ctx, &r, trials)
	}
	r.differences = c.differences
	return r, err
}

func (c *repairCase) audit(ctx context.Context, format string, flags ...string) (string, error) {
	args := append([]string{"audit", c.database, "--format", format, "--skip-newer-than", "0"}, flags...)
	return c.hiveset(ctx, c.database, args...)
}

// repairOnce runs the script undisturbed, and then its undo lines.
func (c *repairCase) repairOnce(ctx context.Context, r *result) error {
	owed, last := c.start.visible().files(), c.start
	stop, err := c.run(ctx, c.statements, func(at int) error {
		now, err := readDisk(c.dir)
		if err != nil || maps.Equal(now, last) {
			return err
		}
		if half := last.halfway(now); half != nil {
			c.states = append(c.states, diskState{half, "inside " + c.label(at)})
		}
		c.states, last = append(c.states, diskState{now, "after " + c.label(at)}), now
		return nil
	})
	if err != nil {
		return err
	}
	for _, state := range c.states {
		c.wantFiles(state.when, state.disk, owed)
	}
	after, err := c.wantRows(ctx, "at the end", c.before)
	if was, is := c.before.codecs(), after.codecs(); len(is) > 0 && !slices.Equal(was, is) {
		c.differ("at the end", fmt.Sprintf("compression went from %v to %v", was, is))
	}
	switch {
	case err != nil:
		return err
	case stop != nil:
		r.verdict, r.note = stopped, stop.Error()
	case len(after.lastID) < len(c.before.lastID):
		r.verdict = improved
		return c.undoByLines(ctx, r.script)
	default:
		r.verdict = fruitless
	}
	return nil
}

func (c *repairCase) undoByLines(ctx context.Context, script string) error {
	var undo string
	for line := range strings.Lines(script) {
		if statement, is := strings.CutPrefix(line, "-- undo: "); is {
			undo += statement
		}
	}
	if undo == "" {
		return nil
	}
	if err := c.Execute(ctx, "", undo, nil); err != nil {
		return err
	}
	now, err := readDisk(c.dir)
	if !maps.Equal(now.visible(), c.start.visible()) {
		c.differ("after the undo lines", "the table does not have the files that it had")
	}
	return err
}

// run sends statements in a session of their own until Hive refuses one, and calls after with the place of each that ran.
func (c *repairCase) run(ctx context.Context, statements []string, after func(at int) error) (refusal, err error) {
	session, err := c.Dial(ctx, "")
	if err != nil {
		return nil, err
	}
	defer session.Close()
	for at, statement := range append([]string{"SET hive.execution.engine=" + c.engine}, statements...) {
		if err = session.Query(ctx, statement, nil); bench.Refused(err) {
			return fmt.Errorf("%.60q: %w", statement, err), nil
		}
		if err == nil && after != nil && at > 0 {
			err = after(at - 1)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// undoStopped audits again, and runs what that says about the stopped repair. It reports whether a person had to decide.
func (c *repairCase) undoStopped(ctx context.Context, when string) (decided bool, err error) {
	text, err := c.audit(ctx, "json")
	var again report.AuditReport
	if err == nil {
		err = json.Unmarshal([]byte(text), &again)
	}
	if err != nil {
		return false, err
	}
	var statements []string
	for _, step := range again.Repair.Steps {
		if step.Remedy != report.Undo {
			continue
		}
		for _, setting := range step.Settings {
			statements = append(statements, "SET "+setting.Key+"="+setting.Value)
		}
		for _, statement := range step.Statements {
			statements = append(statements, statement.SQL)
		}
	}
	for _, left := range again.Repair.Leftovers {
		statements, decided = append(statements, left.PutBack...), decided || len(left.PutBack) > 0
	}
	refusal, err := c.run(ctx, statements, nil)
	if refusal != nil {
		c.differ(when, "the undo failed: "+refusal.Error())
	}
	return decided, err
}

func (c *repairCase) label(at int) string {
	return fmt.Sprintf("statement %d, %.24q", at+1, c.statements[at])
}

func (c *repairCase) differ(when string, differences ...string) {
	for _, difference := range differences {
		c.differences = append(c.differences, when+": "+difference)
	}
}

func (c *repairCase) rowsNow(ctx context.Context) (contents, error) {
	found := newContents()
	return found, c.read(ctx, c.database, found, target{table: c.name, sorted: c.form.sorted})
}

func (c *repairCase) wantRows(ctx context.Context, when string, want contents) (contents, error) {
	got, err := c.rowsNow(ctx)
	if bench.Refused(err) {
		c.differ(when, "can no longer be read: "+err.Error())
		return got, nil
	}
	c.differ(when, want.differences(got)...)
	return got, err
}

func (c *repairCase) wantFiles(when string, now disk, owed []ownedFile) {
	isText := !strings.Contains(c.form.clause, "STORED AS") || strings.Contains(c.form.clause, "TEXTFILE")
	if lost := now.lacks(owed, isText); len(lost) > 0 {
		c.differ(when, fmt.Sprintf("the bytes of %q are gone", lost))
	}
}
