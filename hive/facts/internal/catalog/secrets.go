package catalog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
	"github.com/hiveset/hiveset/hive/script/hql"
)

// Redact returns a statement that is safe to show, once conf.Secrets has masked
// it too. A script's own SETs are replayed, and any may hold a password.
func Redact(statement string) string {
	if set, _ := hql.ParseCommand(statement); set.HasValue && conf.Lookup(set.Key) == nil {
		return hql.SetStatement(set.Key, "***")
	}
	if conf.IsSecret(statement) {
		statement = hql.MaskStrings(statement, "'***'")
	}
	return conf.MaskLocations(statement)
}

// maskPlan masks the expressions of a plan, which quote the statement's constants.
func (p *Plans) maskPlan(plan *hive.Plan) {
	mask := func(value *hive.Expr) {
		if masked := expr.Masked(value.Text, p.secrets.Mask); masked != value.Text {
			value.Text, value.Opaque = masked, !value.Constant()
		}
	}
	for _, stage := range plan.Stages {
		for _, sink := range stage.Sinks {
			for _, feed := range sink.Feeds {
				for _, value := range expr.OfFeed(feed) {
					mask(value)
				}
			}
		}
		for at := 0; stage.Shuffle != nil && at < len(stage.Shuffle.Routes); at++ {
			for i := range stage.Shuffle.Routes[at].Keys {
				mask(&stage.Shuffle.Routes[at].Keys[i])
			}
		}
	}
}

var storedLocation = regexp.MustCompile(`"[a-zA-Z][\w+.-]*:/(?:[^"\\]|\\.)*"`)

// maskLocations masks each location in a snapshot's JSON, and keeps different ones apart.
func (c *Catalog) maskLocations(stored string) string {
	masks, taken := map[string]string{}, map[string]bool{}
	return conf.MaskLocations(storedLocation.ReplaceAllStringFunc(stored, func(quoted string) string {
		location := quoted[1 : len(quoted)-1]
		masked := c.secrets.Mask(location)
		if masked == location {
			return quoted
		}
		if masks[location] == "" {
			if taken[masked] {
				masked = strings.Replace(masked, "***", fmt.Sprintf("***%d", len(masks)), 1)
			}
			masks[location], taken[masked] = masked, true
		}
		return `"` + masks[location] + `"`
	}))
}

// Withhold notes a setting or variable. If its name suggests a password, its
// value is masked in the server's answers and in the snapshot.
func (c *Catalog) Withhold(pair conf.Pair) { c.secrets.Note(pair) }
