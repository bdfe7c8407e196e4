package verdicts

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// work adds the target, and the statement that writes it.
func (d *draft) work() {
	draw.Pick(d.Dice, d.dynamic, d.dynamic, d.dynamic, d.dynamic, d.dynamic, d.dynamic, d.dynamic, d.dynamic,
		d.static, d.static, d.values, d.multiInsert, d.recurring, d.recurring, d.merge, d.change)()
}

func (d *draft) addLoad(partitions int, format string, args ...any) {
	d.load, d.partitions = len(d.statements), partitions
	d.add(format, args...)
}

func (d *draft) allowDynamic() {
	const nonstrict = "hive.exec.dynamic.partition.mode=nonstrict"
	if d.OneIn(4) {
		d.urlSettings = append(d.urlSettings, nonstrict)
	} else {
		d.add("SET %s", nonstrict)
	}
}

// insertInto returns the INSERT clause for the target.
func (d *draft) insertInto() string {
	date := today
	if d.target.dated && d.OneIn(2) {
		date = d.variable("run_day", today)
	}
	if d.target.key != "" && !d.target.dated {
		d.allowDynamic()
	}
	return d.OneOf("INSERT OVERWRITE TABLE ", "INSERT OVERWRITE TABLE ", "INSERT INTO TABLE ", "INSERT INTO ") + d.target.name + d.target.spec(date)
}

func (d *draft) dynamic() {
	t := target{dated: d.OneIn(3), key: d.keyName()}
	d.provide(t)
	s := d.route(d.selection())
	distribute := ""
	if len(s.branches) == 1 && d.OneIn(6) {
		distribute, d.inputFiles = "\nDISTRIBUTE BY "+t.key, 0
	}
	d.addLoad(s.keys, "%s%s\n%s%s", s.with, d.insertInto(), s.text(d.target.more(), t.key), distribute)
}

func (d *draft) static() {
	d.provide(target{dated: !d.OneIn(3)})
	s := d.route(d.selection())
	if d.OneIn(4) {
		d.add("SET hive.stats.column.autogather=true")
	}
	d.addLoad(0, "%s%s\n%s", s.with, d.insertInto(), s.text(d.target.more(), ""))
}

func (d *draft) values() {
	d.provide(target{dated: d.OneIn(3), key: d.keyName()})
	keys, note := d.Between(1, 9), ""
	if d.target.noted {
		note = ", 'typed in'"
	}
	var rows []string
	for i := range keys + d.IntN(8) {
		rows = append(rows, fmt.Sprintf("(%d, %d%s, 'v%d')", i, d.IntN(500), note, i%keys))
	}
	d.addLoad(keys, "%s VALUES\n%s", d.insertInto(), strings.Join(rows, ",\n"))
}

func (d *draft) multiInsert() {
	d.provide(target{key: d.keyName()})
	s := draw.Pick(d.Dice, orders, events)
	k := d.key(s)
	where, rows := d.where(s)
	d.prepare("CREATE TABLE rejects" + twoColumns)
	clauses := []string{
		fmt.Sprintf("%s\nSELECT s.id AS id, s.amount AS amount%s, %s%s", d.insertInto(), d.target.more(), k.sql, where),
		fmt.Sprintf("INSERT OVERWRITE TABLE %srejects\nSELECT s.id, s.amount\nWHERE s.amount < 10", d.prefix),
	}
	first := d.IntN(2)
	d.addLoad(distinct(rows, k.value), "FROM src.%s s\n%s\n%s", s.name, clauses[first], clauses[1-first])
}

// recurring loads a feed without statistics into a target that holds earlier days, some of which lack a site.
func (d *draft) recurring() {
	sites, runs := draw.Pick(d.Dice, feedSites...), d.Between(1, 3)
	d.target = target{name: d.prefix + "visits", dated: true, key: "site"}
	d.prepare("CREATE TABLE visits" + twoColumns + d.target.partitionedBy() + commaSeparated)
	add := "ALTER TABLE visits ADD"
	for run := range runs {
		date := day(23 - run)
		for site := range sites - d.IntN(4)/3 {
			add += fmt.Sprintf(" PARTITION (dt='%s', site='s%d')", date, site)
			d.tables.Files[fmt.Sprintf("%s.db/visits/dt=%s/site=s%d/000000_0", d.database, date, site)] = strings.Repeat("10,110\n", 5)
		}
	}
	d.tables.After = append(d.tables.After, add)
	s := single("s.id", "s.amount", d.OneOf("s.site", "s.site", "LOWER(s.site)"), fmt.Sprintf("src.feed_%d s", sites), sites)
	d.addLoad(sites, "%s\n%s", d.insertInto(), s.text("", "site"))
}

var transactions = []string{"SET hive.support.concurrency=true", "SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"}

// provideACID makes a transactional target, and tells whether it is there before the script.
func (d *draft) provideACID() (standing bool) {
	d.target = target{name: d.prefix + "ledger", key: d.keyName(), acid: true}
	for _, set := range transactions {
		d.add("%s", set)
		d.prepare(set)
	}
	d.allowDynamic()
	layout := twoColumns + d.target.partitionedBy()
	if d.version == hivetest.Hive2 {
		layout += "\nCLUSTERED BY (id) INTO 1 BUCKETS"
	}
	layout += "\nSTORED AS ORC TBLPROPERTIES ('transactional'='true')"
	if d.OneIn(4) {
		d.add("CREATE TABLE %s%s", d.target.name, layout)
		return false
	}
	d.prepare("CREATE TABLE ledger" + layout)
	return true
}

func (d *draft) merge() {
	d.provideACID()
	s := d.scan()
	d.inputFiles = 0
	matched := d.OneOf("", "\nWHEN MATCHED THEN UPDATE SET amount = n.amount", "\nWHEN MATCHED AND n.amount < 5 THEN DELETE")
	d.addLoad(s.keys, "MERGE INTO %s t\nUSING (%s) n\nON t.id = n.id%s\nWHEN NOT MATCHED THEN INSERT VALUES (n.id, n.amount, n.k)",
		d.target.name, s.text("", "k"), matched)
}

// change updates or deletes rows, of which each partition has two.
func (d *draft) change() {
	standing, partitions := d.provideACID(), d.Between(2, 7)
	var rows []string
	for i := range 2 * partitions {
		rows = append(rows, fmt.Sprintf("(%d, %d, 'v%d')", i, 10*i, i%partitions))
	}
	fill := d.target.spec("") + " VALUES\n" + strings.Join(rows, ", ")
	if standing {
		d.prepare("SET hive.exec.dynamic.partition.mode=nonstrict", "INSERT INTO ledger"+fill)
	} else {
		d.add("INSERT INTO %s%s", d.target.name, fill)
	}
	where := "amount >= 0"
	if d.OneIn(2) {
		partitions = d.Between(1, partitions)
		where = fmt.Sprintf("%s < 'v%d'", d.target.key, partitions)
	}
	verb := d.OneOf("UPDATE %s SET amount = amount + 1", "DELETE FROM %s")
	d.addLoad(partitions, verb+"\nWHERE %s", d.target.name, where)
}
