package checker

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/report"
)

// sizeForm leaves out commas: the library would read 1,5GB as 15 GB.
var sizeForm = regexp.MustCompile(`^(\d+|\d+(\.\d+)? ?[A-Za-z]+)$`)

// ParseSize reads a size such as 256MB or 256MiB, of at least so many bytes.
func ParseSize(text string, least int64) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || !sizeForm.MatchString(text) {
		return 0, fmt.Errorf("bad size %q: want bytes, or a size such as 256MB or 256MiB", text)
	}
	if bytes < uint64(least) || bytes > hive.MostBytes {
		return 0, fmt.Errorf("size %q is out of range: want %d B to %s", text, least, humanize.IBytes(hive.MostBytes))
	}
	return int64(bytes), nil
}

// ParseCount reads a number from 1 up to the greatest that Hive's settings hold.
func ParseCount(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("bad number %q: want digits alone, from 1 to %d", text, math.MaxInt32)
	}
	return n, nil
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("bad duration %q: want one such as 30s or 5m", text)
	}
	return timeout, nil
}

// parseSeverity reads a severity's name; "off" is another word for none.
func parseSeverity(name string) (report.Severity, error) {
	switch severity := report.Severity(name); severity {
	case "off":
		return report.None, nil
	case report.None, report.Info, report.Warning, report.Error:
		return severity, nil
	}
	return "", fmt.Errorf("unknown severity %q: want error, warning, info or off", name)
}
