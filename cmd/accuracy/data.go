package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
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

// generator writes one table's text files, the same on every run.
type generator struct {
	*rand.Rand
	dir    string
	lastID int
	// from and span bound the time of the next events.
	from time.Time
	span time.Duration
	// hotShare of the events come from one region.
	hotShare float64
	// header starts each file of events.
	header string
	err    error
}

func newGenerator(dir, table string) *generator {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(table))
	return &generator{Rand: rand.New(rand.NewPCG(seed.Sum64(), 1)), dir: dir, from: firstDay, span: 10 * 24 * time.Hour}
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
	var text bytes.Buffer
	text.WriteString(g.header)
	for text.Len() < size {
		g.lastID++
		region := regions[g.IntN(len(regions))]
		if g.Float64() < g.hotShare {
			region = "us"
		}
		at := g.from.Add(time.Duration(g.Int64N(int64(g.span))))
		fmt.Fprintf(&text, "%d,%d,%d,%s,%s,%d,%d,%s,https://shop.example/%s?session=%08x\n",
			g.lastID, g.IntN(userCount), g.IntN(productCount), region, devices[g.IntN(len(devices))], g.IntN(storeCount),
			g.IntN(10_000), at.Format(time.DateTime), sections[g.IntN(len(sections))], g.Uint32())
	}
	g.write(name, text.Bytes())
}

// parts writes count event files into a directory.
func (g *generator) parts(dir string, count int, size func() int) {
	for i := range count {
		g.events(filepath.Join(dir, fmt.Sprintf("part-%05d", i)), size())
	}
}

// rows writes a file of count rows.
func (g *generator) rows(name string, count int, row func(i int) string) {
	var text bytes.Buffer
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	g.write(name, text.Bytes())
}

func (g *generator) write(name string, content []byte) {
	if filepath.Ext(name) == ".gz" {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write(content) // A buffer does not fail.
		_ = writer.Close()
		content = packed.Bytes()
	}
	path := filepath.Join(g.dir, name)
	if g.err == nil {
		g.err = os.MkdirAll(filepath.Dir(path), 0o750)
	}
	if g.err == nil {
		g.err = os.WriteFile(path, content, 0o600)
	}
}
