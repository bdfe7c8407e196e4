package accuracy

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

const (
	eventColumns = "id bigint, user_id int, product_id int, region string, device string, store int, amount int, ts string, url string"
	eventFields  = "id, user_id, product_id, region, device, store, amount, ts, url"
	eventSchema  = "(" + eventColumns + ")"
	byDay        = " PARTITIONED BY (dt string)"
)

// sourceTable is a table or view of the database src, which jobs read.
type sourceTable struct {
	// A text table has a schema and files, and column statistics if analyzed.
	schema, properties string
	files              func(g *generator)
	analyzed           bool
	// Any other is made by Hive, from a script.
	script string
}

var sources = map[string]sourceTable{
	"equal": {schema: eventSchema, analyzed: true, files: func(g *generator) {
		g.parts("", 100, func() int { return 22_000 })
	}},
	"lognormal": {schema: eventSchema, analyzed: true, files: func(g *generator) {
		g.parts("", 140, func() int { return g.logNormal(8_000, 1.2) })
	}},
	"tiny": {schema: eventSchema, files: func(g *generator) {
		g.parts("", 400, func() int { return 1_600 })
	}},
	"zipped": {schema: eventSchema, files: func(g *generator) {
		for i := range 16 {
			g.events(fmt.Sprintf("part-%05d.gz", i), g.logNormal(150_000, 0.9))
		}
	}},
	"large": {schema: eventSchema, files: func(g *generator) {
		g.events("export-1", 1_150_000)
		g.events("export-2", 610_000)
		g.events("export-3", 300_000)
	}},
	"skewed": {schema: eventSchema, analyzed: true, files: func(g *generator) {
		g.hotShare = 0.7
		g.parts("", 60, func() int { return g.logNormal(35_000, 0.5) })
	}},
	// Files in order of arrival, so that each holds the rows of one day.
	"arrivals": {schema: eventSchema, files: func(g *generator) {
		for day := range 14 {
			date := g.onDay(day)
			for i := range 6 {
				g.events(fmt.Sprintf("%s-%d", date, i), g.logNormal(20_000, 0.6))
			}
		}
	}},
	"nested": {schema: eventSchema, files: func(g *generator) {
		for host := range 5 {
			g.parts(fmt.Sprintf("host%d", host), 8, func() int { return g.logNormal(30_000, 0.7) })
		}
	}},
	// A third of the files are empty, and so is one partition.
	"sparse": {schema: eventSchema + byDay, files: func(g *generator) {
		for day := range 8 {
			dir := "dt=" + g.onDay(day)
			g.files.Add(dir+"/_SUCCESS", "")
			if day != 5 {
				g.parts(dir, 6, func() int { return min(g.IntN(3), 1) * g.logNormal(40_000, 0.6) })
			}
		}
	}},
	"daily": {schema: eventSchema + byDay, files: func(g *generator) {
		for day := range 24 {
			g.parts("dt="+g.onDay(day), 3+g.IntN(6), func() int { return g.logNormal(14_000, 0.8) })
		}
	}},
	"hourly": {schema: eventSchema + " PARTITIONED BY (dt string, hr int)", files: func(g *generator) {
		for day := range 3 {
			for hour := 0; hour < 24; hour += 4 {
				date := g.onDay(day)
				g.from, g.span = g.from.Add(time.Duration(hour)*time.Hour), time.Hour
				g.parts(fmt.Sprintf("dt=%s/hr=%d", date, hour), 4, func() int { return g.logNormal(22_000, 0.6) })
			}
		}
	}},
	"users": {schema: "(user_id int, name string, tier string)", analyzed: true, files: func(g *generator) {
		tiers := []string{"free", "free", "plus", "pro", "staff"}
		g.rows("users", userCount, func(i int) string {
			return fmt.Sprintf("%d,user-%08x@mail.example,%s", i, g.Uint32(), g.OneOf(tiers...))
		})
	}},
	"products": {schema: "(product_id int, category string)", analyzed: true, files: func(g *generator) {
		g.rows("products", productCount, func(i int) string { return fmt.Sprintf("%d,c%d", i, i%6) })
	}},

	"orc_daily": {script: `SET hive.merge.mapfiles=false; SET mapred.max.split.size=100000;
		CREATE TABLE src.orc_daily ` + eventSchema + byDay + ` STORED AS ORC;
		INSERT OVERWRITE TABLE src.orc_daily PARTITION (dt) SELECT * FROM src.daily`},
	"parquet_events": {script: `SET hive.merge.mapfiles=false; SET mapred.max.split.size=100000;
		CREATE TABLE src.parquet_events STORED AS PARQUET AS SELECT * FROM src.lognormal`},
	"bucketed": {script: `CREATE TABLE src.bucketed ` + eventSchema + ` CLUSTERED BY (user_id) INTO 8 BUCKETS;
		INSERT OVERWRITE TABLE src.bucketed SELECT * FROM src.equal`},
	"acid": {script: sets(transactions...) + `
		CREATE TABLE src.acid ` + eventSchema + ` CLUSTERED BY (id) INTO 2 BUCKETS` + transactional + `;
		INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'web';
		INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'phone';
		INSERT INTO src.acid SELECT * FROM src.equal WHERE device = 'tablet'`},
	"february": {script: `CREATE VIEW src.february AS
		SELECT id, user_id, amount, url, dt AS event_date FROM src.daily WHERE dt >= '2024-02-01'`},
}

