package verdicts

import (
	"fmt"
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

func (t target) partitionedBy() string {
	switch {
	case t.dated && t.key != "":
		return "\nPARTITIONED BY (dt STRING, " + t.key + " STRING)"
	case t.dated:
		return "\nPARTITIONED BY (dt STRING)"
	case t.key != "":
		return "\nPARTITIONED BY (" + t.key + " STRING)"
	}
	return ""
}

func (t target) spec(date string) string {
	switch {
	case t.dated && t.key != "":
		return fmt.Sprintf(" PARTITION (dt='%s', %s)", date, t.key)
	case t.dated:
		return fmt.Sprintf(" PARTITION (dt='%s')", date)
	case t.key != "":
		return " PARTITION (" + t.key + ")"
	}
	return ""
}

// more is what a query adds to its id and amount.
func (t target) more() string {
	if t.noted {
		return ", 'n/a -- unset' AS note"
	}
	return ""
}

const (
	twoColumns   = " (id INT, amount INT)"
	threeColumns = " (id INT, amount INT, note STRING)"
)

func (d *draft) keyName() string { return d.OneOf("part", "segment", "slot", "grp") }

// provide makes the target exist, before the script or by its own DDL.
func (d *draft) provide(t target) {
	base := d.OneOf("sales", "daily_totals", "fact_orders")
	t.name = d.prefix + base
	storage := t.partitionedBy() + d.OneOf("", "", "\nSTORED AS TEXTFILE", "\nSTORED AS ORC", "\nSTORED AS SEQUENCEFILE")
	switch d.IntN(13) {
	case 0:
		d.note("created")
		d.add(definition, "CREATE TABLE %s%s%s", t.name, twoColumns, storage)
	case 1:
		d.note("created if missing")
		if d.OneIn(2) {
			d.prepare("CREATE TABLE " + base + twoColumns + storage)
		}
		d.add(definition, "CREATE TABLE IF NOT EXISTS %s\n(id INT COMMENT 'the key; unique', amount INT)%s", t.name, storage)
	case 2:
		d.note("created like")
		d.prepare("CREATE TABLE pattern" + twoColumns + storage)
		d.add(definition, "CREATE TABLE %s LIKE %spattern", t.name, d.prefix)
	case 3:
		d.note("recreated")
		d.prepare("CREATE TABLE " + base + " (legacy STRING)")
		d.add(definition, "DROP TABLE %s%s", d.OneOf("", "IF EXISTS "), t.name)
		d.add(definition, "CREATE TABLE %s%s%s", t.name, twoColumns, storage)
	case 4:
		d.note("column added")
		t.noted = true
		d.prepare("CREATE TABLE " + base + twoColumns + storage)
		d.add(definition, "ALTER TABLE %s\nADD COLUMNS (note STRING)", t.name)
	case 5:
		d.note("columns replaced")
		d.prepare("CREATE TABLE " + base + threeColumns + t.partitionedBy())
		d.add(definition, "ALTER TABLE %s\nREPLACE COLUMNS%s", t.name, twoColumns)
	case 6:
		d.note("column changed")
		d.prepare("CREATE TABLE " + base + " (id INT, total INT)" + t.partitionedBy())
		d.add(definition, "ALTER TABLE %s\nCHANGE %stotal amount BIGINT", t.name, d.OneOf("", "COLUMN "))
	case 7:
		d.note("renamed")
		d.prepare("CREATE TABLE incoming" + twoColumns + storage)
		d.add(definition, "ALTER TABLE %sincoming RENAME TO %s", d.prefix, t.name)
	case 8:
		d.note("new database")
		t.name = d.database + "_new." + base
		d.add(definition, "CREATE DATABASE %s%s_new", d.OneOf("", "IF NOT EXISTS "), d.database)
		d.add(definition, "CREATE TABLE %s%s%s", t.name, twoColumns, storage)
	default:
		d.prepare("CREATE TABLE " + base + twoColumns + storage)
	}
	d.target = t
}

// chores adds, now and then, statements that start no job and leave the load alone.
func (d *draft) chores() {
	if !d.OneIn(3) {
		return
	}
	base := fmt.Sprint("side_", len(d.statements), "_", len(d.tables.Before))
	name := d.prefix + base
	switch d.IntN(6) {
	case 0:
		d.prepare("CREATE TABLE " + base + twoColumns + " PARTITIONED BY (dt STRING)")
		d.add(definition, "ALTER TABLE %s ADD IF NOT EXISTS\nPARTITION (dt='%s')", name, today)
		d.add(definition, "ALTER TABLE %s DROP IF EXISTS\nPARTITION (dt='%s')", name, d.OneOf(today, day(0)))
	case 1:
		d.prepare("CREATE TABLE " + base + twoColumns)
		d.add(definition, "TRUNCATE TABLE %s", name)
	case 2:
		d.add(definition, "CREATE VIEW %s AS\nSELECT id, tier\nFROM src.customers", name)
		d.add(definition, "DROP VIEW %s", name)
	case 3:
		d.add(definition, "CREATE TABLE %s LIKE src.calendar", name)
		d.add(definition, "ALTER TABLE %s SET TBLPROPERTIES ('comment'='kept; see the wiki')", name)
		d.add(query, "SELECT week_no\nFROM %s LIMIT 1", name)
	case 4:
		d.add(query, "%s", d.OneOf("SHOW PARTITIONS src.events", "DESCRIBE src.orders", "SELECT *\nFROM src.customers LIMIT 3"))
	default:
		d.add(definition, "DROP TABLE IF EXISTS %s", name)
	}
}
