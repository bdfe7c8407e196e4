package safety

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// event is what disturbs a repair.
type event string

const (
	stopEvent      event = "stopped, and audited again"
	rerunEvent     event = "stopped, and run again"
	appendEvent    event = "met by an append"
	overwriteEvent event = "met by an overwrite"
	// putBackEvent follows a trial after which a person had to decide.
	putBackEvent event = "left files to put back"
)

var events = []event{stopEvent, rerunEvent, appendEvent, overwriteEvent, putBackEvent}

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

// tryStopsAndWriters goes back to the start for each trial.
func (c *repairCase) tryStopsAndWriters(ctx context.Context, r *result, each int) (err error) {
	stops, runs := c.everyTrial()
	written := map[event]contents{}
	for _, t := range slices.Concat(c.some(stops, each), c.some(runs, each)) {
		decided := false
		if t.event == stopEvent || t.event == rerunEvent {
			err = c.tryStop(ctx, t.state, t.event)
		} else {
			if _, known := written[t.event]; !known {
				if written[t.event], err = c.rowsAfter(ctx, t.event); err != nil {
					return err
				}
			}
			decided, err = c.tryWriter(ctx, t.event, t.place, written[t.event])
		}
		if err != nil {
			return err
		}
		if r.trials = append(r.trials, t.event); decided {
			r.trials = append(r.trials, putBackEvent)
		}
	}
	return nil
}

// some draws count of the trials, or takes all for 0.
func (c *repairCase) some(all []disturbance, count int) []disturbance {
	if count == 0 || count >= len(all) {
		return all
	}
	c.dice.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:count]
}

func (c *repairCase) tryStop(ctx context.Context, state diskState, e event) error {
	when := fmt.Sprintf("%s %s", e, state.when)
	if err := state.restore(c.dir); err != nil {
		return err
	}
	if e == rerunEvent {
		if _, err := c.run(ctx, c.statements, nil); err != nil {
			return err
		}
	}
	decided, err := c.settle(ctx, when, c.start.visible().files(), c.before)
	if decided {
		c.differ(when, "the audit left it to a person, though nobody else wrote")
	}
	return err
}

// settle wants every byte to be there as the repair left it, and every row once after the next audit's script.
func (c *repairCase) settle(ctx context.Context, when string, owed []ownedFile, want contents) (decided bool, err error) {
	now, err := readDisk(c.dir)
	if err != nil {
		return false, err
	}
	c.wantFiles(when, now, owed)
	if decided, err = c.undoStopped(ctx, when); err != nil {
		return false, err
	}
	if now, err = readDisk(c.dir); err != nil {
		return false, err
	}
	c.wantFiles(when+", after the undo", now, owed)
	_, err = c.wantRows(ctx, when, want)
	return decided, err
}

// write adds rows to the last partition, which has the table's form, or replaces its rows.
// With as many tasks as the table has files, it takes all their names.
func (c *repairCase) write(ctx context.Context, e event, tasks int) error {
	verb, target, values := "INTO", c.name, "id, id % 3"
	if e == overwriteEvent {
		verb = "OVERWRITE"
	}
	if len(c.partitions) > 0 {
		target += " PARTITION (p=" + c.partitions[len(c.partitions)-1] + ")"
	}
	for _, column := range c.shown() {
		values += ", " + column.value
	}
	return c.Execute(ctx, c.database, c.form.compression()+fmt.Sprintf("SET hive.execution.engine=mr;\nSET mapred.reduce.tasks=%d;\n"+
		"INSERT %s TABLE %s SELECT %s FROM (SELECT n + %d AS id FROM (SELECT posexplode(split(space(7), ' ')) AS (n, blank)) numbers DISTRIBUTE BY id) ids;\n",
		tasks, verb, target, values, idModulus), nil)
}

// rowsAfter returns what Hive reads after a write that meets no repair.
func (c *repairCase) rowsAfter(ctx context.Context, e event) (contents, error) {
	if err := c.start.restore(c.dir); err != nil {
		return contents{}, err
	}
	if err := c.write(ctx, e, 1); err != nil {
		return contents{}, err
	}
	return c.rowsNow(ctx)
}

func (c *repairCase) tryWriter(ctx context.Context, e event, place int, want contents) (decided bool, err error) {
	if err := c.start.restore(c.dir); err != nil {
		return false, err
	}
	when, owed, met := fmt.Sprintf("%s after %s", e, c.label(place)), c.start.visible().files(), false
	refusal, err := c.run(ctx, c.statements, func(at int) error {
		if at != place {
			return nil
		}
		before, err := readDisk(c.dir)
		if err == nil {
			met, err = true, c.write(ctx, e, draw.Pick(c.dice, c.files, 1))
		}
		if err != nil {
			return err
		}
		after, err := readDisk(c.dir)
		written := after.visible().less(before).files()
		if e == overwriteEvent && len(written) > 0 {
			owed = slices.DeleteFunc(owed, func(file ownedFile) bool { return path.Dir(file.name) == path.Dir(written[0].name) })
		}
		owed = append(owed, written...)
		return err
	})
	if err != nil {
		return false, err
	}
	if !met {
		c.differ(when, "the script failed before that: "+strings.TrimSpace(fmt.Sprint(refusal)))
	}
	return c.settle(ctx, when, owed, want)
}
