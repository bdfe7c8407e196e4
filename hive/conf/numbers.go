package conf

import (
	"regexp"
	"strconv"
	"strings"
)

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
