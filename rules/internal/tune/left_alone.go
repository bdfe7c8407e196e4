package tune

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/rules/report"
)

var leftAlone = &Rule{
	Name:    "left-alone",
	Summary: "say what is held, why, and what that costs",
	check:   checkLeftAlone,
}

func checkLeftAlone(p *checkPass) {
	for _, c := range p.costs {
		p.report(note{
			severity: report.Info, topic: c.why, remedy: c.harm.lift, notice: true,
			message: sprintf("%s, since %s: %s", c.what(), c.why, strings.Join(c.losses, ", ")),
			held:    &report.Held{Name: c.harm.name, Keys: c.names()},
		})
	}
}

// what names the kinds of key that are held.
func (c holdCost) what() string {
	var kinds []string
	for _, kind := range []struct {
		name string
		keys []*conf.Key
	}{{"the splits", readKeys}, {"the reducers", reducerKeys}, {"the sort by partition", sortKeys}, {"the merge", mergeKeys}} {
		if slices.ContainsFunc(c.keys, func(key *conf.Key) bool { return slices.Contains(kind.keys, key) }) {
			kinds = append(kinds, kind.name)
		}
	}
	return "hiveset holds " + english.WordSeries(kinds, "and")
}

func (c holdCost) names() (names []string) {
	for _, key := range c.keys {
		names = append(names, key.Name)
	}
	return names
}
