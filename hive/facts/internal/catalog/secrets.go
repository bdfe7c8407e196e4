package catalog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hiveset/hiveset/hive"
	"github.com/hiveset/hiveset/hive/conf"
	"github.com/hiveset/hiveset/hive/facts/internal/expr"
)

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

// Secrets returns those whose values are masked in the server's answers and in the snapshot.
func (c *Catalog) Secrets() *conf.Secrets { return c.secrets }
