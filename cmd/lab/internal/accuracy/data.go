package accuracy

import (
	"embed"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hiveset/hiveset/cmd/lab/internal/bench"
	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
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
		region := g.OneOf(regions...)
		if g.Float64() < g.hotShare {
			region = "us"
		}
		at := g.from.Add(time.Duration(g.Int64N(int64(g.span))))
		fmt.Fprintf(&text, "%d,%d,%d,%s,%s,%d,%d,%s,https://shop.example/%s?session=%08x\n",
			g.lastID, g.IntN(userCount), g.IntN(productCount), region, g.OneOf(devices...), g.IntN(storeCount),
			g.IntN(10_000), at.Format(time.DateTime), g.OneOf(sections...), g.Uint32())
	}
	g.files.Add(name, text.String())
}

// parts writes count event files into a directory.
func (g *generator) parts(dir string, count int, size func() int) {
	for i := range count {
		g.events(filepath.Join(dir, fmt.Sprintf("part-%05d", i)), size())
	}
}

// around draws sizes about a median.
func (g *generator) around(median int, sigma float64) func() int {
	return func() int { return g.LogNormal(float64(median), sigma) }
}

// rows writes a file of count rows.
func (g *generator) rows(name string, count int, row func(i int) string) {
	var text strings.Builder
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	g.files.Add(name, text.String())
}

// The retail tables have the shape of TPC-DS's store_sales and its dimensions:
// many keys and prices, few popular items, and sales that rise towards the weekend.
const (
	firstSaleDate = 2_452_000
	saleDays      = 28
	itemCount     = 18_000
	customerCount = 100_000
	shopCount     = 12
)

var categories = []string{"Books", "Children", "Electronics", "Home", "Jewelry", "Men", "Music", "Shoes", "Sports", "Women"}

// sales writes a file of whole tickets, just over size bytes.
func (g *generator) sales(name string, size int) {
	text := make([]byte, 0, size+4096)
	for len(text) < size {
		g.lastID++
		day := g.IntN(saleDays/7)*7 + max(g.IntN(7), g.IntN(7))
		ticket := []int{
			firstSaleDate + day, 28_800 + g.IntN(46_800), 0, g.IntN(customerCount), g.IntN(1_920_800), g.IntN(7200),
			g.IntN(50_000), min(g.IntN(shopCount), g.IntN(shopCount)), 0, g.lastID,
		}
		for range 8 + g.IntN(9) {
			ticket[2], ticket[8] = g.IntN(1+g.IntN(itemCount)), g.IntN(300)
			text = g.appendSale(text, ticket)
		}
	}
	g.files.Add(name, string(text))
}

func (g *generator) appendSale(text []byte, keys []int) []byte {
	for _, key := range keys {
		text = append(strconv.AppendInt(text, int64(key), 10), ',')
	}
	quantity, wholesale := 1+g.IntN(100), 100+g.IntN(9900)
	list := wholesale + g.IntN(wholesale)
	price := g.IntN(list + 1)
	coupon := 0
	if g.IntN(5) == 0 {
		coupon = g.IntN(price*quantity + 1)
	}
	paid := price*quantity - coupon
	tax := paid * g.IntN(10) / 100
	text = strconv.AppendInt(text, int64(quantity), 10)
	for _, cents := range []int{
		wholesale, list, price, coupon, price * quantity, wholesale * quantity, list * quantity, tax, coupon, paid, paid + tax, paid - wholesale*quantity,
	} {
		text = strconv.AppendFloat(append(text, ','), float64(cents)/100, 'f', 2, 64)
	}
	return append(text, '\n')
}

// scale is all that differs between small jobs in local mode, and jobs on YARN at Hive's own sizes.
type scale struct {
	jobs []job
	// site is what the server takes for Hive's defaults, and recipe the fixed recipe of hand tuning. Both are SETs.
	site, recipe string
	predictions  []predictionGoal
}

// The sizes that hiveset and HDFS are told. YARN's target suits outputs of tens to hundreds of megabytes.
const (
	scaledBlockBytes    = 128 << 10
	scaledTargetBytes   = 256_000
	scaledMaxSplitBytes = 1 << 30 / 1000
	yarnTargetBytes     = 32 * megabyte
)

var (
	//go:embed *.hql
	files embed.FS

	scaledDown = scale{draw.Cards[job](files, "jobs.hql"), settings("scaled site"), settings("scaled recipe"), localGoals}
	fullSize   = scale{draw.Cards[job](files, "yarn_jobs.hql"), "", bench.Sets(bench.Recipe...), yarnGoals}

	setLine = regexp.MustCompile(`(?m)^SET (\S+?)=(.*);\n`)
)

func scaleOf(yarn bool) scale {
	if yarn {
		return fullSize
	}
	return scaledDown
}

// settings returns the SETs of a card in settings.hql.
func settings(name string) string {
	return draw.Named(draw.Cards[draw.Card](files, "settings.hql"), name).Script
}

func set(key, value string) string { return "SET " + key + "=" + value + ";\n" }

func pairsOf(sets string) (pairs []conf.Pair) {
	for _, match := range setLine.FindAllStringSubmatch(sets, -1) {
		pairs = append(pairs, conf.Pair{Key: match[1], Value: match[2]})
	}
	return pairs
}
