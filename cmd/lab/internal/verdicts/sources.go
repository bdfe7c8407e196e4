package verdicts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
)

// row is a row of orders or events. The generator keeps the rows to know how many partitions a query gives.
type row struct {
	id, customer, amount, hour  int
	region, status, coupon, day string
}

// source is a shared table of rows, with table and column statistics.
type source struct {
	name, dayColumn string
	days, regions   int
	// files is how many there are, in all partitions together.
	files int
	rows  []row
}

const (
	customerCount   = 40
	customerRegions = 7
	calendarDays    = 14
	today           = "2026-03-25"
)

var (
	statuses = []string{"paid", "paid", "paid", "open", "open", "sent", "void"}
	// feedSites holds the number of sites in each feed, a table without statistics.
	feedSites = []int{3, 6, 11}

	orders = newSource(source{name: "orders", dayColumn: "order_day", days: 16, regions: 12, files: 3}, 1, 360)
	events = newSource(source{name: "events", dayColumn: "dt", days: 8, regions: 9, files: 8}, 1001, 240)
)

func day(n int) string    { return fmt.Sprintf("2026-03-%02d", n+1) }
func region(n int) string { return fmt.Sprintf("r%02d", n) }

// customerRegion overlaps the regions of orders only in part.
func customerRegion(customer int) string { return region(8 + customer%customerRegions) }

// newSource draws skewed and correlated columns, so that no filter's effect follows from statistics alone.
func newSource(s source, firstID, rows int) source {
	dice := draw.New(uint64(firstID), 0)
	for i := range rows {
		place := min(dice.IntN(s.regions), dice.IntN(s.regions+4))
		r := row{
			id: firstID + i, customer: dice.IntN(customerCount), hour: 8 + dice.IntN(10),
			amount: 1 + dice.IntN(100*(place+1)), region: region(place), status: dice.OneOf(statuses...), day: day(i % s.days),
		}
		if r.status == "void" {
			r.region = region(place % 3)
		}
		if dice.IntN(3) == 0 {
			r.coupon = fmt.Sprint("c", dice.IntN(5))
		}
		s.rows = append(s.rows, r)
	}
	return s
}

const commaSeparated = " ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"

func analyzedFixture() draw.Fixture { return sharedFixture("src") }

func unanalyzedFixture() draw.Fixture {
	f := sharedFixture("landing")
	f.After = slices.DeleteFunc(f.After, func(statement string) bool { return strings.HasPrefix(statement, "ANALYZE") })
	return f
}

// sharedFixture makes a database that scripts only read.
func sharedFixture(database string) draw.Fixture {
	f := sourceCard.Fixture(draw.Files{})
	f.Before = slices.Concat([]string{"CREATE DATABASE " + database, "USE " + database}, f.Before)
	line := func(r row) string {
		return fmt.Sprintf("%d,%d,%d,%d,%s,%s,%s", r.id, r.customer, r.amount, r.hour, r.region, r.status, cmp.Or(r.coupon, `\N`))
	}
	for i, r := range orders.rows {
		f.Files[fmt.Sprint(database, ".db/orders/part-", i%orders.files)] += line(r) + "," + r.day + "\n"
	}
	for _, r := range events.rows {
		f.Files[database+".db/events/dt="+r.day+"/part-0"] += line(r) + "\n"
	}
	for id := range customerCount {
		f.Files[database+".db/customers/part-0"] += fmt.Sprintf("%d,t%d,%s\n", id, id%3, customerRegion(id))
	}
	for n := range calendarDays {
		f.Files[database+".db/calendar/part-0"] += fmt.Sprintf("%s,%d\n", day(n), n/3)
	}
	for _, sites := range feedSites {
		for id := range sites * 5 {
			f.Files[fmt.Sprintf("%s.db/feed_%d/part-0", database, sites)] += fmt.Sprintf("%d,%d,s%d\n", id, 100+id, id%sites)
		}
	}
	return f
}
