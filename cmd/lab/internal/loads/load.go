// Package loads measures what hiveset saves on YARN: the CPU of a load of small files and of one read of its target,
// under Hive's defaults, the fixed recipe, hiveset and a sweep of the settings.
package loads

import (
	"embed"

	"github.com/hiveset/hiveset/cmd/lab/internal/draw"
	"github.com/hiveset/hiveset/hive/conf"
)

//go:embed *.hql
var files embed.FS

// load is a card of loads.hql, which explains the marks.
type load struct {
	draw.Card             `yaml:",inline"`
	Hive                  string
	Engine                conf.Engine
	Partitions            int
	Dynamic, Relay, Swept bool
}

var (
	allLoads = draw.Cards[load](files, "loads.hql")
	sources  = draw.Cards[draw.Card](files, "sources.hql")
)
