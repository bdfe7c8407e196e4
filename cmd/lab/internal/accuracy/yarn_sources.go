package accuracy

import (
	"fmt"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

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
			return fmt.Sprintf("%d,AAAAAAAA%08X,%s,brand #%d", i, i, draw.Pick(g.Dice, categories...), g.IntN(700))
		})
	}},
	"date_dim": {schema: "(sold_date int, week int, weekday int)", analyzed: true, files: func(g *generator) {
		g.rows("dates", 365, func(i int) string { return fmt.Sprintf("%d,%d,%d", firstSaleDate+i, i/7, i%7) })
	}},

	"orc_sales":     {script: "CREATE TABLE src.orc_sales STORED AS ORC AS SELECT * FROM src.web_sales"},
	"parquet_sales": {script: "CREATE TABLE src.parquet_sales STORED AS PARQUET AS SELECT * FROM src.web_sales"},
}
