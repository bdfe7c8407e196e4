package loads

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// hitColumns are those of a web shop's log, whose lines have about 250 bytes.
const hitColumns = "id bigint, user_id int, product_id int, region string, device string, amount decimal(9,2), " +
	"ts string, url string, referrer string, agent string"

const (
	userCount    = 50_000
	productCount = 300
	// One hit in resentOneIn is logged twice.
	resentOneIn = 25
)

// textFiles draws the files of each text table in sources.hql.
var textFiles = map[string]func(*generator){
	"landing": func(g *generator) { g.hits("", 0, 40, 6000, 150_000, 0.6) },
	"logs":    func(g *generator) { g.days(14, 380, 170_000, 0.6) },
	"today":   func(g *generator) { g.hits("", 40, 1, 2000, 85_000, 0.6) },
	"batches": func(g *generator) { g.days(4, 24, 3_500_000, 0.15) },
	"users": func(g *generator) {
		var text []byte
		for id := range userCount {
			text = fmt.Appendf(text, "%d\tuser-%08x@mail.example\t%s\n", id, g.Uint32(), g.OneOf("free", "free", "plus", "pro"))
		}
		g.write("users", text)
	},
}

var (
	firstDay = time.Date(2024, time.January, 21, 0, 0, 0, 0, time.UTC)
	regions  = []string{"us", "dach", "india", "japan", "canada", "iberia", "nordic", "benelux", "anzac", "andes", "africa", "baltic"}
	sections = []string{"home", "search", "catalog/shoes", "catalog/books", "cart", "checkout/pay", "help"}
	systems  = []string{"Windows NT 10.0; Win64; x64", "Linux; Android 14", "Macintosh; Intel Mac OS X 14_2", "compatible; shopbot"}
)

// generator writes one table's text files, the same on every run.
type generator struct {
	draw.Dice
	dir    string
	lastID int
	err    error
}

// generate writes a text table's files into a directory.
func generate(table, dir string) error {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(table))
	g := &generator{Dice: draw.New(seed.Sum64(), 1), dir: dir}
	textFiles[table](g)
	return g.err
}

func (g *generator) write(name string, text []byte) {
	g.err = errors.Join(g.err, bench.WriteFile(filepath.Join(g.dir, name), string(text)))
}

// days writes a partition of files for each day.
func (g *generator) days(days, files int, medianBytes, sigma float64) {
	for day := range days {
		g.hits("dt="+firstDay.AddDate(0, 0, day).Format(time.DateOnly), day, 1, files, medianBytes, sigma)
	}
}

// hits writes files that each hold hits of all the days.
func (g *generator) hits(dir string, fromDay, days, files int, medianBytes, sigma float64) {
	var text []byte
	for i := 0; i < files && g.err == nil; i++ {
		text = text[:0]
		for size := g.LogNormal(medianBytes, sigma); len(text) < size; {
			start := len(text)
			text = g.appendHit(text, firstDay.AddDate(0, 0, fromDay+g.IntN(days)))
			if g.OneIn(resentOneIn) {
				text = append(text, text[start:]...)
			}
		}
		g.write(filepath.Join(dir, fmt.Sprintf("part-%05d", i)), text)
	}
}

func (g *generator) appendHit(text []byte, day time.Time) []byte {
	g.lastID++
	product := g.favouringFirst(productCount)
	return fmt.Appendf(text,
		"%d\t%d\t%d\t%s\t%s\t%d.%02d\t%s\thttps://shop.example/%s/%d?session=%016x\thttps://shop.example/%s?page=%d\t"+
			"Mozilla/5.0 (%s) AppleWebKit/537.36 Chrome/%d.0.0.0 Safari/537.36\n",
		g.lastID, g.IntN(userCount), product, regions[g.favouringFirst(len(regions))], g.OneOf("phone", "tablet", "web"),
		g.IntN(500), g.IntN(100), day.Add(time.Duration(g.Int64N(int64(24*time.Hour)))).Format(time.DateTime),
		g.OneOf(sections...), product, g.Uint64(), g.OneOf(sections...), g.IntN(40),
		systems[g.favouringFirst(len(systems))], g.Between(100, 122))
}

func (g *generator) favouringFirst(n int) int { return min(g.IntN(n), g.IntN(n)) }
