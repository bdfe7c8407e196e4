package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiveset/hiveset/hive"
)

// fixedLengths holds the bytes that some functions give, whatever their arguments. A function that picks
// one part out of a document or an address is taken to give a word or two, and one of dates a date.
var fixedLengths = map[string]float64{
	"md5": 32, "sha": 40, "sha1": 40, "sha2": 64, "mask_hash": 64, "uuid": 36,
	"get_json_object": 12, "regexp_extract": 12, "parse_url": 12, "substring_index": 12, "xpath_string": 12, "[]": 12,
	"to_date": 10, "date_add": 10, "date_sub": 10, "add_months": 10, "last_day": 10, "trunc": 10, "date_format": 10, "from_unixtime": 19,
	"length": 3, "size": 2, "hash": 10, "crc32": 10, ToWhole: 6, ToNumber: 8,
}

var (
	// joining functions give all their arguments, one after the other.
	joining = strings.Fields("concat || concat_ws array map struct named_struct printf")
	// widening holds by how much some encodings lengthen their argument.
	widening = map[string]float64{"base64": 4.0 / 3, "unbase64": 3.0 / 4, "hex": 2, "unhex": 0.5}
)

// LengthOf returns about how long a value is as text. A function that it does not know keeps its first argument's length.
func LengthOf(value hive.Expr) hive.Length {
	var length hive.Length
	addLength(&length, value, Parse(value.Text), 1)
	return length
}

// addLength adds so many times the length of one part of a value.
func addLength(length *hive.Length, value hive.Expr, n *Node, times float64) {
	add := func(part *Node, by float64) { addLength(length, value, part, times*by) }
	count, counted := lastNumber(n)
	switch column := slices.IndexFunc(value.Columns, func(c hive.Column) bool { return c.Expr().Text == n.Text }); {
	case column >= 0:
		length.Parts = append(length.Parts, hive.LengthPart{Column: value.Columns[column], Times: times})
	case n.Op == Constant:
		length.Bytes += times * float64(len(strings.Trim(n.Text, "'")))
	case fixedLengths[n.Op] > 0:
		length.Bytes += times * fixedLengths[n.Op]
	case len(n.Args) == 0:
		length.Unknown += times
	case slices.Contains(joining, n.Op):
		for _, arg := range n.Args {
			add(arg, 1)
		}
	case n.Op == "if" && len(n.Args) == 3:
		add(n.Args[1], 0.5)
		add(n.Args[2], 0.5)
	case n.Op == "repeat" && counted:
		add(n.Args[0], count)
	case (n.Op == "substr" || n.Op == "substring") && len(n.Args) == 3 && counted && count <= shortPiece:
		length.Bytes += times * count
	case n.Op == "lpad" || n.Op == "rpad":
		count, _ = lastNumber(&Node{Args: n.Args[:min(2, len(n.Args))]})
		length.Bytes += times * count
	case widening[n.Op] > 0:
		add(n.Args[0], widening[n.Op])
	default:
		add(n.Args[0], 1)
	}
}

// shortPiece is the longest substr that is taken to be full. A longer one is more often a guard against a rare long value.
const shortPiece = 64

// lastNumber returns a call's last argument, if that is a count.
func lastNumber(n *Node) (float64, bool) {
	if len(n.Args) < 2 {
		return 0, false
	}
	count, err := strconv.ParseUint(n.Args[len(n.Args)-1].Text, 10, 20)
	if err != nil {
		return 0, false
	}
	return float64(count), true
}
