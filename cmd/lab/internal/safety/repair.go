package safety

import (
	"cmp"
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
	// fault is the first error of the server, the disk or hiveset. It voids the case, and no statement runs after it.
	fault error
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
		c.before, err = c.read(ctx, c.database, t.target())
	}
	if err != nil {
		return setAside(err)
	}
	if len(c.before.rows) == 0 {
		return result{verdict: unrunnable, note: "Hive reads no row from the table"}, nil
	}
	c.dir = filepath.Join(l.Warehouse, c.database+".db", t.name)
	c.start = c.diskNow()
	r = result{verdict: untouched, setup: l.setupOf(job, c.database)}
	r.script = c.audit(ctx, "hql", "--hiveconf", "hive.execution.engine="+t.engine)
	if c.statements, err = bench.Statements(r.script); len(c.statements) > 0 {
		r.verdict, r.note = c.repairOnce(ctx)
	}
	if r.verdict == improved {
		c.undoByLines(ctx, r.script)
		r.note = strings.Join(c.tryStopsAndWriters(ctx, trials), "; ")
	}
	r.differences = c.differences
	return r, cmp.Or(c.fault, err)
}

func (c *repairCase) note(err error) { c.fault = cmp.Or(c.fault, err) }

func (c *repairCase) diskNow() disk {
	now, err := readDisk(c.dir)
	c.note(err)
	return now
}

func (c *repairCase) audit(ctx context.Context, format string, flags ...string) string {
	args := append([]string{c.database, "--format", format, "--skip-newer-than", "0"}, flags...)
	printed, err := c.Ask(ctx, c.URL(c.database), "audit", args...)
	c.note(err)
	return printed
}

// repairOnce runs the script undisturbed, and returns Hive's error too if that stops it.
func (c *repairCase) repairOnce(ctx context.Context) (verdict, string) {
	last := c.start
	refusal := c.run(ctx, c.statements, func(at int) {
		now := c.diskNow()
		if half := last.halfway(now); half != nil {
			c.states = append(c.states, diskState{half, "inside " + c.label(at)})
		}
		if !maps.Equal(now, last) {
			c.states, last = append(c.states, diskState{now, "after " + c.label(at)}), now
		}
	})
	for _, state := range c.states {
		c.wantFiles(state.when, state.disk, c.start.visible().files())
	}
	after := c.wantRows(ctx, "at the end", c.before)
	if was, is := c.before.codecs(), after.codecs(); len(is) > 0 && !slices.Equal(was, is) {
		c.differ("at the end", fmt.Sprintf("compression went from %v to %v", was, is))
	}
	switch {
	case refusal != "":
		return stopped, refusal
	case len(after.lastID) < len(c.before.lastID):
		return improved, ""
	}
	return fruitless, ""
}

func (c *repairCase) undoByLines(ctx context.Context, script string) {
	var undo string
	for line := range strings.Lines(script) {
		if statement, is := strings.CutPrefix(line, "-- undo: "); is {
			undo += statement
		}
	}
	if undo == "" {
		return
	}
	_, err := c.Execute(ctx, "", undo)
	c.note(err)
	if !maps.Equal(c.diskNow().visible(), c.start.visible()) {
		c.differ("after the undo lines", "the table does not have the files that it had")
	}
}

// run sends statements in a session of their own until Hive refuses one, and returns that refusal or "".
// It calls after, unless that is nil, with the place of each that ran.
func (c *repairCase) run(ctx context.Context, statements []string, after func(at int)) (refusal string) {
	session, err := c.Dial(ctx, "", bench.Sets("hive.execution.engine="+c.engine))
	if c.note(err); err != nil {
		return ""
	}
	defer session.Close()
	for at := 0; at < len(statements) && c.fault == nil; at++ {
		err := session.Query(ctx, statements[at], nil)
		if bench.Refused(err) {
			return fmt.Sprintf("%.60q: %s", statements[at], err)
		}
		if c.note(err); after != nil {
			after(at)
		}
	}
	return ""
}

// undoStopped audits again, and runs what that says about the stopped repair. It reports whether a person had to decide.
func (c *repairCase) undoStopped(ctx context.Context, when string) (decided bool) {
	var again report.AuditReport
	if c.note(json.Unmarshal([]byte(c.audit(ctx, "json")), &again)); c.fault != nil {
		return false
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
	if refusal := c.run(ctx, statements, nil); refusal != "" {
		c.differ(when, "the undo failed: "+refusal)
	}
	return decided
}

func (c *repairCase) label(at int) string {
	return fmt.Sprintf("statement %d, %.24q", at+1, c.statements[at])
}

func (c *repairCase) differ(when string, differences ...string) {
	for _, difference := range differences {
		c.differences = append(c.differences, when+": "+difference)
	}
}

func (c *repairCase) wantRows(ctx context.Context, when string, want contents) contents {
	got, err := c.read(ctx, c.database, c.target())
	if bench.Refused(err) {
		c.differ(when, "can no longer be read: "+err.Error())
		return got
	}
	c.note(err)
	c.differ(when, want.differences(got)...)
	return got
}

func (c *repairCase) wantFiles(when string, now disk, owed []ownedFile) {
	isText := !strings.Contains(c.form.Clause(), "STORED AS") || strings.Contains(c.form.Clause(), "TEXTFILE")
	if lost := now.lacks(owed, isText); len(lost) > 0 {
		c.differ(when, fmt.Sprintf("the bytes of %q are gone", lost))
	}
}
