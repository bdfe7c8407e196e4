package accuracy

import "strconv"

// The retail tables have the shape of TPC-DS's store_sales and its dimensions:
// many keys and prices, few popular items, and sales that rise towards the weekend.
const (
	salesSchema = `(sold_date int, sold_time int, item int, customer int, demographic int, household int, address int, store int,
		promotion int, ticket bigint, quantity int, wholesale decimal(7,2), list_price decimal(7,2), sale_price decimal(7,2),
		discount decimal(7,2), sale_total decimal(7,2), wholesale_total decimal(7,2), list_total decimal(7,2), tax decimal(7,2),
		coupon decimal(7,2), paid decimal(7,2), paid_with_tax decimal(7,2), profit decimal(7,2))`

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
