package report

import (
	"cmp"
)

// Severity is how much a finding matters.
type Severity string

// The severities, from the least to the greatest.
const (
	None    Severity = "none"
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

var severityRank = map[Severity]int{None: 0, Info: 1, Warning: 2, Error: 3}

// Compare orders severities from the least to the greatest.
func (s Severity) Compare(other Severity) int {
	return cmp.Compare(severityRank[s], severityRank[other])
}

// AtLeast reports whether s is as severe as other.
func (s Severity) AtLeast(other Severity) bool { return s.Compare(other) >= 0 }
