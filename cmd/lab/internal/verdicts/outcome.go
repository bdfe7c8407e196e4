package verdicts

import (
	"fmt"
	"regexp"
	"strings"
)

// class is how a script ended in Beeline.
type class string

const (
	ran             class = "ran"
	failedToCompile class = "failed to compile"
	brokeLimit      class = "broke a limit"
	lostItsLoad     class = "lost its load to a SET"
	failedOtherwise class = "failed otherwise"
)

var (
	errorLine = regexp.MustCompile(`(?m)\bError: .*`)
	// Tasks tell their limit only to the server's log, and the move of the results to Beeline or the log.
	limitWords = regexp.MustCompile(`(?i)Number of dynamic partitions created is \d+, which is more than \d+|` +
		`Maximum was set to:? \d+|total number of created files now is \d+, which exceeds \d+`)
)

// classify reads the end of a script from Beeline's output and from what the server logged meanwhile.
func classify(s script, succeeded bool, output, serverLog string) (end class, reason string) {
	line, limit := fmt.Sprintf("%.400s", errorLine.FindString(output)), limitWords.FindString(output+serverLog)
	switch {
	case succeeded && s.fault == swallowedLoad:
		return lostItsLoad, ""
	case succeeded:
		return ran, ""
	case limit != "":
		return brokeLimit, limit
	// Hive 4 says "while compiling" of a failed task too.
	case strings.Contains(line, "while compiling statement") && !strings.Contains(line, "Execution Error"):
		return failedToCompile, line
	}
	return failedOtherwise, line
}
