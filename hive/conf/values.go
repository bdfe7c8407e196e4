package conf

import (
	"maps"
	"strconv"
	"strings"
)

// Pair is a setting or variable as it was written.
type Pair struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Values holds the values of known keys by Key.Name. A key that is absent, or
// whose value does not parse, reads as its default.
type Values map[string]string

// Defaults returns what a major version of Hive ships with.
func Defaults(major int) Values {
	values := Values{}
	for _, key := range all {
		values[key.Name] = key.Default
		if major >= 4 && key.defaultIn4 != "" {
			values[key.Name] = key.defaultIn4
		}
	}
	return values
}

// Clone returns a copy that can be changed.
func (v Values) Clone() Values {
	clone := make(Values, len(v))
	maps.Copy(clone, v)
	return clone
}

// Text returns a key's value as written.
func (v Values) Text(key *Key) string {
	if value, ok := v[key.Name]; ok {
		return value
	}
	return key.Default
}

func (v Values) usable(key *Key) string {
	if value := v.Text(key); key.Check(value) == nil {
		return value
	}
	return key.Default
}

// Int returns a whole-number key's value.
func (v Values) Int(key *Key) int64 {
	n, _ := parseWhole(v.usable(key), 64)
	return n
}

// Float returns a fractional key's value.
func (v Values) Float(key *Key) float64 {
	f, _ := parseFraction(v.usable(key))
	return f
}

// Bool returns a switch's value.
func (v Values) Bool(key *Key) bool { return strings.EqualFold(v.usable(key), "true") }

// Engine returns the engine in force, which may be one that is not modelled.
func (v Values) Engine() Engine { return Engine(strings.ToLower(v.usable(ExecutionEngine))) }

// StrictPartitions reports whether an insert needs a static partition column.
// Hive takes any other word, misspelt ones too, for nonstrict.
func (v Values) StrictPartitions() bool { return strings.EqualFold(v.Text(DynamicMode), "strict") }

// BlockBytes returns a block size, which may be written as "128m".
func (v Values) BlockBytes(key *Key) int64 {
	digits, shift := strings.ToLower(v.Text(key)), 0
	if i := strings.IndexAny(digits, "kmg"); i > 0 {
		digits, shift = digits[:i], 10*(1+strings.IndexByte("kmg", digits[i]))
	}
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil && n<<shift > 0 {
		return n << shift
	}
	return Values{}.Int(key)
}