var sourceName = regexp.MustCompile(`\bsrc\.(\w+)`)

// sourcesOf returns the sources that a script names, each after those that it is made from. They are made under setup.
func sourcesOf(script, setup string) (all []draw.Source) {
	for _, match := range sourceName.FindAllStringSubmatch(script, -1) {
		name := match[1]
		s, ok := fullSizeSources[name]
		if !ok {
			s = sources[name]
		}
		all = append(all, sourcesOf(strings.ReplaceAll(s.script, match[0], ""), setup)...)
		all = append(all, draw.Source{Name: name, Draw: func() draw.Fixture { return s.fixture(name, setup) }})
	}
	return all
}

func (s sourceTable) fixture(name, setup string) draw.Fixture {
	f := draw.Fixture{Before: []string{"CREATE DATABASE IF NOT EXISTS src", setup, s.script}, Files: draw.Files{}}
	if s.files == nil {
		return f
	}
	g := newGenerator(name)
	s.files(g)
	for file, content := range g.files {
		f.Files["generated/"+name+"/"+file] = content
	}
	name, local, location := "src."+name, "{files}/generated/"+name, "{warehouse}/src.db/"+name
	create := fmt.Sprintf("CREATE EXTERNAL TABLE %s %s ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '%s'",
		name, s.schema, location)
	if s.properties != "" {
		create += " TBLPROPERTIES (" + s.properties + ")"
	}
	f.After = []string{"dfs -put " + local + " " + location, create}
	if strings.Contains(s.schema, "PARTITIONED") {
		f.After = append(f.After, "MSCK REPAIR TABLE "+name)
	}
	if analyze := "ANALYZE TABLE " + name + " COMPUTE STATISTICS"; s.analyzed {
		f.After = append(f.After, analyze, analyze+" FOR COLUMNS")
	}
	return f
}

const megabyte = 1_000_000

// clickDays holds the megabytes and files of three past days and of today, which is the last.
var clickDays = []struct{ megabytes, files int }{{125, 150}, {160, 200}, {140, 170}, {215, 2000}}

// fullSizeSources are the tables that the jobs on YARN read.
var fullSizeSources = map[string]sourceTable{
	"clicks": {schema: eventSchema + byDay, files: func(g *generator) {
		for day, size := range clickDays {
			g.hotShare = 0.35 + 0.1*g.Float64()
			g.parts("dt="+g.onDay(day), size.files, func() int { return g.logNormal(size.megabytes*megabyte/size.files*5/6, 0.6) })
		}
	}},
	"crumbs": {schema: eventSchema, files: func(g *generator) {
		g.parts("", 4000, func() int { return g.logNormal(38_000, 0.8) })
	}},
	"headed": {schema: eventSchema, properties: "'skip.header.line.count'='1'", files: func(g *generator) {
		g.header = strings.ReplaceAll(eventFields, " ", "") + "\n"
		for i, size := range []int{150, 45, 20} {
			g.events(fmt.Sprintf("export-%d.csv", i), size*megabyte)
		}
	}},
	"store_sales": {schema: salesSchema, analyzed: true, files: func(g *generator) {
		for i := range 1500 {
			g.sales(fmt.Sprintf("part-%05d", i), g.logNormal(130_000, 0.7))
		}
	}},
	"web_sales": {schema: salesSchema, files: func(g *generator) {
		for i, size := range []int{330, 200, 110, 60} {
			g.sales(fmt.Sprintf("export-%d", i), size*megabyte)
		}
	}},
	"item": {schema: "(item int, item_id string, category string, brand string)", analyzed: true, files: func(g *generator) {
		g.rows("items", itemCount, func(i int) string {
			return fmt.Sprintf("%d,AAAAAAAA%08X,%s,brand #%d", i, i, g.OneOf(categories...), g.IntN(700))
		})
	}},
	"date_dim": {schema: "(sold_date int, week int, weekday int)", analyzed: true, files: func(g *generator) {
		g.rows("dates", 365, func(i int) string { return fmt.Sprintf("%d,%d,%d", firstSaleDate+i, i/7, i%7) })
	}},

	"orc_sales":     {script: "CREATE TABLE src.orc_sales STORED AS ORC AS SELECT * FROM src.web_sales"},
	"parquet_sales": {script: "CREATE TABLE src.parquet_sales STORED AS PARQUET AS SELECT * FROM src.web_sales"},
}
