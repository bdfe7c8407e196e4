package safety

import (
	"embed"
	"fmt"
	"slices"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/cmd/lab/internal/same"
	"github.com/hiveset/hiveset/cmd/lab/internal/table"
	"github.com/hiveset/hiveset/hive/hivetest"
)

// Each file explains the marks of its cards.
//
//go:embed *.hql
var files embed.FS

var (
	shapes       = draw.Cards[shape](files, "shapes.hql")
	destinations = draw.Cards[destination](files, "destinations.hql")
	forms        = draw.Cards[form](files, "forms.hql")
	columns      = draw.Cards[column](files, "columns.hql")

	sourceForms, targetForms, tableForms = formsFor("source"), formsFor("target"), formsFor("repaired")
	columnSets                           = setsOf(columns)

	plainCopy, shuffledCopy          = draw.Named(shapes, "copy"), draw.Named(shapes, "distribute-by")
	wholeTable, client               = draw.Named(destinations, "overwrite"), draw.Named(destinations, "select")
	plainText                        = draw.Named(forms, "text")
	plainColumns, punctuationColumns = draw.Named(columnSets, "plain"), draw.Named(columnSets, "punctuation")
)

// trait is one choice of the generator, and says whether a careful tuner may have to hold back from it.
type trait struct {
	draw.Card `yaml:",inline"`
	Hazard    bool
}

func (t trait) traits() trait { return t }

type choice interface{ traits() trait }

func hazards[T choice](all []T) []T {
	return table.Where(all, func(c T) bool { return c.traits().Hazard })
}

func pickOrdinary[T choice](r draw.Dice, all []T) T {
	return draw.Pick(r, table.Where(all, func(c T) bool { return !c.traits().Hazard })...)
}

// shape is a kind of query.
type shape struct {
	trait        `yaml:",inline"`
	OwnType      string `yaml:"own-type"`
	Sorted       bool
	TotalOrder   bool `yaml:"total-order"`
	MultiInsert  bool `yaml:"multi-insert"`
	NeedsCombine bool `yaml:"needs-combine"`
	Open         same.Open
	Allowed      []string
}

// destination is where a query's rows go.
type destination struct {
	trait   `yaml:",inline"`
	AnyForm bool `yaml:"any-form"`
}

// form is a way to store a table.
type form struct {
	trait                         `yaml:",inline"`
	Roles                         []string
	Codec, Alter, View            string
	Text                          *textLayout
	Partitioned, Bucketed, Sorted bool
	ReadOnly                      bool `yaml:"read-only"`
	StringsOnly                   bool `yaml:"strings-only"`
	HoldsNewlines                 bool `yaml:"holds-newlines"`
}

type textLayout struct {
	Separator, Terminator, Header, Footer, Quote string
	Escape                                       []string
}

type column struct {
	trait      `yaml:",inline"`
	Set, Type  string
	Raw        []string
	NeedsTypes bool `yaml:"needs-types"`
}

// columnSet is columns that fail in like ways.
type columnSet struct {
	trait
	columns    []column
	needsTypes bool
}

func formsFor(role string) []form {
	return table.Where(forms, func(f form) bool { return slices.Contains(f.Roles, role) })
}

func setsOf(all []column) (sets []columnSet) {
	for _, c := range all {
		members := table.Where(all, func(other column) bool { return other.Set == c.Set })
		if c.Set != "" && c.Name == members[0].Name {
			sets = append(sets, columnSet{trait{draw.Card{Name: c.Set}, c.Hazard}, members, c.NeedsTypes})
		}
	}
	return sets
}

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
