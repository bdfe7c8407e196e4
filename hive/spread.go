package hive

// Purpose is what a shuffle is for, where that keeps its rows from being shared out.
type Purpose string

// The purposes. Any other shuffle has the empty one.
const (
	ForOrder    Purpose = "order"
	ForDistinct Purpose = "distinct"
	ForWindow   Purpose = "window"
	ForProduct  Purpose = "product"
)

// Route is how one input's rows are sent to a stage's reducers.
type Route struct {
	// Keys decide the reducer. Where they are all constant, every row goes to one.
	Keys []Expr `json:"keys,omitempty"`
	// Thinned is true where an aggregate or a LIMIT has cut the rows down, by an unknown factor.
	Thinned bool `json:"thinned,omitempty"`
	// Filtered is true where a filter or a join has dropped some of the table's rows.
	Filtered bool `json:"filtered,omitempty"`
	// SendsNull is false where rows without a key are dropped first.
	SendsNull bool `json:"sends_null,omitempty"`
}

// Spread is what is known of how the rows of a shuffle's largest input lie over its key.
type Spread struct {
	// Key is the column, as "table.column".
	Key string
	// Values counts its values; 0 is unknown.
	Values int64
	Hot    HotKey
	// Evidence says how Hot is known.
	Evidence Evidence
}

// HotKey is the commonest value of a column.
type HotKey struct {
	// Value is "" for NULL.
	Value string `json:"value,omitempty"`
	// Share is its fraction of the rows; 0 is unknown.
	Share float64 `json:"share,omitempty"`
}
