package safety

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// event is what disturbs a repair.
type event string

const (
	stopEvent      event = "stopped, and audited again"
	rerunEvent     event = "stopped, and run again"
	appendEvent    event = "met by an append"
	overwriteEvent event = "met by an overwrite"
)

// filesUnaffected matches the statements that neither read nor move a table's files. A writer after one is a writer before it.
var filesUnaffected = regexp.MustCompile(`^(SET|DROP|ALTER|CREATE EXTERNAL) `)

// disturbance is a stop in a state, or a writer after the statement at a place.
type disturbance struct {
	event
	state diskState
	place int
}

// everyTrial returns the stops that need an audit, which takes no job, and the trials that run the script again.
func (c *repairCase) everyTrial() (stops, runs []disturbance) {
	for _, state := range c.states {
		if !maps.Equal(state.visible(), c.start.visible()) {
			stops = append(stops, disturbance{event: stopEvent, state: state})
		}
		runs = append(runs, disturbance{event: rerunEvent, state: state})
	}
	for at, statement := range c.statements {
		if !filesUnaffected.MatchString(statement) {
			runs = append(runs, disturbance{event: appendEvent, place: at}, disturbance{event: overwriteEvent, place: at})
		}
	}
	return stops, runs
}

// tryStopsAndWriters goes back to the start for each trial, and names the events that the repair met.
func (c *repairCase) tryStopsAndWriters(ctx context.Context, each int) (met []string) {
	stops, runs := c.everyTrial()
	for _, t := range slices.Concat(c.some(stops, each), c.some(runs, each)) {
		if t.event == stopEvent || t.event == rerunEvent {
			c.tryStop(ctx, t.state, t.event)
		} else {
			c.tryWriter(ctx, t.event, t.place, c.rowsAfter(ctx, t.event))
		}
		met = append(met, string(t.event))
	}
	return met
}

// some draws count of the trials, or takes all for 0.
func (c *repairCase) some(all []disturbance, count int) []disturbance {
	if count == 0 || count >= len(all) {
		return all
	}
	c.dice.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:count]
}

func (c *repairCase) tryStop(ctx context.Context, state diskState, e event) {
	when := fmt.Sprintf("%s %s", e, state.when)
	c.note(state.restore(c.dir))
	if e == rerunEvent {
		c.run(ctx, c.statements, nil)
	}
	if decided := c.settle(ctx, when, c.start.visible().files(), c.before); decided {
		c.differ(when, "the audit left it to a person, though nobody else wrote")
	}
}

// settle wants every byte to be there as the repair left it, and every row once after the next audit's script.
func (c *repairCase) settle(ctx context.Context, when string, owed []ownedFile, want contents) (decided bool) {
	c.wantFiles(when, c.diskNow(), owed)
	decided = c.undoStopped(ctx, when)
	c.wantFiles(when+", after the undo", c.diskNow(), owed)
	c.wantRows(ctx, when, want)
	return decided
}

// write adds rows to the last partition, which has the table's form, or replaces its rows.
// With as many tasks as the table has files, it takes all their names.
func (c *repairCase) write(ctx context.Context, e event, tasks int) {
	verb, target := "INTO", c.name
	if e == overwriteEvent {
		verb = "OVERWRITE"
	}
	if len(c.partitions) > 0 {
		target += " PARTITION (p=" + c.partitions[len(c.partitions)-1] + ")"
	}
	_, err := c.Execute(ctx, c.database, c.form.compression()+fmt.Sprintf("SET hive.execution.engine=mr;\nSET mapred.reduce.tasks=%d;\n"+
		"INSERT %s TABLE %s SELECT %s FROM (SELECT n + %d AS id FROM (SELECT posexplode(split(space(7), ' ')) AS (n, blank)) numbers DISTRIBUTE BY id) ids;\n",
		tasks, verb, target, valuesOf(c.shown()), idModulus))
	c.note(err)
}

// rowsAfter returns what Hive reads after a write that meets no repair.
func (c *repairCase) rowsAfter(ctx context.Context, e event) contents {
	c.note(c.start.restore(c.dir))
	c.write(ctx, e, 1)
	found, err := c.read(ctx, c.database, c.target())
	c.note(err)
	return found
}

func (c *repairCase) tryWriter(ctx context.Context, e event, place int, want contents) {
	c.note(c.start.restore(c.dir))
	when, owed, met := fmt.Sprintf("%s after %s", e, c.label(place)), c.start.visible().files(), false
	refusal := c.run(ctx, c.statements, func(at int) {
		if at != place {
			return
		}
		before := c.diskNow()
		c.write(ctx, e, draw.Pick(c.dice, c.files, 1))
		written := c.diskNow().visible().less(before).files()
		if e == overwriteEvent && len(written) > 0 {
			owed = slices.DeleteFunc(owed, func(file ownedFile) bool { return path.Dir(file.name) == path.Dir(written[0].name) })
		}
		owed, met = append(owed, written...), true
	})
	if !met {
		c.differ(when, "the script failed before that: "+refusal)
	}
	c.settle(ctx, when, owed, want)
}
