package accuracy

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

const megabyte = 1_000_000

// clickDays holds the megabytes and files of three past days and of today, which is the last.
var clickDays = []struct{ megabytes, files int }{{125, 150}, {160, 200}, {140, 170}, {215, 2000}}

// sourceFiles draws the files of each text table in sources.hql.
var sourceFiles = map[string]func(g *generator){
	"equal":     func(g *generator) { g.parts("", 100, func() int { return 22_000 }) },
	"lognormal": func(g *generator) { g.parts("", 140, g.around(8_000, 1.2)) },
	"tiny":      func(g *generator) { g.parts("", 400, func() int { return 1_600 }) },
	"zipped": func(g *generator) {
		for i := range 16 {
			g.events(fmt.Sprintf("part-%05d.gz", i), g.LogNormal(150_000, 0.9))
		}
	},
	"large": func(g *generator) {
		g.events("export-1", 1_150_000)
		g.events("export-2", 610_000)
		g.events("export-3", 300_000)
	},
	"skewed": func(g *generator) {
		g.hotShare = 0.7
		g.parts("", 60, g.around(35_000, 0.5))
	},
	// Files in order of arrival, so that each holds the rows of one day.
	"arrivals": func(g *generator) {
		for day := range 14 {
			date := g.onDay(day)
			for i := range 6 {
				g.events(fmt.Sprintf("%s-%d", date, i), g.LogNormal(20_000, 0.6))
			}
		}
	},
	"nested": func(g *generator) {
		for host := range 5 {
			g.parts(fmt.Sprintf("host%d", host), 8, g.around(30_000, 0.7))
		}
	},
	// A third of the files are empty, and so is one partition.
	"sparse": func(g *generator) {
		for day := range 8 {
			dir := "dt=" + g.onDay(day)
			g.files.Add(dir+"/_SUCCESS", "")
			if day != 5 {
				g.parts(dir, 6, func() int { return min(g.IntN(3), 1) * g.LogNormal(40_000, 0.6) })
			}
		}
	},
	"daily": func(g *generator) {
		for day := range 24 {
			g.parts("dt="+g.onDay(day), 3+g.IntN(6), g.around(14_000, 0.8))
		}
	},
	"hourly": func(g *generator) {
		for day := range 3 {
			for hour := 0; hour < 24; hour += 4 {
				date := g.onDay(day)
				g.from, g.span = g.from.Add(time.Duration(hour)*time.Hour), time.Hour
				g.parts(fmt.Sprintf("dt=%s/hr=%d", date, hour), 4, g.around(22_000, 0.6))
			}
		}
	},
	"users": func(g *generator) {
		g.rows("users", userCount, func(i int) string {
			return fmt.Sprintf("%d,user-%08x@mail.example,%s", i, g.Uint32(), g.OneOf("free", "free", "plus", "pro", "staff"))
		})
	},
	"products": func(g *generator) {
		g.rows("products", productCount, func(i int) string { return fmt.Sprintf("%d,c%d", i, i%6) })
	},

	"clicks": func(g *generator) {
		for day, size := range clickDays {
			g.hotShare = 0.35 + 0.1*g.Float64()
			g.parts("dt="+g.onDay(day), size.files, g.around(size.megabytes*megabyte/size.files*5/6, 0.6))
		}
	},
	"crumbs": func(g *generator) { g.parts("", 4000, g.around(38_000, 0.8)) },
	"headed": func(g *generator) {
		g.header = "id,user_id,product_id,region,device,store,amount,ts,url\n"
		for i, size := range []int{150, 45, 20} {
			g.events(fmt.Sprintf("export-%d.csv", i), size*megabyte)
		}
	},
	"store_sales": func(g *generator) {
		for i := range 1500 {
			g.sales(fmt.Sprintf("part-%05d", i), g.LogNormal(130_000, 0.7))
		}
	},
	"web_sales": func(g *generator) {
		for i, size := range []int{330, 200, 110, 60} {
			g.sales(fmt.Sprintf("export-%d", i), size*megabyte)
		}
	},
	"item": func(g *generator) {
		g.rows("items", itemCount, func(i int) string {
			return fmt.Sprintf("%d,AAAAAAAA%08X,%s,brand #%d", i, i, g.OneOf(categories...), g.IntN(700))
		})
	},
	"date_dim": func(g *generator) {
		g.rows("dates", 365, func(i int) string { return fmt.Sprintf("%d,%d,%d", firstSaleDate+i, i/7, i%7) })
	},
}

var sourceName = regexp.MustCompile(`\bsrc\.(\w+)`)

// sourcesOf returns the sources that a script names, each after those that it is made from. They are made under setup.
func sourcesOf(script, setup string) (all []draw.Source) {
	for _, match := range sourceName.FindAllStringSubmatch(script, -1) {
		card := draw.Named(draw.Cards[draw.Card](files, "sources.hql"), match[1])
		all = append(all, sourcesOf(strings.ReplaceAll(card.Script, match[0], ""), setup)...)
		all = append(all, draw.Source{Name: card.Name, Draw: func() draw.Fixture { return sourceFixture(card, setup) }})
	}
	return all
}

func sourceFixture(card draw.Card, setup string) draw.Fixture {
	card.Setup = "CREATE DATABASE IF NOT EXISTS src;\n" + setup
	files := draw.Files{}
	if write := sourceFiles[card.Name]; write != nil {
		g, dir, location := newGenerator(card.Name), "generated/"+card.Name, "{warehouse}/src.db/"+card.Name
		write(g)
		for name, content := range g.files {
			files[dir+"/"+name] = content
		}
		text := "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '" + location + "'"
		card.Script = "dfs -put {files}/" + dir + " " + location + ";\n" + strings.ReplaceAll(card.Script, "{text}", text)
	}
	return card.Fixture(files)
}
