package verdicts

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// script is one case. It touches no database but its own two, and reads src or landing.
type script struct {
	draw.Job
	version hivetest.Version
	seed    uint64
	index   int
	// unanalyzed is true where it reads landing, which has the tables of src without their statistics.
	unanalyzed bool
	// fault is what was done to it, and margin how near it comes to a limit, if anything.
	fault, margin string
	// urlTail is the database and the settings that the URL carries.
	urlTail string
}

func (s script) String() string {
	return fmt.Sprintf("script %d (%s)", s.index, cmp.Or(s.fault, "valid"))
}

type statement struct {
	// text has keywords in upper case, names in lower case, and a newline wherever a line may break.
	text         string
	unterminated bool
}

// draft is a script that is being drawn.
type draft struct {
	draw.Dice
	version  hivetest.Version
	database string
	// prefix qualifies the script's own tables, unless they are in the current database.
	prefix      string
	urlDatabase string
	urlSettings []string
	tez         bool
	tables      draw.Fixture
	statements  []statement
	margin      string

	target target
	// staging is the table of the script's own that the load reads, if any.
	staging string
	// load is the place of the statement that writes the target.
	load int
	// partitions is how many dynamic partitions the load writes, and inputFiles how many files it scans without a shuffle.
	partitions, inputFiles int
}

// drawScript gives the same script for the same arguments, whatever else is drawn.
func drawScript(version hivetest.Version, seed uint64, index int) script {
	return script{version: version, seed: seed, index: index}.in(fmt.Sprintf("mart_%d", index))
}

// again returns the same script in databases that its first run has not touched.
func (s script) again() script { return s.in(fmt.Sprintf("again_%d", s.index)) }

var sourceDatabase = regexp.MustCompile(`(?i)\bsrc\b`)

func (s script) in(database string) script {
	dice := draw.New(s.seed, s.index)
	f := drawFault(dice)
	for {
		d := &draft{Dice: dice, version: s.version, database: database}
		d.tables.Files = draw.Files{}
		d.open()
		d.chores()
		d.work()
		d.chores()
		if !f.apply(d) {
			continue
		}
		s.Job = draw.Job{Sources: []draw.Source{{Name: "src", Draw: analyzedFixture}}, Tables: d.tables, Script: d.layOut()}
		s.margin, s.fault, s.urlTail = d.margin, f.name, d.urlDatabase+"?"+strings.Join(d.urlSettings, ";")
		if s.unanalyzed = d.OneIn(3); s.unanalyzed {
			s.Sources = append(s.Sources, draw.Source{Name: "landing", Draw: unanalyzedFixture})
			s.Script = sourceDatabase.ReplaceAllString(s.Script, "landing")
		}
		return s
	}
}

// open chooses the engine and the current database.
func (d *draft) open() {
	d.prepare("CREATE DATABASE "+d.database, "USE "+d.database)
	d.urlDatabase, d.urlSettings = "default", []string{"hive.execution.engine=mr"}
	if d.tez = d.OneIn(7); d.tez {
		d.add("SET hive.execution.engine=tez")
	}
	switch d.IntN(5) {
	case 0:
		d.urlDatabase = d.database
	case 1:
		d.prefix = d.database + "."
	case 2:
		d.prefix = d.variable("db", d.database) + "."
	case 3:
		d.add("USE %s", d.variable("db", d.database))
	default:
		d.add("USE %s", d.database)
	}
	for range d.IntN(3) {
		d.add("SET %s", d.harmlessSetting())
	}
}

func (d *draft) harmlessSetting() string {
	return d.OneOf("mapreduce.job.name=nightly_load", "mapreduce.job.queuename=default", "hive.exec.dynamic.partition=true",
		"hive.exec.compress.output=false", "hive.merge.mapfiles=false", "hive.map.aggr = true", "hive.auto.convert.join=false",
		"hive.exec.reducers.max=4", "hive.vectorized.execution.enabled=false", "etl.owner=finance", "hivevar:run_id=42")
}

// variable defines a variable in one of Hive's ways, and returns a reference to it.
func (d *draft) variable(name, value string) string {
	if d.OneIn(3) {
		d.add("SET %s=%s", name, value)
		return "${hiveconf:" + name + "}"
	}
	d.add("SET hivevar:%s=%s", name, value)
	return d.OneOf("${", "${hivevar:") + name + "}"
}

