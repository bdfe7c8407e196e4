package accuracy

import (
	"fmt"
	"hash/fnv"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

const (
	userCount    = 12_000
	productCount = 150
	storeCount   = 40
)

var (
	regions  = []string{"africa", "andes", "anzac", "baltic", "benelux", "canada", "dach", "iberia", "india", "japan", "nordic", "us"}
	devices  = []string{"phone", "tablet", "web"}
	sections = []string{"home", "search", "catalog/shoes", "catalog/books", "cart", "checkout/pay", "help"}
	firstDay = time.Date(2024, time.January, 20, 0, 0, 0, 0, time.UTC)
)

// generator draws one table's text files, the same on every run.
type generator struct {
	draw.Dice
	files  draw.Files
	lastID int
	// from and span bound the time of the next events.
	from time.Time
	span time.Duration
	// hotShare of the events come from one region.
	hotShare float64
	// header starts each file of events.
	header string
}

func newGenerator(name string) *generator {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(name))
	return &generator{Dice: draw.New(seed.Sum64(), 1), files: draw.Files{}, from: firstDay, span: 10 * 24 * time.Hour}
}

// logNormal returns a file size.
func (g *generator) logNormal(median int, sigma float64) int {
	return int(float64(median) * math.Exp(sigma*g.NormFloat64()))
}

// onDay dates the next events, and returns the date.
func (g *generator) onDay(day int) string {
	g.from, g.span = firstDay.AddDate(0, 0, day), 24*time.Hour
	return g.from.Format(time.DateOnly)
}

// events writes a file of whole rows, just over size bytes before compression.
func (g *generator) events(name string, size int) {
	var text strings.Builder
	text.WriteString(g.header)
	for text.Len() < size {
		g.lastID++
		region := draw.Pick(g.Dice, regions...)
		if g.Float64() < g.hotShare {
			region = "us"
		}
		at := g.from.Add(time.Duration(g.Int64N(int64(g.span))))
		fmt.Fprintf(&text, "%d,%d,%d,%s,%s,%d,%d,%s,https://shop.example/%s?session=%08x\n",
			g.lastID, g.IntN(userCount), g.IntN(productCount), region, draw.Pick(g.Dice, devices...), g.IntN(storeCount),
			g.IntN(10_000), at.Format(time.DateTime), draw.Pick(g.Dice, sections...), g.Uint32())
	}
	g.files.Add(name, text.String())
}

// parts writes count event files into a directory.
func (g *generator) parts(dir string, count int, size func() int) {
	for i := range count {
		g.events(filepath.Join(dir, fmt.Sprintf("part-%05d", i)), size())
	}
}

// rows writes a file of count rows.
func (g *generator) rows(name string, count int, row func(i int) string) {
	var text strings.Builder
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	g.files.Add(name, text.String())
}
