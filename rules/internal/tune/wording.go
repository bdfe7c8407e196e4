package tune

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/rules/internal/sim"
)

func sprintf(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func intText(n int64) string { return strconv.FormatInt(n, 10) }

func boolText(b bool) string { return strconv.FormatBool(b) }

func sizeText(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

// countText writes "1 file" or "1,200 files".
func countText(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// figureText writes the figure that breaks a limit: the expected one, or else the high one.
func figureText(figure hive.Range, limit int64, noun string) string {
	if figure.Expected > limit {
		return countText(figure.Expected, noun)
	}
	return sprintf("up to %s (%s expected)", countText(figure.High, noun), humanize.Comma(figure.Expected))
}

// because is a reason that needs no forecast.
func because(format string, args ...any) func() string {
	return func() string { return sprintf(format, args...) }
}

// sizeCaveat ends a message whose sizes nothing has measured.
func sizeCaveat(w sim.Write) string {
	if w.SizeOrigin == hive.SizeAssumed {
		return " (the output's size is assumed)"
	}
	return ""
}