func (d *draft) add(format string, args ...any) {
	d.statements = append(d.statements, statement{text: fmt.Sprintf(format, args...)})
}

// beforeLoad puts a statement right in front of the load.
func (d *draft) beforeLoad(format string, args ...any) {
	d.statements = slices.Insert(d.statements, d.load, statement{text: fmt.Sprintf(format, args...)})
	d.load++
}

// prepare has statements run before the script does.
func (d *draft) prepare(texts ...string) { d.tables.Before = append(d.tables.Before, texts...) }

var (
	keyword     = regexp.MustCompile(`\b[A-Z]{2,}\b`)
	sourceTable = regexp.MustCompile(`\bsrc\.(\w+)`)

	comments = []string{
		"-- nightly load", "-- don't run this twice", "-- step one; then step two", `-- the "old way`,
		"-- INSERT OVERWRITE TABLE backup SELECT * FROM sales;", "--SET hive.exec.max.dynamic.partitions=1;", "-- 每日汇总，勿删",
	}
)

// layOut types the statements in one drawn style.
func (d *draft) layOut() string {
	letterCase := draw.Pick(d.Dice, strings.ToUpper, strings.ToUpper, strings.ToLower, func(word string) string { return word[:1] + strings.ToLower(word[1:]) })
	tableName := d.OneOf("$0", "$0", "$0", "`src`.`$1`", "SRC.$1")
	lineBreak, commented := d.OneOf(" ", "\n", "\n", "\n    "), d.OneIn(2)
	var out strings.Builder
	for i, s := range d.statements {
		text := sourceTable.ReplaceAllString(keyword.ReplaceAllStringFunc(s.text, letterCase), tableName)
		text = strings.ReplaceAll(text, "\n", lineBreak)
		if commented && d.OneIn(4) {
			text = strings.Replace(text, "\n", d.OneOf(" -- as agreed\n", "\n"+d.OneOf(comments...)+"\n"), 1)
		}
		if commented && d.OneIn(3) {
			out.WriteString(d.OneOf(comments...) + "\n")
		}
		out.WriteString(text)
		switch {
		case s.unterminated:
			out.WriteString("\n")
		case commented && d.OneIn(12):
			out.WriteString("; -- checked\n")
		case !commented && i < len(d.statements)-1 && d.OneIn(10):
			out.WriteString("; ")
		default:
			out.WriteString(d.OneOf(";\n", ";\n", ";\n", ";\n\n", " ;\n", "\n;\n"))
		}
	}
	if d.OneIn(10) {
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	}
	return out.String()
}

//go:embed *.hql
var files embed.FS

// variant is one way to write a part of a script. Each file explains the marks of its cards.
type variant struct {
	draw.Card               `yaml:",inline"`
	Weight                  int
	As, Key, Amount         string
	Noted, Elsewhere, Stale bool
}

var (
	targetCards   = deck("targets.hql")
	routeCards    = deck("routes.hql")
	functionCards = deck("functions.hql")
	choreCards    = deck("chores.hql")
	badDDL        = draw.Split(deck("bad_ddl.hql")[0].Script)
	sourceCard    = deck("sources.hql")[0]

	choice = regexp.MustCompile(`\[[^\]]*\]`)
)

// deck holds each card of a file as often as its weight says.
func deck(name string) (cards []variant) {
	for _, card := range draw.Cards[variant](files, name) {
		cards = append(cards, slices.Repeat([]variant{card}, max(card.Weight, 1))...)
	}
	return cards
}

// play adds a card's statements. The names are its own, each followed by what it stands for.
func (d *draft) play(card variant, names ...string) {
	d.prepare(draw.Split(d.fill(card.Setup, names...))...)
	for _, text := range draw.Split(d.fill(card.Script, names...)) {
		d.add("%s", text)
	}
}

// fill draws a text's choices, and replaces its names.
func (d *draft) fill(text string, names ...string) string {
	text = choice.ReplaceAllStringFunc(text, func(all string) string {
		return d.OneOf(strings.Split(all[1:len(all)-1], "|")...)
	})
	names = append(names, "{prefix}", d.prefix, "{database}", d.database, "{target}", d.target.name)
	return strings.NewReplacer(names...).Replace(text)
}
