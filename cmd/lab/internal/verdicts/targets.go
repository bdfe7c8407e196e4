package verdicts

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// target is the table that a script loads. Its columns are an id, an amount and perhaps a note.
type target struct {
	name string
	// dated tables have the static partition column dt, and key names the dynamic one, if any.
	dated bool
	key   string
	noted bool
	acid  bool
}

// partitionColumns lists those that the target has, each in the form given, between parentheses after a keyword.
func (t target) partitionColumns(keyword, dt, key string) string {
	var columns []string
	if t.dated {
		columns = append(columns, dt)
	}
	if t.key != "" {
		columns = append(columns, key)
	}
	if len(columns) == 0 {
		return ""
	}
	return keyword + " (" + strings.Join(columns, ", ") + ")"
}

func (t target) partitionedBy() string {
	return t.partitionColumns("\nPARTITIONED BY", "dt STRING", t.key+" STRING")
}
func (t target) spec(date string) string {
	return t.partitionColumns(" PARTITION", "dt='"+date+"'", t.key)
}

// more is what a query adds to its id and amount.
func (t target) more() string {
	if t.noted {
		return ", 'n/a -- unset' AS note"
	}
	return ""
}

const twoColumns = " (id INT, amount INT)"

func (d *draft) keyName() string { return d.OneOf("part", "segment", "slot", "grp") }

// provide makes the target exist, before the script or by its own DDL.
func (d *draft) provide(t target) {
	base := d.OneOf("sales", "daily_totals", "fact_orders")
	storage := d.OneOf("", "", "\nSTORED AS TEXTFILE", "\nSTORED AS ORC", "\nSTORED AS SEQUENCEFILE")
	card := draw.Pick(d.Dice, targetCards...)
	t.name, t.noted = d.prefix+base, card.Noted
	if card.Elsewhere {
		t.name = d.database + "_new." + base
	}
	d.target = t
	d.play(card, "{base}", base, "{partitions}", t.partitionedBy(), "{storage}", storage)
}

// chores adds, now and then, statements that start no job and leave the load alone.
func (d *draft) chores() {
	if d.OneIn(3) {
		d.play(draw.Pick(d.Dice, choreCards...), "{base}", fmt.Sprint("side_", len(d.statements), "_", len(d.tables.Before)))
	}
}
