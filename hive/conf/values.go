package conf

import (
	"maps"
	"regexp"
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

var (
	hexadecimal = regexp.MustCompile(`^(-?)0[xX]([\da-fA-F]+)$`)
	// javaFloat leaves out what only Go reads, such as "inf" and "1_0".
	javaFloat = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[fFdD]?$`)
)

// parseWhole reads a number as Hadoop's Configuration does.
func parseWhole(text string, bits int) (int64, error) {
	n, err := strconv.ParseInt(text, 10, bits)
	if err == nil {
		return n, nil
	}
	if match := hexadecimal.FindStringSubmatch(text); match != nil {
		return strconv.ParseInt(match[1]+match[2], 16, bits)
	}
	return n, err
}

// parseFraction reads a number as Java does.
func parseFraction(text string) (float64, error) {
	if !javaFloat.MatchString(text) {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(strings.TrimRight(text, "fFdD"), 64)
}
