package safety

import (
	"fmt"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// caseID alone decides what a case is and where it runs, so that no other flag can change it.
// Numbers go round the versions, and every fourth round is of tables. Sessions have those from firstSession on.
type caseID struct {
	seed   uint64
	number int
}

const (
	roundsPerTable = 4
	firstSession   = 900_000
)

// kind is what a case compares.
type kind string

const (
	jobKind     kind = "jobs"
	tableKind   kind = "tables"
	sessionKind kind = "sessions"
)

var kinds = []kind{jobKind, tableKind, sessionKind}

func (c caseID) kind() kind {
	switch {
	case c.number >= firstSession:
		return sessionKind
	case c.isTable():
		return tableKind
	}
	return jobKind
}

var allVersions = []hivetest.Version{hivetest.Hive2, hivetest.Hive3, hivetest.Hive4}

func (c caseID) version() hivetest.Version { return allVersions[c.number%len(allVersions)] }
func (c caseID) round() int                { return c.number / len(allVersions) }
func (c caseID) isTable() bool             { return c.round()%roundsPerTable == roundsPerTable-1 }
func (c caseID) dice() draw.Dice           { return draw.New(c.seed, c.number) }
func (c caseID) String() string            { return fmt.Sprintf("case %d on Hive %s", c.number, c.version()) }

// ordinal counts the earlier cases of the same kind and version.
func (c caseID) ordinal() int {
	if c.isTable() {
		return c.round() / roundsPerTable
	}
	return c.round() - c.round()/roundsPerTable
}

// deal returns a card of a version's shuffled deck, so that none comes twice before all have come once.
func deal[T any](c caseID, deck []T, turn int) T {
	return deck[draw.New(^c.seed, c.number%len(allVersions)).Perm(len(deck))[turn%len(deck)]]
}
